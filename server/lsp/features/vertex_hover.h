#pragma once

#include "server/lsp/review/review.h"
#include "server/lsp/state/client.h"

#include <string>

namespace hlsl_layout::lsp {

/// For the name of a vertex shader or of one of its inputs: the vertex that the host program feeds
/// it. Empty for any other word.
std::string vertexHoverAt(const Review& review, const SourceRange& word, Markup markup);

} // namespace hlsl_layout::lsp
