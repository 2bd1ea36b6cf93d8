#pragma once

#include "analysis/measure/calls/vertex_feed.h"
#include "server/render/byte_map/byte_map_card.h"

namespace hlsl_layout::byte_map {

/// A vertex as its layout reads it, beside the struct that it is written as.
Card cardOf(const VertexFeed& feed, const Places& places);

} // namespace hlsl_layout::byte_map
