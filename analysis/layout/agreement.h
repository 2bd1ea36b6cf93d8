#pragma once

#include "analysis/layout/layout.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hlsl_layout {

enum class Measure : std::uint8_t { Offset, ArrayStride, MatrixStride, ElementStride };

/// The first place where two layouts of one buffer part.
struct Difference {
  Measure measure = Measure::Offset;
  /// "lights.color"; empty for the stride of a structured buffer.
  std::string path;
  /// In the first layout. `parent` is null for the buffer itself.
  const Placed* member = nullptr;
  const Placed* parent = nullptr;
  std::uint64_t first = 0;
  std::uint64_t second = 0;
};

/// Members pair up by name. `isStrided` says that the buffers' sizes count, as strides.
std::optional<Difference> firstDifference(const Placed& first, const Placed& second,
                                          bool isStrided);

/// The types of the members that would end a difference: before the member that moves, or at the
/// end of the struct whose stride differs. Empty if no padding can.
std::vector<Type> paddingThatAgrees(const Difference& difference, const Packing& first,
                                    const Packing& second);

} // namespace hlsl_layout
