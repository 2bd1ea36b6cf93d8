#include "analysis/project/inferred/project_proposal.h"

#include "analysis/files/paths.h"
#include "analysis/input/json_value.h"
#include "analysis/project/inferred/root_finder.h"
#include "analysis/project/inferred/shader_kind.h"
#include "analysis/project/unity/unity_tree.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout {
namespace {

/// A `compile_commands.json` with more than shaders in it.
bool compilesCpp(const std::string& path, SourceStore& store) {
  try {
    const auto file = store.read(path);
    return parseJson(*file).items.size() > readCompileCommands(*file, store).size();
  } catch (const InputError&) {
    return false;
  }
}

std::string listOf(const std::vector<std::string>& items) {
  return items.size() == 1 ? '[' + items.front() + ']'
                           : "[\n    " + llvm::join(items, ",\n    ") + "\n  ]";
}

} // namespace

ProjectProposal::ProjectProposal(const std::string& folder, SourceStore& store)
    : folder_(folder), store_(store),
      inferred_(RootFinder({folder}).rootOfProject(folder), store, [](const std::string&) {}),
      builds_(inferred_.builds()) {
  std::erase_if(builds_.builds, [&](const FoundBuilds::Build& build) {
    return !isInside(build.path, folder) && llvm::none_of(build.shaders, [&](const auto& shader) {
      return isInside(shader, folder);
    });
  });
  for (const FoundBuilds::Build& build : builds_.builds)
    for (const std::string& shader : build.shaders)
      addLanguageMacros(shader);
  addUnbuiltShaders();
  for (const std::string& path : inferred_.program().filesWithShaders())
    if (isInside(path, folder))
      patterns_.try_emplace(path, inferred_.targetOf(SourceFile(path, "")));
  for (const ListedFile& file : inferred_.includes()->tree().files())
    if (compileCommands_.empty() && file.kind == FileKind::CompileCommands &&
        compilesCpp(file.path, store))
      compileCommands_ = file.path;
}

void ProjectProposal::addLanguageMacros(const std::string& shader) {
  try {
    for (const std::string& word : inferred_.languageMacrosOf(*store_.read(shader)).words)
      if (word != "-D")
        macros_.insert(word);
  } catch (const InputError&) {
    // The first check will say why.
    return;
  }
}

/// A shader beside built ones is left out on purpose; a folder without any is simply not covered.
void ProjectProposal::addUnbuiltShaders() {
  std::set<std::string> holders;
  std::set<std::string> ancestors;
  for (const std::string& shader : llvm::make_first_range(builds_.runs)) {
    holders.insert(folderOf(shader));
    for (std::string folder = folderOf(shader); !folder.empty(); folder = folderOf(folder))
      ancestors.insert(folder);
  }
  const FileListing listing = listFiles(folder_, ListingReach::Sources);
  for (const ListedFile& file : listing.files) {
    const std::string& path = file.path;
    std::string folder = folderOf(path);
    if (holders.contains(folder) || !isHlslShader(path, store_))
      continue;
    // Unity compiles none of these by itself.
    if (extensionOf(path) == ".hlsl" && !unityRootOf(folder, store_).empty())
      continue;
    const bool isWholeTree = !ancestors.contains(folder);
    while (isWholeTree && folder != folder_ && !ancestors.contains(folderOf(folder)))
      folder = folderOf(folder);
    const std::string pattern = joinPath(folder, (isWholeTree ? "**/*" : "*") + extensionOf(path));
    addLanguageMacros(path);
    // One shader that is plainly for Vulkan speaks for the others of its suffix. Without its text,
    // another has only what goes for the whole tree.
    if (std::vector<std::string>& target = patterns_[pattern]; target.empty())
      target =
          inferred_.targetOf(SourceFile(path, isShaderPath(path) ? "" : store_.read(path)->text()));
  }
}

bool ProjectProposal::addFolderFor(const std::string& includeName,
                                   const std::vector<std::string>& shaders) {
  std::set<std::pair<std::string, std::string>> found;
  for (const std::string& shader : shaders)
    if (const auto match = inferred_.includes()->nearest(includeName, folderOf(shader), store_))
      found.emplace(match->prefix, match->folder);
  if (found.size() != 1)
    return false;
  const auto& [prefix, folder] = *found.begin();
  if (!prefix.empty())
    return virtualFolders_.try_emplace(prefix, folder).second;
  if (llvm::is_contained(includeFolders_, folder))
    return false;
  includeFolders_.push_back(folder);
  return true;
}

std::string ProjectProposal::quotedPath(const std::string& path) const {
  return jsonString(relativePath(path, folder_));
}

std::string ProjectProposal::print() const {
  std::vector<std::string> keys{"\"version\": 1"};
  const auto addList = [&](const std::string& key, const auto& items, const auto& print) {
    std::vector<std::string> texts;
    llvm::transform(items, std::back_inserter(texts), print);
    if (!texts.empty())
      keys.push_back(jsonString(key) + ": " + listOf(texts));
  };
  std::vector<std::string> arguments;
  arguments.reserve(macros_.size() + includeFolders_.size());
  for (const std::string& macro : macros_)
    arguments.push_back("\"-D\", " + jsonString(macro));
  for (const std::string& folder : includeFolders_)
    arguments.push_back("\"-I\", " + quotedPath(folder));
  addList("args", arguments, std::identity());
  std::vector<std::string> mappings;
  mappings.reserve(virtualFolders_.size());
  for (const auto& [prefix, folder] : virtualFolders_)
    mappings.push_back(jsonString(prefix) + ": " + quotedPath(folder));
  if (!mappings.empty())
    keys.push_back("\"virtualFolders\": {" + llvm::join(mappings, ", ") + '}');
  addList("builds", builds_.builds, [&](const FoundBuilds::Build& build) {
    return "{\"path\": " + quotedPath(build.path) +
           (build.sourceDir.empty() ? "" : ", \"sourceDir\": " + jsonString(build.sourceDir)) + '}';
  });
  addList("shaders", patterns_, [&](const auto& group) {
    const auto& [pattern, words] = group;
    return "{\"files\": [" + quotedPath(pattern) + ']' +
           (words.empty() ? "" : ", \"args\": " + jsonString(llvm::join(words, " "))) + '}';
  });
  addList("exclude", builds_.missing, [&](const std::string& path) { return quotedPath(path); });
  if (!compileCommands_.empty())
    keys.push_back(R"("cpp": {"compileCommands": )" + quotedPath(compileCommands_) + '}');
  return "{\n  " + llvm::join(keys, ",\n  ") + "\n}\n";
}

} // namespace hlsl_layout
