#include "analysis/measure/sizes/overruns.h"

#include "analysis/measure/sizes/member_reads.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

/// Returns whether any member past the limit is read.
bool describeCut(const SizeBudget& budget, const BufferLayout& layout, MemberReads& reads,
                 Finding& finding) {
  MemberReads::Leaf first;
  MemberReads::Leaf firstRead;
  reads.forEachLeaf(layout, budget.user, [&](const MemberReads::Leaf& leaf) {
    if (leaf.lastEnd <= budget.limit)
      return;
    if (!first.placed || leaf.placed->offset < first.placed->offset)
      first = leaf;
    if (leaf.isRead && (!firstRead.placed || leaf.placed->offset < firstRead.placed->offset))
      firstRead = leaf;
  });
  if (!first.placed)
    return true;
  finding.message += format("; '{0}' at byte {1:N} is cut off", first.path, first.placed->offset);
  if (!firstRead.placed)
    finding.message += budget.isOverfilled() ? "" : ", and the shader reads nothing from there on";
  else if (firstRead.placed == first.placed)
    finding.message += ", and the shader reads it";
  else
    finding.message += format(", and so is '{0}', which the shader reads", firstRead.path);
  finding.related.push_back(
      {placeOf(*first.placed, layout), format("'{0}' is cut off", first.path)});
  return firstRead.placed != nullptr;
}

/// A range of push constants may begin after a member that its stage reads.
void reportEarlyMember(const SizeBudget& budget, const BufferLayout& layout, MemberReads& reads,
                       Findings& findings) {
  MemberReads::Leaf first;
  reads.forEachLeaf(layout, budget.user, [&](const MemberReads::Leaf& leaf) {
    if (leaf.isRead && (!first.placed || leaf.placed->offset < first.placed->offset))
      first = leaf;
  });
  if (!first.placed || first.placed->offset >= budget.start)
    return;
  findings.push_back(
      {.where = budget.where,
       .message = format("the shader reads '{0}' of '{1}' at byte {2:N}, but {3} grants its stage "
                         "only bytes {4:N} to {5:N} ({6})",
                         first.path, budget.name, first.placed->offset, budget.grantor,
                         budget.start, budget.limit, shortLocation(budget.grantedAt)),
       .related = {{budget.grantedAt, format("the range starts at byte {0:N}", budget.start)},
                   {placeOf(*first.placed, layout), format("'{0}' lies before it", first.path)}},
       .owner = budget.grantedAt});
}

} // namespace

TextEdit correctionOf(const SizeBudget& budget, std::uint64_t bytes) {
  return {budget.literal, std::to_string(llvm::divideCeil(llvm::alignTo(bytes, budget.granule),
                                                          budget.literalUnit))};
}

void reportOverruns(llvm::ArrayRef<SizeKind> kinds, const Analysis& analysis,
                    const Context& context, Findings& findings) {
  MemberReads reads(analysis.unit, context.store);
  for (const SizeBudget& budget : analysis.sizeBudgets) {
    if (!llvm::is_contained(kinds, budget.kind))
      continue;
    if (budget.start != 0 && !budget.unknown)
      reportEarlyMember(budget, analysis.buffers[budget.buffer - analysis.unit.buffers.data()],
                        reads, findings);
    if (!budget.isOver() && !budget.isOverfilled())
      continue;
    Finding finding{.where = budget.where,
                    .message = format("'{0}' needs {1} of {2}, but {3} allows {4:N}", budget.name,
                                      counted(budget.bytes, "byte"), spelling(budget.kind),
                                      budget.grantor, budget.limit),
                    .owner = budget.grantedAt,
                    .subject =
                        format("{0} {1} {2}", budget.name, spelling(budget.kind), budget.grantor),
                    .magnitude = budget.bytes};
    if (!budget.isOver())
      finding.message = format("{0} of {1} are set for '{2}' ({3}), but {4} allows {5:N}",
                               counted(budget.written, "byte"), spelling(budget.kind), budget.name,
                               shortLocation(budget.writtenAt), budget.grantor, budget.limit);
    if (budget.grantedAt) {
      finding.message += format(" ({0})", shortLocation(budget.grantedAt));
      finding.related.push_back(
          {budget.grantedAt, format("{0} are granted here", counted(budget.limit, "byte"))});
    }
    if (budget.literal && budget.isOver())
      finding.correction = correctionOf(budget, std::max(budget.bytes, budget.written));
    if (budget.inHelper)
      finding.related.push_back({budget.inHelper, "the API is told here"});
    // Setting more than is granted is a fault of its own, whatever the shader reads.
    if (budget.isOverfilled())
      finding.related.push_back(
          {budget.writtenAt, format("{0} are set here", counted(budget.written, "byte"))});
    if (budget.buffer) {
      const BufferLayout& layout = analysis.buffers[budget.buffer - analysis.unit.buffers.data()];
      const bool holdsConstants = budget.buffer->holdsConstants();
      // DXC drops a buffer that nothing reads, and its register may be another's.
      if (holdsConstants && !reads.readsAnyOf(layout, budget.user))
        continue;
      if (!describeCut(budget, layout, reads, finding) && holdsConstants && budget.grantedAt &&
          !budget.isOverfilled())
        finding.severity = Severity::Info;
    }
    findings.push_back(std::move(finding));
  }
}

} // namespace hlsl_layout
