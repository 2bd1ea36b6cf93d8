#pragma once

#include "server/batch/unit_runner.h"

#include <map>
#include <set>

namespace hlsl_layout {

/// What one run has seen of the shaders that belong to one baseline.
class BaselineTally {
public:
  BaselineTally(Plan& plan, std::string folder, bool isSharded)
      : plan_(plan), folder_(std::move(folder)), isSharded_(isSharded) {}

  /// `result` must have its `pairs`.
  void add(const Job& job, const UnitResult& result);

  /// `old`, with all that this run can speak for as it is today.
  Baseline updated(Baseline old) const;

  /// How today differs from a baseline, apart from the findings that are new.
  struct Changes {
    /// An error for each pair or shader that still exists, but is no longer checked.
    std::vector<Finding> losses;
    /// The entries that stand for nothing any more: each one's file, and what it is.
    std::vector<std::pair<std::string, std::string>> stale;
  };
  Changes changesFrom(const Baseline& old) const;

private:
  /// A buffer or struct by its file and name.
  using Declared = std::pair<std::string, std::string>;

  std::string absolute(const std::string& file) const;
  /// No other run could find more in the file.
  bool speaksFor(const std::string& file) const;
  bool isRejected(const ComparedPair& pair) const;
  /// Unset if the file is gone, or does not have the name.
  SourceRange placeOfName(const std::string& file, const std::string& name) const;
  /// Unset if it is gone rather than unchecked.
  std::optional<Finding> lossOf(const ComparedPair& pair, const Baseline& old) const;

  Plan& plan_;
  std::string folder_;
  bool isSharded_;
  /// It has all shaders, answered or not.
  Baseline today_;
  std::set<std::string> optional_;
  /// By canonical path, those of units whose pairs were sought.
  std::set<std::string> filesRead_;
  std::set<std::shared_ptr<const Settings>> settings_;
  /// For each, the row that best says why it is not compared.
  std::map<Declared, PairRow> uncompared_;
};

} // namespace hlsl_layout
