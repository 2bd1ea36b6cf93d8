#pragma once

#include "analysis/measure/calls/traced_program.h"
#include "analysis/measure/calls/vertex_feed.h"

namespace hlsl_layout {

/// Finds the stride and the struct for each stream that the feed's elements read, or says in its
/// `unknown` that there is none.
void addStreams(VertexFeed& feed, const HostVertexLayout& layout, TracedProgram& program);

} // namespace hlsl_layout
