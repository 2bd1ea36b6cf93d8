#include "analysis/measure/checks.h"
#include "analysis/measure/hidden_budgets.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout {
namespace {

constexpr std::size_t variablesInMessage = 3;
constexpr std::size_t variablesAsRelated = 8;

std::string largestOf(const Budget& budget) {
  std::vector<std::string> parts;
  for (const Contribution& part :
       llvm::ArrayRef(budget.contributions).take_front(variablesInMessage))
    parts.push_back(format("'{0}' {1:N} ({2})", part.variable->declaration.name, part.bytes,
                           shortLocation(part.variable->declaration.site.name)));
  if (budget.contributions.size() > variablesInMessage)
    parts.push_back(format("and {0:N} more", budget.contributions.size() - variablesInMessage));
  return llvm::join(parts, ", ");
}

std::optional<Finding> judgeBudget(const Budget& budget, const Settings& settings) {
  const std::uint64_t limit = effectiveLimit(budget, settings);
  // What an absent include holds can only add to the total.
  const bool isOpenEnded = budget.unknown && budget.unknown->missing &&
                           budget.unknown->missing->kind == Missing::Kind::Include &&
                           budget.exactBytes > limit;
  const std::uint64_t bytes = isOpenEnded ? budget.exactBytes : budget.bytes;
  const bool isOver = bytes > limit;
  const bool isClose = settings.groupsharedWarnPercent && budget.bytes > 0 &&
                       100 * static_cast<double>(budget.bytes) >=
                           *settings.groupsharedWarnPercent * static_cast<double>(limit);
  if ((budget.unknown && !isOpenEnded) || !budget.stageHasGroupshared || !(isOver || isClose))
    return std::nullopt;
  const EntryPoint& entry = *budget.entry;
  const std::string whose = limit < budget.limit  ? "the project's budget"
                            : entry.declaredLimit ? "its GroupSharedLimit"
                                                  : format("the {0} limit", spelling(entry.stage));
  Finding finding{
      .severity = isOver ? Severity::Off : Severity::Warning,
      .where = entry.site.name,
      .message = format(
          "'{0}' uses {1}{2:N} bytes of groupshared memory, {3:N} {4} {5} of {6:N}; largest: {7}",
          entry.name, isOpenEnded ? "at least " : "", bytes, isOver ? bytes - limit : limit - bytes,
          isOver ? "over" : "short of", whose, limit, largestOf(budget)),
      .owner = entry.site.statement,
      .subject = entry.name + (isOver ? " over" : " close"),
      .magnitude = bytes};
  if (isOver && budget.exactBytes <= limit)
    finding.message += format("; this is an upper bound, as DXC may optimise away up to {0}",
                              counted(budget.bytes - budget.exactBytes, "byte"));
  for (const Contribution& part :
       llvm::ArrayRef(budget.contributions).take_front(variablesAsRelated)) {
    const Field& variable = part.variable->declaration;
    finding.related.push_back(
        {variable.site.name, format("'{0}' ({1}) takes {2}", variable.name, spelling(variable.type),
                                    counted(part.bytes, "byte"))});
  }
  return finding;
}

} // namespace

void checkTgsmBudget(const Analysis& analysis, const Context& context, Findings& findings) {
  const Settings& settings = *context.job.settings;
  for (const Budget& budget : analysis.budgets)
    if (auto finding = judgeBudget(budget, settings))
      findings.push_back(std::move(*finding));

  forEachHiddenBudget(analysis.unit, context, [&](const Budget& budget, const std::string& macros) {
    auto finding = judgeBudget(budget, settings);
    if (!finding)
      return;
    // That anybody builds it so is a guess, which must not fail a gate.
    finding->severity = Severity::Warning;
    finding->message.insert(0, format("with {0} defined, ", macros));
    finding->where.file = finding->owner.file = &analysis.unit.mainFile();
    for (RelatedLocation& variable : finding->related)
      variable.where.file = analysis.unit.fileAt(variable.where.file->path());
    std::erase_if(finding->related,
                  [](const RelatedLocation& variable) { return !variable.where; });
    findings.push_back(std::move(*finding));
  });
}

} // namespace hlsl_layout
