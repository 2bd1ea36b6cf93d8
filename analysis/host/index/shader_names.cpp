#include "analysis/host/index/shader_names.h"

#include "analysis/files/paths.h"
#include "analysis/host/cpp/calls/value.h"

#include <llvm/ADT/STLExtras.h>

#include <array>

namespace hlsl_layout {
namespace {

constexpr FileKinds loadedKinds{FileKind::Shader, FileKind::StageShader};
/// Copies of a sample may each have a shader of the same name, but not thousands of them.
constexpr std::size_t mostNamesakes = 256;

/// It may be where a build puts what it compiles, or copies, and so says nothing of the source.
bool isFolderOfOutput(llvm::StringRef name) {
  static constexpr std::array words{"shader", "compile", "generate", "bin",   "cso",    "spv",
                                    "spirv",  "dxil",    "hlsl",     "asset", "res",    "data",
                                    "debug",  "release", "content",  "build", "effect", "."};
  return name.empty() || llvm::any_of(words, [&](const char* word) { return name.contains(word); });
}

} // namespace

ShaderNames::ShaderNames(const FileTree& tree,
                         llvm::ArrayRef<std::shared_ptr<const HostFile>> files) {
  for (const ListedFile& file : tree.files()) {
    if (!loadedKinds.contains(file.kind) || file.isIgnored)
      continue;
    const std::string name = llvm::sys::path::filename(file.path).lower();
    byName_[name].push_back(&file);
    byName_[llvm::sys::path::stem(name)].push_back(&file);
    ++tallies_[llvm::sys::path::parent_path(file.canonical())].all;
    for (llvm::StringRef folder = file.path;
         !(folder = llvm::sys::path::parent_path(folder)).empty();)
      ++counts_[folder];
  }
  for (const auto& file : files) {
    const auto add = [&](llvm::StringRef text) {
      for (const std::string& path : meaningOf(text, file->path()).paths) {
        if (std::vector<const HostFile*>& loaders = loaders_[path];
            loaders.empty() || loaders.back() != file.get())
          loaders.push_back(file.get());
        loading_.insert(file.get());
      }
    };
    for (const HostString& string : file->strings)
      if (string.text.find('.') != std::string::npos && calls::namesShaderFile(string.text))
        add(string.text);
    // A compiler writes these headers, so a tree does not have them.
    for (const HostString& include : file->includes)
      if (byName_.contains(llvm::sys::path::stem(include.text).lower()) &&
          tree.endingIn(llvm::sys::path::filename(include.text)).empty())
        add(include.text);
  }
  for (const llvm::StringRef path : loaders_.keys())
    ++tallies_[llvm::sys::path::parent_path(path)].loaded;
}

bool ShaderNames::isLeftOut(llvm::StringRef shader) const {
  const Tally tally = tallies_.lookup(llvm::sys::path::parent_path(shader));
  return !loaders_.contains(shader) && 2 * tally.loaded > tally.all;
}

ShaderNames::Match ShaderNames::meaningOf(llvm::StringRef text, llvm::StringRef from) const {
  llvm::StringRef name = llvm::sys::path::filename(text);
  const bool isCompiled = !isOfKind(name, loadedKinds);
  if (isCompiled)
    name = llvm::sys::path::stem(name);
  Match match;
  auto found = byName_.find(name.lower());
  if (const std::size_t cut = name.find_last_of("_."); found == byName_.end() && isCompiled &&
                                                       cut != llvm::StringRef::npos &&
                                                       !isOfKind(name, loadedKinds)) {
    found = byName_.find(name.take_front(cut).lower());
    match.suffix = name.substr(cut + 1);
  }
  if (found == byName_.end() || found->second.size() > mostNamesakes)
    return {};
  const std::string folder = llvm::sys::path::filename(llvm::sys::path::parent_path(text)).lower();
  const auto rankOf = [&](const ListedFile* file) {
    const llvm::StringRef around = llvm::sys::path::parent_path(file->path);
    const std::size_t nearness = folder.empty()                                    ? 0
                                 : around.ends_with_insensitive("/" + folder)      ? 2
                                 : around.contains_insensitive("/" + folder + "/") ? 1
                                                                                   : 0;
    const std::size_t shared = sharedFolders(file->path, from);
    return isFolderOfOutput(folder) ? std::pair(shared, nearness) : std::pair(nearness, shared);
  };
  const auto best = rankOf(*std::ranges::max_element(found->second, {}, rankOf));
  for (const ListedFile* file : found->second)
    if (rankOf(file) == best)
      match.paths.push_back(file->canonical());
  // A folder of its own, as "computeshader/", is there once for each language.
  const bool isOwnFolder = best.second != 0 && !llvm::StringRef(folder).ends_with("shaders") &&
                           folder != "shader" && folder != "hlsl";
  if (isFolderOfOutput(folder) ? match.paths.size() > 1 && !isOwnFolder : best.first == 0)
    return {};
  return match;
}

llvm::ArrayRef<const HostFile*> ShaderNames::loadersOf(llvm::StringRef shader) const {
  const auto found = loaders_.find(shader);
  return found == loaders_.end() ? llvm::ArrayRef<const HostFile*>()
                                 : llvm::ArrayRef(found->second);
}

} // namespace hlsl_layout
