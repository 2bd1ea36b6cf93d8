#include "analysis/measure/calls/host_calls.h"

#include "analysis/measure/calls/host_sizes.h"
#include "analysis/measure/calls/slots.h"
#include "analysis/measure/calls/vertex_feeds.h"
#include "analysis/measure/mirror_caches.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {

void followHostCalls(Analysis& analysis, const Job& job, SourceStore& store, MirrorCaches& caches,
                     HostParsing parsing) {
  if (parsing == HostParsing::NamedPairs || job.root.empty() || job.unity ||
      !analysis.unit.pipeline)
    return;
  const bool takesVertices =
      llvm::any_of(analysis.unit.pipeline->stageFunctions, [](const StageFunction& function) {
        return function.stage.value_or(Stage::Vertex) == Stage::Vertex && !function.inputs.empty();
      });
  if (analysis.buffers.empty() && !takesVertices)
    return;
  analysis.hostSearchRoot = job.root;
  std::shared_ptr<const HostIndex> index = caches.indexes.latest(job.root);
  if (parsing == HostParsing::All || (index && parsing == HostParsing::Indexed))
    index = caches.indexes.indexOf(job.root, store);
  if (!index || index->filesWithApi().empty())
    return;
  const std::shared_ptr<CandidateCache> candidates = caches.candidatesIn(index);
  TracedProgram program(analysis, job, store, candidates->catalog(),
                        parsing != HostParsing::Deferred);
  if (program.isPassedOver())
    return;
  addHostSizeBudgets(analysis, program);
  if (job.settings->severityOf(Rule::SlotMismatch) != Severity::Off)
    addSlotChecks(analysis, program);
  if (takesVertices && job.settings->severityOf(Rule::VertexLayoutMismatch) != Severity::Off)
    addVertexFeeds(analysis, program);
  llvm::sort(analysis.hostPaths);
  analysis.hostPaths.erase(llvm::unique(analysis.hostPaths), analysis.hostPaths.end());
}

} // namespace hlsl_layout
