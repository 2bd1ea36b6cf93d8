#pragma once

#include "server/batch/unit_runner.h"

namespace hlsl_layout {

/// Applies fixes until none is left, and then writes each changed file in one step. It says what it
/// did on standard error. False if a file could not be written, which then is as it was.
bool fixShaders(UnitRunner& runner, Safety allowed);

} // namespace hlsl_layout
