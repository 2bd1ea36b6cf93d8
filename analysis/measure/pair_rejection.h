#pragma once

#include "analysis/measure/measurer.h"

namespace hlsl_layout {

class HostIndex;

/// What it takes to rule one pair out, for `withPairsRejected`.
struct PairRejection {
  /// Empty for a named partner that was not found.
  std::vector<MirrorSetting> entries;
  std::vector<std::string> withdrawn;
};

/// Unset for a pair that the project file has no say in, as a comment or a header makes it.
std::optional<PairRejection> rejectionOf(const Mirror& mirror, const Analysis& analysis,
                                         const Context& context, const HostIndex* index);

} // namespace hlsl_layout
