#pragma once

#include "analysis/measure/mirrors.h"

namespace hlsl_layout {

/// Sets what the host program tells the graphics API against the shader: it adds to
/// `Analysis::sizeBudgets`, and fills in `vertexFeeds` and `slots`. The mirrors and the shader's
/// own budgets must be there already.
void followHostCalls(Analysis& analysis, const Job& job, SourceStore& store, MirrorCaches& caches,
                     HostParsing parsing);

} // namespace hlsl_layout
