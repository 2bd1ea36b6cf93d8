#pragma once

#include "analysis/measure/calls/traced_program.h"

namespace hlsl_layout {

/// Fills in `Analysis::vertexFeeds`.
void addVertexFeeds(Analysis& analysis, TracedProgram& program);

} // namespace hlsl_layout
