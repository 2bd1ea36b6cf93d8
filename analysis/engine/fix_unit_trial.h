#pragma once

#include "analysis/engine/fix_harm.h"
#include "analysis/engine/fix_judge.h"

#include <set>

namespace hlsl_layout {

/// What one unit has to say of a proposal.
struct UnitRemark {
  std::size_t proposal = 0;
  const Job* unit = nullptr;
  std::optional<Harm> harm;
  /// The host's structs that must follow the fix.
  std::vector<std::string> mirrors;
  /// For the edit of a stride: what the element takes in this unit, which gets that buffer.
  std::optional<std::uint64_t> elementBytes;
  /// The file and name of that buffer. Without `elementBytes`, its element is unknown here.
  std::optional<std::pair<std::string, std::string>> buffer;
};

/// Tries those of `all` that are `chosen` in one unit, of which `shader` is the preprocessed text.
std::vector<UnitRemark> tryInUnit(std::span<const Proposal> all,
                                  const std::set<std::size_t>& chosen, const Shader& shader,
                                  const Job& job, HostTrials& trials, SourceStore& store);

} // namespace hlsl_layout
