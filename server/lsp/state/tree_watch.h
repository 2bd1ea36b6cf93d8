#pragma once

#include "analysis/files/file_kinds.h"
#include "analysis/frontend/clang/worker_pool.h"
#include "protocol/transport.h"
#include "server/lsp/state/disk_watch.h"

#include <chrono>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace hlsl_layout::lsp {

/// Lists whole folders again and again, and tells what differs. Editors report a folder that is
/// moved as one event or as none, and some report nothing at all. For the event loop's thread.
class TreeWatch {
public:
  struct Changes {
    /// Only files of a kind that we know.
    std::vector<std::string> modified;
    /// Also those that git has begun or ceased to ignore.
    std::vector<std::string> comeOrGone;
  };

  /// Unasked, it rests `laziness` times as long as a listing takes.
  TreeWatch(protocol::Transport& loop, WorkerPool& worker, unsigned laziness,
            std::function<void(const Changes&)> onChanges)
      : loop_(loop), worker_(worker), laziness_(laziness), onChanges_(std::move(onChanges)) {}

  /// A new one is listed before anything else that the worker gets from now on.
  void watch(const std::vector<std::string>& folders);
  void lookSoon();
  /// For a file whose change is known already.
  void acknowledge(const std::string& path);

  /// No listing that was asked for is outstanding.
  bool isIdle() const { return listingsInHand_ == 0 && !isWanted_; }
  /// Some other file has its name, or may have.
  bool hasNamesake(const std::string& path) const;

private:
  struct File {
    DiskWatch::Stamp stamp;
    bool isIgnored = false;
  };
  /// By canonical path.
  using Files = std::map<std::string, File>;

  static Files filesUnder(const std::string& folder);
  void list(const std::set<std::string>& folders);
  void take(std::map<std::string, Files> listed, std::chrono::milliseconds cost);
  void lookAfter(std::chrono::milliseconds delay);

  protocol::Transport& loop_;
  WorkerPool& worker_;
  unsigned laziness_;
  std::function<void(const Changes&)> onChanges_;
  std::set<std::string> folders_;
  std::map<std::string, Files> trees_;
  std::size_t listingsInHand_ = 0;
  bool isWanted_ = false;
  std::chrono::milliseconds cost_{};
  /// Counts the timers, of which only the latest leads to a listing.
  std::uint64_t timers_ = 0;
};

} // namespace hlsl_layout::lsp
