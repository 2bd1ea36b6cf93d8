#pragma once

#include "server/lsp/features/card.h"
#include "server/lsp/features/hover.h"
#include "server/lsp/state/documents.h"

// What the editor shows in a file that declares the C++ mirrors of shaders' buffers.
namespace hlsl_layout::lsp {

/// Nothing but on the name of a mirror or of one of its members.
std::optional<Hover> cppHoverAt(const Review& review, std::uint32_t offset, Markup markup);
/// These append to a list.
void addCppHints(const SourceRange& range, const Review& review, const Documents& documents,
                 Json& hints);
void addCppLenses(const Review& review, const std::string& command, const Documents& documents,
                  Json& lenses);

/// One for each pair, though many buffers and shaders may hold its struct.
std::vector<const Mirror*> mirrorsOf(const Review& review);
/// The place in the document's own text, or unset. C++ that is cached keeps an equal text of its
/// own.
SourceRange inDocument(const SourceRange& place, const Review& review);

/// "C++ Fog".
std::string hostNameOf(const Mirror& mirror);
/// "matches", "mismatch: …" or "unknown, because …".
std::string describeVerdict(const Mirror& mirror);
/// Says why the two are taken for a pair, unless the user named it.
void addEvidence(Card& card, const Mirror& mirror);

} // namespace hlsl_layout::lsp
