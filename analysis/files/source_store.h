#pragma once

#include "analysis/model/source.h"

#include <llvm/Support/Chrono.h>
#include <llvm/Support/FileSystem.h>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

namespace hlsl_layout {

/// Texts that stand in for the disk's, by canonical path: unsaved documents, or a fix on trial.
using Overlays = std::map<std::string, std::shared_ptr<const SourceFile>>;

/// What tells that a file on the disk is still the same.
using FileStamp = std::tuple<llvm::sys::fs::UniqueID, std::uint64_t, llvm::sys::TimePoint<>>;
/// Unset for a file that has just been written: it may be again within the same tick of its clock.
std::optional<FileStamp> stampOf(const llvm::sys::fs::file_status& status);

/// One view of the files, shared by units and threads. It reads and looks up each path once and
/// never again, so it lives for one run, or for one round of analysis in the server.
class SourceStore {
public:
  /// What is not in `overlays` comes from `base`, or else from the disk.
  explicit SourceStore(Overlays overlays = {}, SourceStore* base = nullptr)
      : overlays_(std::move(overlays)), base_(base) {}

  /// Throws `InputError`.
  std::shared_ptr<const SourceFile> read(const std::string& path);

  /// The file or folder at an absolute path, found as Windows would: in any letter case.
  std::optional<std::string> find(const std::string& path);
  bool isFile(const std::string& path);
  /// The one path that the store knows the file by, whether or not it exists.
  std::string canonical(const std::string& path);
  /// `isFile` for a name that tools always spell one way, as compile_commands.json. It spares the
  /// listing of each folder that has no such file.
  bool isFileAsSpelled(const std::string& path);

  /// The folders in which a name was looked for in vain, so that a new file there matters.
  std::vector<std::string> listedFolders();

  /// Takes over the texts that `earlier` has read, for files that turn out not to have changed.
  /// Call it before anything else.
  void reuse(SourceStore& earlier);

private:
  struct Text {
    std::shared_ptr<const SourceFile> file;
    std::optional<FileStamp> stamp;
  };
  struct Entry {
    std::optional<std::string> found;
    bool isFile = false;
    std::string canonical;
    std::optional<FileStamp> stamp;
  };
  Entry lookUp(const std::string& path);
  Entry search(const std::string& path);
  std::optional<std::string> nameInFolder(const std::string& folder, std::string_view name);

  Overlays overlays_;
  SourceStore* base_;
  std::mutex mutex_;
  std::unordered_map<std::string, Entry> entries_;
  std::unordered_map<std::string, bool> spelled_;
  std::unordered_map<std::string, Text> files_;
  std::unordered_map<std::string, Text> earlierFiles_;
  /// Folder to lower-case name to real name.
  std::unordered_map<std::string, std::unordered_map<std::string, std::string>> listings_;
};

} // namespace hlsl_layout
