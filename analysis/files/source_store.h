#pragma once

#include "analysis/model/source.h"

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace hlsl_layout {

/// Texts that stand in for the disk's, by canonical path: unsaved documents, or a fix on trial.
using Overlays = std::map<std::string, std::shared_ptr<const SourceFile>>;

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

private:
  struct Entry {
    std::optional<std::string> found;
    bool isFile = false;
    std::string canonical;
  };
  Entry lookUp(const std::string& path);
  Entry search(const std::string& path);
  std::optional<std::string> nameInFolder(const std::string& folder, std::string_view name);

  Overlays overlays_;
  SourceStore* base_;
  std::mutex mutex_;
  std::unordered_map<std::string, Entry> entries_;
  std::unordered_map<std::string, std::shared_ptr<const SourceFile>> files_;
  /// Folder to lower-case name to real name.
  std::unordered_map<std::string, std::unordered_map<std::string, std::string>> listings_;
};

} // namespace hlsl_layout
