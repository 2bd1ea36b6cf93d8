#pragma once

#include "analysis/frontend/reads/reads.h"
#include "analysis/measure/calls/vertex_feed.h"

namespace hlsl_layout {

/// Where the elements of a feed disagree with each other, with its streams or with its shader.
std::vector<VertexFault> faultsOf(const VertexFeed& feed, Reads& reads);

/// "TEXCOORD1", "location 2".
std::string labelOf(std::string_view semantic, std::uint64_t index);

} // namespace hlsl_layout
