#pragma once

#include "server/render/check_report.h"

#include <llvm/Support/raw_ostream.h>

#include <span>

namespace hlsl_layout {

/// Annotations for GitHub Actions. A pull request shows only those in its diff, so a fault between
/// a shader and the host stands on both sides, once for each cause.
void writeGitHubCommands(llvm::raw_ostream& out, std::span<const ReportedFinding> findings,
                         const Style& style);

} // namespace hlsl_layout
