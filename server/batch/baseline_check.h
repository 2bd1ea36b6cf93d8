#pragma once

#include "server/batch/baseline_tally.h"
#include "server/render/check_report.h"

#include <nlohmann/json_fwd.hpp>

namespace hlsl_layout {

/// Holds a run of `check` to its baselines. Without any, it does nothing.
class BaselineCheck {
public:
  /// Throws `FileError` for a broken baseline, as `add` does.
  BaselineCheck(Plan& plan, Shard shard);

  void add(const Job& job, const UnitResult& result);
  /// Takes out the findings that a baseline hides, and puts in what is no longer checked.
  void settle(std::vector<ReportedFinding>& findings);

  bool isUsed() const { return !tallies_.empty(); }
  /// These two say what `settle` found.
  nlohmann::ordered_json asJson(const Style& style) const;
  std::vector<std::string> lines(const Style& style, bool listsAll) const;

private:
  BaselineTally* tallyFor(const std::shared_ptr<const BaselineFile>& baseline);

  Plan& plan_;
  Shard shard_;
  std::map<std::string, std::pair<std::shared_ptr<const BaselineFile>, BaselineTally>> tallies_;
  std::size_t hidden_ = 0;
  BaselineTally::Changes changes_;
};

} // namespace hlsl_layout
