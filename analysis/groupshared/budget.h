#pragma once

#include "analysis/model/unit.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace hlsl_layout {

struct Contribution {
  const GroupsharedVariable* variable = nullptr;
  std::uint64_t bytes = 0;
  /// False if DXC's optimiser may remove some of it, which makes `bytes` an upper bound.
  bool isExact = false;
  SourceRange firstUse;
};

/// The groupshared memory that one entry point reaches.
struct Budget {
  const EntryPoint* entry = nullptr;
  /// 0 for a stage that has no groupshared memory.
  std::uint64_t limit = 0;
  bool stageHasGroupshared = false;
  /// If set, the sums are of what could be read, so that only `exactBytes` holds, as a least.
  std::optional<Unknown> unknown;
  /// The largest first.
  std::vector<Contribution> contributions;
  std::uint64_t bytes = 0;
  std::uint64_t exactBytes = 0;
  /// The total if every 16-bit type were stored in 2 bytes, and in 4.
  std::uint64_t bytesWithNarrowHalves = 0;
  std::uint64_t bytesWithWideHalves = 0;
};

Budget budgetOf(const Unit& unit, const EntryPoint& entry);

/// What a variable of this type takes once DXC has split it into its scalars, saturating.
std::uint64_t tightBytes(const Type& type, HalfStorage storage);

} // namespace hlsl_layout
