#include "analysis/measure/calls/vertex_feed.h"
#include "analysis/measure/checks.h"
#include "analysis/model/text.h"
#include "analysis/text/raw_lexer.h"

namespace hlsl_layout {
namespace {

/// A log shows no source, so the note names the call that has the value, if its line starts one.
std::string noteOnElement(const SourceRange& value) {
  std::vector<llvm::StringRef> callees;
  llvm::StringRef name;
  if (value)
    for (const cpp::Token& token :
         cpp::allTokensIn({value.file, value.file->lineStart(value.line()), value.begin})) {
      if (token.is('('))
        callees.push_back(name);
      else if (token.is(')') && !callees.empty())
        callees.pop_back();
      name = token.isName() ? token.text : "";
    }
  return callees.empty() || callees.back().empty()
             ? "C++ says so here"
             : format("C++ says so here, in a call of '{0}'", callees.back());
}

} // namespace

void checkVertexLayoutMismatch(const Analysis& analysis, const Context& /*context*/,
                               Findings& findings) {
  for (const auto& feed : analysis.vertexFeeds)
    for (const VertexFault& fault : feed->faults) {
      Finding finding{.severity = fault.isHarmless ? Severity::Info : Severity::Off,
                      .where = fault.where,
                      .message = fault.message,
                      .related = {{fault.hostWhere, noteOnElement(fault.hostWhere)}},
                      .owner = fault.hostWhere,
                      .about = feed->shader->name + " " + fault.about,
                      .correction = fault.correction};
      if (fault.isHarmless)
        finding.message += "; the shader does not take those bytes";
      if (fault.otherWhere)
        finding.related.push_back({fault.otherWhere, fault.other});
      if (std::ranges::find(findings, finding.message, &Finding::message) == findings.end())
        findings.push_back(std::move(finding));
    }
}

} // namespace hlsl_layout
