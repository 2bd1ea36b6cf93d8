#pragma once

#include "analysis/measure/analysis.h"
#include "server/batch/plan.h"
#include "server/render/pair_table.h"
#include "server/render/style.h"

#include <nlohmann/json_fwd.hpp>

#include <map>
#include <mutex>
#include <set>

namespace hlsl_layout {

/// What a run did not come to read: includes that are not there, files of other formats, and
/// buffers that no unit has. Threads may share `add`.
class ReachTally {
public:
  void add(const Analysis& analysis, const Job& job);

  /// Gives each buffer of the units' files and of `headers` that has no row yet one with the
  /// reason.
  void addUnreadBuffers(const std::vector<std::string>& headers, SourceStore& store,
                        PairTable& table) const;
  std::vector<std::string> lines(const Plan& plan, const Style& style) const;
  /// `absentIncludes` and `unread`.
  nlohmann::ordered_json asJson(const Plan& plan, const Style& style) const;

private:
  /// Those that no shader includes.
  std::vector<std::string> unreadFilesOf(const Plan& plan) const;

  std::mutex mutex_;
  /// The files that units have read, with the first problem of such a unit, if any has one.
  std::map<std::string, std::string, std::less<>> read_;
  /// Some project turns `mirror-mismatch` off, so that its buffers have no rows.
  bool skipsPairs_ = false;
  /// By name, the shaders that lack each.
  std::map<std::string, std::set<std::string>> absent_;
};

/// A sentence that counts these files, and names the first of each suffix.
std::string describeUnread(const std::vector<std::string>& paths, const Style& style);

} // namespace hlsl_layout
