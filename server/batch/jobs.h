#pragma once

#include "analysis/files/source_store.h"
#include "analysis/project/job.h"
#include "server/batch/commands.h"
#include "server/render/style.h"

#include <vector>

namespace hlsl_layout {

/// Every unit that the paths stand for. A path that matches no shader is an `InputError`.
std::vector<Job> collectJobs(const Inputs& inputs, SourceStore& store);

/// For standard output, in the current folder.
Style terminalStyle();

} // namespace hlsl_layout
