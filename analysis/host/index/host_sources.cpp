#include "analysis/host/index/host_sources.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

namespace hlsl_layout {
namespace {

constexpr FileKinds sourceKinds =
    kinds::hostProgram | FileKinds{FileKind::UnreadProgram, FileKind::Shader, FileKind::UnityShader,
                                   FileKind::ShaderHeader};
constexpr FileKinds listedKinds =
    sourceKinds | kinds::hostBuilds | FileKinds{FileKind::Licence, FileKind::StageShader};

} // namespace

FileListing listHostFiles(const std::string& root) {
  FileListing listing = listFiles(root, ListingReach::WithLinkedFolders);
  std::erase_if(listing.files,
                [](const ListedFile& file) { return !listedKinds.contains(file.kind); });
  std::erase_if(listing.unreadable, [](const UnreadablePath& one) {
    return !isOfKind(one.path, kinds::cpp | FileKinds{FileKind::CSharp}) &&
           !llvm::sys::fs::is_directory(one.path);
  });
  return listing;
}

void updateHostFiles(FileListing& listing, const std::string& root,
                     const std::set<std::string>& changed, SourceStore& store) {
  std::set<std::string> unlisted = changed;
  std::erase_if(listing.files, [&](const ListedFile& file) {
    unlisted.erase(file.canonical());
    unlisted.erase(file.path);
    return (changed.contains(file.path) || changed.contains(file.canonical())) &&
           !store.isFile(file.canonical());
  });
  std::vector<std::string> added;
  llvm::copy_if(unlisted, std::back_inserter(added), [&](const std::string& path) {
    return isOfKind(path, listedKinds) && store.isFile(path);
  });
  for (const ListedFile& file : asListed(root, added))
    listing.files.insert(std::ranges::lower_bound(listing.files, file.path, {}, &ListedFile::path),
                         file);
}

HostSources sourcesIn(const FileTree& tree) {
  HostSources sources;
  for (const ListedFile& file : tree.files()) {
    if (file.isIgnored || !sourceKinds.contains(file.kind) ||
        (!file.target.empty() && fileKindOf(file.target) != file.kind))
      continue;
    const HostSource source{file.kind, tree.isForeign(file.path),
                            file.target.empty() ? "" : file.path};
    HostSource& known = sources.try_emplace(sources.end(), file.canonical(), source)->second;
    if (std::pair(source.isForeign, !source.link.empty()) <
        std::pair(known.isForeign, !known.link.empty()))
      known = source;
  }
  return sources;
}

} // namespace hlsl_layout
