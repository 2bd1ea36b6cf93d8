#pragma once

#include "server/batch/unit_runner.h"

#include <string>

// Both change the project files of the runner's shaders, or make them, and say what they did.
namespace hlsl_layout {

/// Names the inferred pairs. No entry binds more than was inferred, or changes a verdict.
void acceptPairs(UnitRunner& runner);

/// Rules out the partners of a buffer or struct, named ones too; or only the one at `partner`,
/// which is "FILE:LINE". Throws `InputError` if there is none.
void rejectPair(UnitRunner& runner, const std::string& name, const std::string& partner);

} // namespace hlsl_layout
