#include "analysis/engine/ignore_comments.h"

#include "analysis/files/directives.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout {
namespace {

std::set<Rule> rulesNamedBy(const std::vector<Directive>& directives, std::string_view verb) {
  std::set<Rule> rules;
  for (const Directive& directive : directives)
    for (const std::string& argument : directive.arguments)
      for (const llvm::StringRef name : llvm::split(argument, ','))
        if (const auto rule = ruleNamed(name); rule && directive.verb == verb)
          rules.insert(*rule);
  return rules;
}

} // namespace

bool IgnoreComments::cover(const Finding& finding) {
  const auto isCovered = [&](const SourceRange& place) { return cover(place, finding.rule); };
  return llvm::any_of(std::array{finding.where, finding.owner, finding.otherOwner}, isCovered) ||
         llvm::any_of(llvm::map_range(finding.related, std::mem_fn(&RelatedLocation::where)),
                      isCovered);
}

bool IgnoreComments::cover(const SourceRange& place, Rule rule) {
  if (!place)
    return false;
  const auto [whole, isNew] = wholeFiles_.try_emplace(place.file);
  if (isNew)
    whole->second = rulesNamedBy(directivesIn(*place.file), "ignore-file");
  return whole->second.contains(rule) ||
         rulesNamedBy(directivesFor(*place.file, place.line()), "ignore").contains(rule);
}

} // namespace hlsl_layout
