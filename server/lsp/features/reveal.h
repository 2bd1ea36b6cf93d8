#pragma once

#include "server/lsp/state/documents.h"

namespace hlsl_layout::lsp {

/// Gives a code action whose edit creates a file, or makes up a value, the command that then opens
/// the file there. Editors save such an edit unseen.
void addReveal(Json& action, const Client& client, const Documents& documents);

} // namespace hlsl_layout::lsp
