#include "test/support/in_memory.h"

#include "analysis/files/paths.h"
#include "analysis/model/text.h"

namespace hlsl_layout::test {
namespace {

std::string placeOf(const SourceRange& range) {
  return range ? format("{0}+'{1}'", range.begin, range.text()) : "nowhere";
}

std::string reasonOf(const std::optional<Unknown>& unknown) {
  return unknown ? format("{0} at {1}", unknown->reason, placeOf(unknown->where)) : "known";
}

} // namespace

std::shared_ptr<const Analysis> analyzeText(Analyzer& analyzer, std::string text,
                                            const CompileOptions& options) {
  static const std::string path = canonicalPath("/no such folder/a.hlsl");
  auto settings = std::make_shared<Settings>();
  settings->severities[Rule::StructuredStride] = Severity::Info;
  SourceStore store({{path, std::make_shared<SourceFile>(path, std::move(text))}});
  return analyzer.analyze({.file = path, .options = options, .settings = std::move(settings)},
                          store, path);
}

std::string describeAll(const Analysis& analysis) {
  std::string text;
  for (const BufferLayout& layout : analysis.buffers) {
    text += format("{0} {1} {2}\n", layout.buffer->name(), layout.placed.size,
                   reasonOf(layout.unknown));
    forEachMember(layout.placed, [&](const Placed& member, const std::string& path) {
      text += format("  {0} {1} {2} {3} {4}\n", path, spelling(member.type()), member.offset,
                     member.size, placeOf(member.field->site.name));
    });
  }
  for (const Budget& budget : analysis.budgets)
    text += format("{0} {1} {2}\n", budget.entry->name, budget.bytes, reasonOf(budget.unknown));
  for (const Finding& finding : analysis.findings)
    text += format("{0} {1}\n", placeOf(finding.where), finding.message);
  for (const NameUse& use : analysis.unit.uses)
    text += format("{0} -> {1}\n", placeOf(use.where), placeOf(use.declaration));
  return text;
}

} // namespace hlsl_layout::test
