#pragma once

#include "analysis/engine/analyzer.h"
#include "analysis/engine/finding_merger.h"
#include "analysis/project/lock.h"
#include "server/batch/plan.h"
#include "server/render/call_rows.h"
#include "server/render/pair_table.h"

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace hlsl_layout {

/// What outlives a unit's analysis.
struct UnitResult {
  std::vector<Finding> findings;
  std::vector<Unknown> unanswered;
  std::shared_ptr<const FileSet> files;
  /// The buffers and structs of named pairs.
  std::vector<std::string> mirrored;
  /// The rest is the digest's to fill.
  std::string text;
  std::map<std::string, LockedLayout> layouts;
  std::vector<PairRow> pairs;
  std::vector<SizeRow> sizes;
  std::vector<CallRow> calls;
  std::vector<std::string> dependencies;
};

/// The shader's own side is known, whatever becomes of the pairs that someone named.
bool isAnswered(const UnitResult& result);
/// What the unit cannot answer fails no check, as a search merely found it. The host's side of a
/// pair that someone named has no such excuse.
bool isExcused(const UnitResult& result, const Job& job);

/// What a command does with each unit.
struct UnitWork {
  /// On any thread, once for all variants that come to the same. May be empty.
  std::function<void(const Analysis&, const Context&, UnitResult&)> digest;
  /// On the caller's thread, for every job in order. `index` is into the jobs of one file.
  std::function<void(std::span<const Job> jobs, std::size_t index, const UnitResult&)> consume;
  /// False if the digest tells such variants apart.
  bool sharesResults = true;
  bool showsProgress = true;
  HostParsing cppParsing = HostParsing::All;
  /// Only work that reports findings needs thread groups to be run.
  bool runsGroups = false;
};

/// Analyses units on several threads, with few results in memory at a time.
class UnitRunner {
public:
  /// 0 threads is one for each core.
  UnitRunner(Plan& plan, std::size_t threads);

  void run(const UnitWork& work) { run(plan_.shaders(), plan_.store(), work); }
  void run(std::span<const Plan::Entry> shaders, SourceStore& store, const UnitWork& work);

  Plan& plan() { return plan_; }
  std::size_t threads() const { return threads_; }
  Analyzer& analyzer() { return analyzer_; }

private:
  Plan& plan_;
  std::size_t threads_;
  Analyzer analyzer_;
};

} // namespace hlsl_layout
