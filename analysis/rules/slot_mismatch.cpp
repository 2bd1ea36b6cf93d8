#include "analysis/measure/calls/slot_check.h"
#include "analysis/measure/checks.h"
#include "analysis/model/text.h"

namespace hlsl_layout {

void checkSlotMismatch(const Analysis& analysis, const Context& /*context*/, Findings& findings) {
  for (const auto& slot : analysis.slots)
    if (slot->verdict == Verdict::Differs && slot->hostWhere)
      findings.push_back({.where = slot->buffer->contents.site.name,
                          .message = format("the shader reads '{0}' from {1}, but {2}",
                                            slot->buffer->name(), slot->declared, slot->reason),
                          .related = {{slot->hostWhere, "C++ says so here"}},
                          .owner = slot->hostWhere});
}

} // namespace hlsl_layout
