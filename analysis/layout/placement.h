#pragma once

#include "analysis/layout/layout.h"

#include <cstdint>

// The plain packing rules, one step at a time. `dxc_oddities.h` holds the exceptions.
namespace hlsl_layout {

/// What a member asks of its position.
struct Demand {
  std::uint64_t alignment = 1;
  GapReason reason = GapReason::Alignment;
  /// If not 0, this many bytes must lie within one row, or else start one.
  std::uint64_t bytesInOneRow = 0;
};

struct Slot {
  std::uint64_t offset = 0;
  /// Why it is not earlier.
  GapReason reason = GapReason::Alignment;
  std::uint64_t alignment = 1;
};

/// Fills in the size, alignment and stride of one scalar, vector or matrix.
void measureNumeric(Placed& placed, const Packing& packing);
/// Fills in a struct's size and alignment from its placed members, which end at `end`.
void finishStruct(Placed& placed, std::uint64_t end, const Packing& packing);
/// Turns the measures of one element into those of the array.
void finishArray(Placed& placed, const Packing& packing);

Demand demandOf(const Placed& placed, const Packing& packing);
Slot firstSlot(std::uint64_t cursor, const Demand& demand);

} // namespace hlsl_layout
