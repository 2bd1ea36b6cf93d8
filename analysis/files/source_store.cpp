#include "analysis/files/source_store.h"

#include "analysis/files/file_io.h"
#include "analysis/files/file_listing.h"
#include "analysis/files/paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout {
namespace fs = llvm::sys::fs;
namespace {

/// Whether the real path of a plain file is its folder's with its name, which saves a system call
/// for each folder above it. Elsewhere, the real path also corrects the letter case.
#ifdef __linux__
constexpr bool keepsSpelling = true;
#else
constexpr bool keepsSpelling = false;
#endif

} // namespace

std::optional<FileStamp> stampOf(const fs::file_status& status) {
  constexpr std::chrono::seconds coarsestTick(2);
  if (status.getLastModificationTime() + coarsestTick >= std::chrono::system_clock::now())
    return std::nullopt;
  return FileStamp{status.getUniqueID(), status.getSize(), status.getLastModificationTime()};
}

std::shared_ptr<const SourceFile> SourceStore::read(const std::string& path) {
  const Entry entry = lookUp(path);
  const std::string& canonical = entry.found ? entry.canonical : path;
  if (const auto overlay = overlays_.find(canonical); overlay != overlays_.end())
    return overlay->second;
  if (base_)
    return base_->read(path);
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = files_.find(canonical); known != files_.end())
      return known->second.file;
  }
  const auto earlier = earlierFiles_.find(canonical);
  const bool isSame =
      earlier != earlierFiles_.end() && entry.stamp && earlier->second.stamp == entry.stamp;
  Text text{isSame ? earlier->second.file : readSourceFile(canonical), entry.stamp};
  const std::scoped_lock lock(mutex_);
  return files_.try_emplace(canonical, std::move(text)).first->second.file;
}

std::vector<std::string> SourceStore::listedFolders() {
  if (base_)
    return base_->listedFolders();
  const std::scoped_lock lock(mutex_);
  const auto folders = llvm::make_first_range(listings_);
  return {folders.begin(), folders.end()};
}

void SourceStore::reuse(SourceStore& earlier) {
  const std::scoped_lock lock(earlier.mutex_);
  earlierFiles_ = earlier.files_;
}

bool SourceStore::isFileAsSpelled(const std::string& path) {
  if (overlays_.contains(path) || base_)
    return overlays_.contains(path) || base_->isFileAsSpelled(path);
  const std::scoped_lock lock(mutex_);
  const auto [known, isNew] = spelled_.try_emplace(path);
  if (isNew)
    known->second = fs::is_regular_file(path);
  return known->second;
}

std::optional<std::string> SourceStore::find(const std::string& path) {
  return lookUp(path).found;
}

bool SourceStore::isFile(const std::string& path) {
  return lookUp(path).isFile;
}

std::string SourceStore::canonical(const std::string& path) {
  Entry entry = lookUp(path);
  return entry.found ? std::move(entry.canonical) : canonicalPath(path);
}

SourceStore::Entry SourceStore::lookUp(const std::string& path) {
  if (overlays_.contains(path))
    return {.found = path, .isFile = true, .canonical = path};
  if (base_)
    return base_->lookUp(path);
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = entries_.find(path); known != entries_.end())
      return known->second;
  }
  Entry entry = search(path);
  const std::scoped_lock lock(mutex_);
  return entries_.try_emplace(path, std::move(entry)).first->second;
}

SourceStore::Entry SourceStore::search(const std::string& path) {
  fs::file_status status;
  std::string found = path;
  if (keepsSpelling && path.starts_with('/') && path.find('\\') == std::string::npos &&
      !fs::status(path, status, /*follow=*/false) && fs::is_regular_file(status))
    return {.found = path,
            .isFile = true,
            .canonical =
                joinPath(lookUp(folderOf(path)).canonical, llvm::sys::path::filename(path)),
            .stamp = stampOf(status)};
  if (fs::status(found, status)) {
    const std::string parent = folderOf(path);
    const auto folder = parent.empty() || parent == path ? std::nullopt : find(parent);
    const auto name =
        folder ? nameInFolder(*folder, llvm::sys::path::filename(path)) : std::nullopt;
    if (!folder || !name)
      return {};
    found = joinPath(*folder, *name);
    if (fs::status(found, status))
      return {};
  }
  return {.found = found,
          .isFile = !fs::is_directory(status),
          .canonical = canonicalPath(found),
          .stamp = stampOf(status)};
}

std::optional<std::string> SourceStore::nameInFolder(const std::string& folder,
                                                     std::string_view name) {
  if (fs::exists(joinPath(folder, name)))
    return std::string(name);
  const std::scoped_lock lock(mutex_);
  const auto [listing, isNew] = listings_.try_emplace(folder);
  if (isNew) {
    for (const std::string& entry : entriesOf(folder)) {
      const llvm::StringRef real = llvm::sys::path::filename(entry);
      // Among names that differ only in case, the first in sorted order wins.
      listing->second.try_emplace(real.lower(), real);
    }
  }
  const auto match = listing->second.find(llvm::StringRef(name).lower());
  return match == listing->second.end() ? std::nullopt : std::optional(match->second);
}

} // namespace hlsl_layout
