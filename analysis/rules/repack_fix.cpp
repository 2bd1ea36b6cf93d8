#include "analysis/layout/repack.h"
#include "analysis/model/text.h"
#include "analysis/rules/layout_fixes.h"
#include "analysis/rules/member_edits.h"

namespace hlsl_layout {

std::optional<Fix> repackFix(const GapSite& gap, const Analysis& analysis, const Context& context,
                             const FixNotes& notes) {
  const Record& record = *gap.record;
  const BufferLayout& layout = *gap.layout;
  // Loose globals stand among other code, which may use them.
  if (!record.site.statement ||
      !notes.index.mayRearrange(record, arrayLengthsUnder(packingsOf(record, analysis, notes))))
    return std::nullopt;
  Packing packing = layout.packing;
  packing.isStrided = gap.record != layout.placed.type().record;
  auto edits = reorderEdits(record, repack(record, packing).order, notes.index);
  if (!edits || edits->empty())
    return std::nullopt;
  const auto after = tryEdits(*edits, analysis, context, notes,
                              [](const BufferLayout& old, const BufferLayout& now) {
                                return now.placed.size <= old.placed.size;
                              })
                         .own;
  const std::uint64_t saving =
      after ? layout.placed.size - analysis.counterpartIn(*after, layout)->placed.size : 0;
  if (saving == 0)
    return std::nullopt;
  return Fix{format("Repack '{0}' to save {1}{2}",
                    record.name.empty() ? layout.buffer->name() : record.name,
                    counted(saving, "byte"), mirrorsThatFollow(analysis, {&record})),
             Safety::Unsafe, std::move(*edits)};
}

} // namespace hlsl_layout
