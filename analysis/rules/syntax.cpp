#include "analysis/measure/checks.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace hlsl_layout {

namespace {

bool isAbsence(const Unknown& unknown, const Unit& unit) {
  return unknown.missing && unknown.missing->kind == Missing::Kind::Include &&
         llvm::is_contained(unit.problems, unknown);
}

/// `$Globals` and groupshared totals are left out where an absent include may add to them.
std::vector<Unknown> unknownDeclarationsOf(const Analysis& analysis, const Job& job) {
  const Unit& unit = analysis.unit;
  std::vector<Unknown> unknowns;
  const auto add = [&](const std::optional<Unknown>& unknown, bool isSharedWithIncludes) {
    if (unknown && !(isSharedWithIncludes && isAbsence(*unknown, unit)))
      unknowns.push_back(*unknown);
  };
  for (const Unknown& problem : unit.problems)
    add(problem, true);
  // Function bodies are not judged, so what is unknown in them is no finding.
  for (const BufferLayout& layout : analysis.buffers)
    if (!layout.buffer->isLocal)
      add(layout.unknown, layout.buffer->name() == "$Globals");
  // With no entry point it has no total, and may be a file that the program cuts into passes.
  for (const GroupsharedVariable& variable : unit.groupshared)
    if (!job.isOptional || !unit.entryPoints.empty())
      add(variable.unknown, false);
  for (const Budget& budget : analysis.budgets)
    add(budget.unknown, static_cast<bool>(budget.entry->site.statement));
  return unknowns;
}

} // namespace

void checkSyntax(const Analysis& analysis, const Context& context, Findings& findings) {
  // That a guess does not compile is no fault of the shader's.
  if (context.job.standing == Job::Standing::Extra)
    return;
  const std::vector<Unknown> unknowns = unknownDeclarationsOf(analysis, context.job);
  std::set<std::tuple<const SourceFile*, std::uint32_t, std::string>> seen;
  for (const Unknown& problem : llvm::concat<const Unknown>(analysis.unit.problems, unknowns))
    if (seen.emplace(problem.where.file, problem.where.begin, problem.reason).second)
      findings.push_back({.where = problem.where,
                          .message = problem.reason,
                          .isUnanswered = !unknowns.empty() || !context.job.isOptional,
                          .missing = problem.missing});
}

} // namespace hlsl_layout
