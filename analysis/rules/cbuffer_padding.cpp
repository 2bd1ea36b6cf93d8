#include "analysis/model/text.h"
#include "analysis/rules/checks.h"

#include <set>

namespace hlsl_layout {

void checkCbufferPadding(const Analysis& analysis, const Context&, Findings& findings) {
  // A struct that several buffers use is still one thing to mend.
  std::set<std::tuple<const Field*, GapReason, std::uint64_t>> seen;
  for (const BufferLayout& layout : analysis.buffers) {
    if (!layout.buffer->holdsConstants())
      continue;
    forEachMember(layout.placed, [&](const Placed& member, const std::string& path) {
      const auto add = [&](const Gap& gap, std::string_view place) {
        const bool isTail = gap.count == 1 && gap.offset + gap.size >= layout.placed.size;
        if (gap.size == 0 || isTail || !seen.emplace(member.field, gap.reason, gap.size).second)
          return;
        const std::uint64_t copies = place == "inside" && gap.reason != GapReason::ArrayStride
                                         ? member.type().elementCount()
                                         : 1;
        findings.push_back(
            {.where = placeOf(member, layout),
             .message = format("{0} of padding {1} '{2}' in {3}, from offset {4}: {5}",
                               counted(gap.totalBytes() * copies, "byte"), place, path,
                               layout.buffer->name(), gap.offset, describe(gap, member.name())),
             .owner = layout.buffer->contents.site.name,
             .subject = format("{0} {1}", member.name(), static_cast<int>(gap.reason)),
             .magnitude = gap.totalBytes() * copies});
      };
      add(member.gapBefore, "before");
      for (const Gap& gap : innerGaps(member))
        add(gap, "inside");
    });
  }
}

} // namespace hlsl_layout
