#include "analysis/frontend/typed/kernels.h"

#include "analysis/execute/execution_limits.h"
#include "analysis/frontend/typed/builtins.h"
#include "analysis/frontend/typed/lowering.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

bool hasThreadGroup(const EntryPoint& entry) {
  return entry.site.statement && (entry.stage == Stage::Compute || entry.stage == Stage::Mesh ||
                                  entry.stage == Stage::Amplification);
}

/// By symbol.
std::vector<bool> barrierNamesIn(const Tokens& tokens) {
  std::vector<bool> isBarrier(tokens.symbolCount());
  for (SymbolId symbol = 0; symbol < isBarrier.size(); ++symbol)
    isBarrier[symbol] = typed::isBarrierName(tokens.describe(symbol).text);
  return isBarrier;
}

std::variant<execute::Kernel, Unknown> lowerEntryPoint(Program& program, const Unit& unit,
                                                       const Reach& reach, DeclarationId id) {
  const SourceRange where = program.outline().siteOf(id).name;
  try {
    return typed::Lowering(program, unit.options, &reach).lowerEntryPoint(id);
  } catch (const typed::Unsupported& unsupported) {
    return Unknown{unsupported.reason, where};
  } catch (const typed::TooLong&) {
    return Unknown{format("it has more than the limit of {0:N} steps with its calls inlined",
                          limits::loweredSteps),
                   where};
  }
}

} // namespace

bool KernelLowerer::mayHaveKernels(const Unit& unit) {
  if (llvm::none_of(unit.entryPoints, hasThreadGroup))
    return false;
  if (unit.groupshared.empty() && !namesBarrier_)
    namesBarrier_ = llvm::is_contained(barrierNamesIn(program_.tokens()), true);
  return !unit.groupshared.empty() || *namesBarrier_;
}

Kernels KernelLowerer::lower(const Unit& unit, const Declarations& functions) {
  if (!reach_) {
    const Outline& outline = program_.outline();
    std::vector<bool> isTarget = barrierNamesIn(program_.tokens());
    for (DeclarationId id = 0; id < outline.size(); ++id)
      if (outline.is(id, DeclarationKind::Variable) && outline[id].isGroupshared)
        isTarget[program_.tokens().symbol(outline[id].name)] = true;
    reach_.emplace(outline, program_.lookup(), std::move(isTarget));
  }
  Kernels lowered;
  for (const auto [index, entry, function] : llvm::enumerate(unit.entryPoints, functions)) {
    if (!hasThreadGroup(entry) || !reach_->leadsToTarget(function))
      continue;
    auto kernel = lowerEntryPoint(program_, unit, *reach_, function);
    const auto* steps = std::get_if<execute::Kernel>(&kernel);
    if (!entry.accesses.empty() ||
        (steps && llvm::is_contained(llvm::map_range(steps->steps, std::mem_fn(&execute::Step::op)),
                                     execute::Op::Barrier)))
      lowered.entryPoints.push_back({index, std::move(kernel)});
  }
  return lowered;
}

} // namespace hlsl_layout
