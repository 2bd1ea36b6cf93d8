#pragma once

#include "server/lsp/features/diagnostics.h"

namespace hlsl_layout::lsp {

/// What an open document shows besides findings, lest their absence pass for health: structs that
/// are not compared with their partners, and a first line's arguments that do nothing.
std::vector<PlacedDiagnostic> cautionsAbout(const Review& review, const Documents& documents);

} // namespace hlsl_layout::lsp
