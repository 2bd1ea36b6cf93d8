#pragma once

#include "analysis/rules/fix_notes.h"

#include <optional>

// Each fix has been analysed again, for both targets where both are built.
namespace hlsl_layout {

/// Fills those of the record's reported gaps that members can fill without moving a byte.
std::optional<Fix> explicitPaddingFix(const GapSite& gap, const Analysis& analysis,
                                      const Context& context, const FixNotes& notes);

/// Reorders the record, if that makes the gap's buffer smaller and none larger.
std::optional<Fix> repackFix(const GapSite& gap, const Analysis& analysis, const Context& context,
                             const FixNotes& notes);

/// Pads the buffer and its structs, if that ends every difference between the targets.
std::optional<Fix> agreementFix(const BufferLayout& layout, const Analysis& analysis,
                                const Context& context, const FixNotes& notes);

} // namespace hlsl_layout
