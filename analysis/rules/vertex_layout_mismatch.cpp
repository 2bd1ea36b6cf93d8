#include "analysis/measure/calls/vertex_feed.h"
#include "analysis/measure/checks.h"

namespace hlsl_layout {

void checkVertexLayoutMismatch(const Analysis& analysis, const Context& /*context*/,
                               Findings& findings) {
  for (const auto& feed : analysis.vertexFeeds)
    for (const VertexFault& fault : feed->faults) {
      Finding finding{.severity = fault.isHarmless ? Severity::Info : Severity::Off,
                      .where = fault.where,
                      .message = fault.message,
                      .related = {{fault.hostWhere, "C++ says so here"}},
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
