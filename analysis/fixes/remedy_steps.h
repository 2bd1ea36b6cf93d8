#pragma once

#include "analysis/fixes/struct_editor.h"
#include "analysis/measure/analysis.h"

namespace hlsl_layout {

/// The ways to carry out a remedy, on the host's side first and then on the shader's. `mirror` is
/// one of the analysis, and has its `members`. Never empty, though each may have an obstacle.
std::vector<MendingStep> stepsFor(const Mismatch& mismatch, const Mirror& mirror,
                                  const Analysis& analysis);

} // namespace hlsl_layout
