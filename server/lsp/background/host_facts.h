#pragma once

#include "server/lsp/background/text_change.h"

#include <string_view>

namespace hlsl_layout {
class HostIndex;
}

namespace hlsl_layout::lsp {

/// By extension: a file of the host program, in any language that an index reads.
bool isIndexedPath(std::string_view path);

/// Whether a change within a function's body leaves all that is gathered from its file as it was,
/// but for places. `index` has the later text.
bool keepsHostFacts(const TextChange& change, const HostIndex& index);

} // namespace hlsl_layout::lsp
