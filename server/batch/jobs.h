#pragma once

#include "analysis/files/source_store.h"
#include "analysis/project/job.h"
#include "server/batch/commands.h"
#include "server/batch/terminal.h"

#include <vector>

namespace hlsl_layout {

/// Every unit that the paths stand for, all at once. Any fault of the inputs is an `InputError`.
std::vector<Job> collectJobs(Inputs inputs);

} // namespace hlsl_layout
