#pragma once

#include "analysis/measure/measurer.h"

namespace hlsl_layout {

/// Drafts that make a pair of structs match, the least invasive first. Each follows the remedies,
/// and compares again, until none is left. If none gets there, one has the obstacle.
std::vector<Fix> mendingFixes(const Mirror& mirror, const Analysis& analysis,
                              const Context& context);

} // namespace hlsl_layout
