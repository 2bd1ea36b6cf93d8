#pragma once

#include <llvm/Support/Chrono.h>

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace hlsl_layout::lsp {

/// Notices changes that no client reports: Vim watches no files, and no editor watches those
/// outside its workspace.
class DiskWatch {
public:
  /// Time and size; unset for a missing file.
  using Stamp = std::optional<std::pair<llvm::sys::TimePoint<>, std::uint64_t>>;
  static Stamp stampOf(const std::string& path);

  /// For a file or folder that was read at some time after `since`, or found missing.
  void watch(const std::string& path, llvm::sys::TimePoint<> since);
  /// For a change that is known already.
  void acknowledge(const std::string& path);
  void keepOnly(const std::set<std::string>& paths);
  /// Those that changed since they were last looked at. With `most`, calls take the files in turn.
  std::vector<std::string> changedFiles(std::size_t most = SIZE_MAX);

private:
  std::map<std::string, Stamp> stamps_;
  std::string lastSeen_;
};

} // namespace hlsl_layout::lsp
