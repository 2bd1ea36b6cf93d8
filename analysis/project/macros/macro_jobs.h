#pragma once

#include "analysis/project/job.h"
#include "analysis/project/keywords/digest_walker.h"
#include "analysis/project/macros/macro_uses.h"
#include "analysis/project/macros/program_survey.h"

#include <vector>

namespace hlsl_layout {

/// A job for each set of macros with which the program compiles the shader, and then guesses that
/// bring out the buffers which those lack. At least one. What `job` defines stays as it is.
std::vector<Job> jobsWithMacros(const SourceFile& shader, const Job& job, const MacroUses& uses,
                                ProgramSurvey& program, Digests& digests);

} // namespace hlsl_layout
