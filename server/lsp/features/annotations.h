#pragma once

#include "server/lsp/features/places.h"
#include "server/lsp/review/review.h"
#include "server/lsp/state/documents.h"

// What the editor shows between the lines and beside them, unasked.
namespace hlsl_layout::lsp {

Json inlayHintsIn(const SourceRange& range, const std::deque<Places>& places,
                  const Documents& documents);
/// For a document of another language. The whole text of a long hint goes to its tooltip.
void shortenHints(Json& hints);

/// `command` runs on a click, and may be empty.
Json codeLensesOf(const Review& review, const std::string& command, const Documents& documents);
/// The result of `hlslLayout/budgets`.
Json budgetsOf(const Review& review, const Documents& documents);

} // namespace hlsl_layout::lsp
