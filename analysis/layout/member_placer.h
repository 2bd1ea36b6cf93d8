#pragma once

#include "analysis/layout/placement.h"

#include <cstdint>

namespace hlsl_layout {

/// Places the members of one record, one after the other. Cheap to copy, so that a search can try
/// several orders from one state.
class MemberPlacer {
public:
  MemberPlacer(const Packing& packing, bool isBlock) : packing_(packing), isBlock_(isBlock) {}

  /// Where a member without an explicit offset would go next.
  Slot take(const Placed& member);
  void moveTo(std::uint64_t offset) { cursor_ = offset; }

  std::uint64_t cursor() const { return cursor_; }
  bool rowIsMinimumPrecision() const { return rowIsMinimumPrecision_; }

private:
  Packing packing_;
  bool isBlock_;
  bool rowIsMinimumPrecision_ = false;
  std::uint64_t cursor_ = 0;
};

/// Lays out a member as if it stood at offset 0, with any padding at its end.
Placed measure(const Field& field, const Packing& packing);

} // namespace hlsl_layout
