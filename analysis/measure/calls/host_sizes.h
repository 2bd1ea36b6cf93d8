#pragma once

#include "analysis/measure/calls/traced_program.h"

namespace hlsl_layout {

/// Adds to `Analysis::sizeBudgets` those that the host program grants, where a size that it tells
/// the API belongs with a buffer.
void addHostSizeBudgets(Analysis& analysis, TracedProgram& program);

/// Whether a root parameter or a binding may serve the register.
bool mayServe(const HostSize& parameter, const Register& binding, TracedProgram& program);

} // namespace hlsl_layout
