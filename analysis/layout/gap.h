#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hlsl_layout {

enum class GapReason : std::uint8_t {
  // Before a member.
  Alignment,
  WouldCrossRow,
  ArrayStartsRow,
  StructStartsRow,
  MatrixStartsRow,
  PrecisionChanges,
  ExplicitOffset,
  AfterBase,
  AfterUnnamedBits,
  // Inside a member.
  ArrayStride,
  MatrixStride,
  MatrixOversized,
  StructTail,
  ResourceSlot,
};

/// Bytes that hold nothing.
struct Gap {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  GapReason reason = GapReason::Alignment;
  /// The alignment or stride that the reason refers to.
  std::uint64_t step = 0;
  /// How often it recurs, `step` bytes apart.
  std::uint64_t count = 1;

  std::uint64_t totalBytes() const { return size * count; }
};

/// The reason in words, where `member` follows or holds the gap: "'tint' would cross a 16-byte
/// row".
std::string describe(const Gap& gap, std::string_view member);

} // namespace hlsl_layout
