#include "analysis/measure/sizes/overruns.h"
#include "analysis/model/text.h"

#include <llvm/Support/MathExtras.h>

namespace hlsl_layout {

void checkBufferSizeMismatch(const Analysis& analysis, const Context& context, Findings& findings) {
  reportOverruns({SizeKind::ConstantBuffer}, analysis, context, findings);
  for (const SizeBudget& budget : analysis.sizeBudgets) {
    std::string problem;
    if (budget.unknown)
      continue;
    if (budget.kind == SizeKind::Stride && budget.limit != budget.bytes)
      problem = format("the shader's stride is {0:N}", budget.bytes);
    else if (budget.limit % budget.granule != 0)
      problem = format("it must be a multiple of {0}; round it up to {1:N}", budget.granule,
                       llvm::alignTo(std::max(budget.limit, budget.bytes), budget.granule));
    else
      continue;
    const std::string place = shortLocation(budget.grantedAt);
    findings.push_back({.where = budget.where,
                        .message = format("{0} for '{1}' is {2:N} ({3}), but {4}", budget.grantor,
                                          budget.name, budget.limit, place, problem),
                        .related = {{budget.grantedAt,
                                     format("{0} are given here", counted(budget.limit, "byte"))}},
                        .owner = budget.grantedAt});
    if (budget.literal)
      findings.back().correction = correctionOf(budget, budget.kind == SizeKind::Stride
                                                            ? budget.bytes
                                                            : std::max(budget.limit, budget.bytes));
    if (budget.inHelper)
      findings.back().related.push_back({budget.inHelper, "the API is told here"});
  }
}

} // namespace hlsl_layout
