#pragma once

#include "server/lsp/features/argument_fixes.h"
#include "server/lsp/review/fix_finder.h"

namespace hlsl_layout::lsp {

/// The shader's pairs that have a side on the lines of `range`: its name, or a member that differs.
std::vector<const Mirror*> pairsAt(const SourceRange& range, const Analysis& analysis);

/// Edits of the project file that accept the pair or reject it; or else ways to make that file.
struct PairActions {
  std::vector<Fix> edits;
  std::vector<NewFile> projectFiles;
};

/// `mirror` is one of the review's own analysis.
PairActions pairActionsFor(const Mirror& mirror, const Review& review, FixFinder& fixes);

} // namespace hlsl_layout::lsp
