#pragma once

#include "analysis/measure/calls/traced_program.h"

namespace hlsl_layout {

/// Fills in `Analysis::slots`, for the constant buffers that declare one.
void addSlotChecks(Analysis& analysis, TracedProgram& program);

} // namespace hlsl_layout
