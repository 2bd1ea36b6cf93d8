#include "server/lsp/state/tree_watch.h"

#include "analysis/files/file_listing.h"
#include "analysis/files/paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout::lsp {
namespace {

constexpr std::chrono::milliseconds shortestRest(1000);
/// A build may report new files without end, and must not keep the worker listing them.
constexpr unsigned lazinessWhenAsked = 4;

} // namespace

void TreeWatch::watch(const std::vector<std::string>& folders) {
  std::set<std::string> outermost;
  for (const std::string& folder : folders)
    if (!folder.empty() && llvm::none_of(folders, [&](const std::string& other) {
          return !other.empty() && other != folder && isInside(folder, other);
        }))
      outermost.insert(folder);
  std::set<std::string> news = outermost;
  std::erase_if(news, [&](const std::string& folder) { return folders_.contains(folder); });
  folders_ = std::move(outermost);
  if (!news.empty())
    list(news);
}

void TreeWatch::lookSoon() {
  if (!std::exchange(isWanted_, true) && listingsInHand_ == 0)
    lookAfter(cost_ * lazinessWhenAsked);
}

void TreeWatch::acknowledge(const std::string& path) {
  for (Files& files : llvm::make_second_range(trees_))
    if (const auto known = files.find(path); known != files.end() && known->second.stamp)
      known->second.stamp = DiskWatch::stampOf(path);
}

bool TreeWatch::hasNamesake(const std::string& path) const {
  const llvm::StringRef name = llvm::sys::path::filename(path);
  bool isListed = false;
  for (const Files& files : llvm::make_second_range(trees_))
    for (const llvm::StringRef other : llvm::make_first_range(files)) {
      isListed |= other == path;
      if (other != path && other.ends_with(name) && llvm::sys::path::filename(other) == name)
        return true;
    }
  return !isListed;
}

TreeWatch::Files TreeWatch::filesUnder(const std::string& folder) {
  Files files;
  for (const ListedFile& file : listFiles(folder, ListingReach::WithLinkedFolders).files)
    files.try_emplace(
        files.end(), file.canonical(),
        File{file.kind == FileKind::Other ? std::nullopt : DiskWatch::stampOf(file.path),
             file.isIgnored});
  return files;
}

void TreeWatch::list(const std::set<std::string>& folders) {
  ++listingsInHand_;
  worker_.post([this, folders] {
    const auto start = std::chrono::steady_clock::now();
    std::map<std::string, Files> listed;
    for (const std::string& folder : folders)
      listed[folder] = filesUnder(folder);
    const auto cost =
        std::chrono::ceil<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
    loop_.post(
        [this, listed = std::move(listed), cost]() mutable { take(std::move(listed), cost); });
  });
}

void TreeWatch::take(std::map<std::string, Files> listed, std::chrono::milliseconds cost) {
  Changes changes;
  for (auto& [folder, files] : listed) {
    const auto [tree, isNew] = trees_.try_emplace(folder);
    const Files earlier = std::exchange(tree->second, std::move(files));
    if (isNew)
      continue;
    auto old = earlier.begin();
    for (const auto& [path, file] : tree->second) {
      for (; old != earlier.end() && old->first < path; ++old)
        changes.comeOrGone.push_back(old->first);
      const File* was = old != earlier.end() && old->first == path ? &old++->second : nullptr;
      if (!was || was->isIgnored != file.isIgnored)
        changes.comeOrGone.push_back(path);
      else if (was->stamp != file.stamp)
        changes.modified.push_back(path);
    }
    llvm::append_range(changes.comeOrGone,
                       llvm::make_first_range(llvm::make_range(old, earlier.end())));
  }
  std::erase_if(trees_, [&](const auto& tree) { return !folders_.contains(tree.first); });
  cost_ = cost;
  if (--listingsInHand_ == 0)
    lookAfter(isWanted_ ? cost * lazinessWhenAsked : std::max(shortestRest, cost * laziness_));
  onChanges_(changes);
}

void TreeWatch::lookAfter(std::chrono::milliseconds delay) {
  loop_.postAfter(delay, [this, timer = ++timers_] {
    if (timer != timers_ || listingsInHand_ > 0)
      return;
    isWanted_ = false;
    list(folders_);
  });
}

} // namespace hlsl_layout::lsp
