#pragma once

#include "analysis/compare/mirror.h"
#include "analysis/execute/group_report.h"
#include "analysis/groupshared/budget.h"
#include "analysis/layout/layout.h"
#include "analysis/measure/finding.h"
#include "analysis/model/size_budget.h"
#include "analysis/model/unit.h"
#include "analysis/project/settings.h"

#include <mutex>
#include <optional>
#include <vector>

namespace hlsl_layout {

struct Contest;
struct FixNotes;
struct SlotCheck;
struct VertexFeed;

struct BufferLayout {
  const Buffer* buffer = nullptr;
  Packing packing;
  /// If set, `placed` is empty.
  std::optional<Unknown> unknown;
  Placed placed;
};

/// A unit with its numbers worked out. Its parts point at each other, so it stays where it is.
struct Analysis {
  explicit Analysis(Unit read);
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;

  const Unit unit;
  /// One for each of `unit.buffers`.
  std::vector<BufferLayout> buffers;
  std::vector<Budget> budgets;
  /// For each entry point with groupshared memory or a barrier, what running its group has shown.
  std::vector<execute::GroupReport> groups;
  /// There may be such entry points, but their groups were not run.
  bool awaitsGroups = false;
  /// What the shader needs of root constants, payloads and the like, against what it is granted.
  std::vector<SizeBudget> sizeBudgets;
  /// The stages before this one in its pipeline, where they may lay out a buffer otherwise.
  std::vector<std::unique_ptr<const Analysis>> earlierStages;
  /// The same shader on the other of D3D and Vulkan, where it is built for both and that is
  /// checked.
  std::unique_ptr<const Analysis> otherTarget;

  /// The host's side of buffers and structs.
  std::vector<Mirror> mirrors;
  /// How the inferred ones among them were chosen, or why none was.
  std::vector<std::shared_ptr<const Contest>> contests;
  /// The host's vertex layouts, each with a shader that it feeds.
  std::vector<std::shared_ptr<const VertexFeed>> vertexFeeds;
  /// Where the host binds each constant buffer, against where the shader declares it.
  std::vector<std::shared_ptr<const SlotCheck>> slots;
  /// The files that `mirrors` rest on, sorted, those that are missing too. System headers are not
  /// among them. Analyse again when one changes.
  std::vector<std::string> hostPaths;
  /// The folder whose C++ files were searched for partners, or empty. A change to any of them, not
  /// only to `hostPaths`, may give other pairs.
  std::string hostSearchRoot;
  /// Under `HostParsing::Deferred`, some mirrors are left out or rest on an earlier search.
  bool awaitsHost = false;

  /// In the order of the files and their text.
  std::vector<Finding> findings;
  /// The answers that could not be computed, even if their findings are turned off.
  std::vector<Unknown> unanswered;
  /// Files beyond `unit.files` that the findings rest on or point into.
  std::vector<std::shared_ptr<const SourceFile>> otherFiles;
  /// What the findings' fixes share, worked out when the first is asked for.
  mutable std::shared_ptr<FixNotes> fixNotes;
  mutable std::mutex fixMutex;

  std::vector<LaidOutBuffer> laidOutBuffers() const;
  const execute::GroupReport* groupOf(const EntryPoint& entry) const;
  /// The buffer of the same name and order in another analysis of the same shader, or null.
  const BufferLayout* counterpartIn(const Analysis& other, const BufferLayout& own) const;
};

/// The stage's limit, or the project's own budget where that is lower.
inline std::uint64_t effectiveLimit(const Budget& budget, const Settings& settings) {
  return std::min(budget.limit, settings.groupsharedBudget.value_or(budget.limit));
}

/// Where a member is declared; for one of HLSL's own structs, where its buffer is.
inline SourceRange placeOf(const Placed& member, const BufferLayout& layout) {
  return member.field->site.name ? member.field->site.name : layout.buffer->contents.site.name;
}

} // namespace hlsl_layout
