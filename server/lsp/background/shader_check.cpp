#include "server/lsp/background/shader_check.h"

#include "analysis/project/lock.h"

namespace hlsl_layout::lsp {

namespace {

/// As for `check`, a shader that was merely found and cannot be read is named, but is no error.
void excuse(std::vector<PlacedDiagnostic>& diagnostics) {
  constexpr int information = 3;
  for (PlacedDiagnostic& one : diagnostics)
    if (one.json.at("code") == infoOf(Rule::Syntax).name)
      one.json["severity"] = std::max(one.json.value("severity", 1), information);
}

} // namespace

CheckedShader checkShader(const std::string& path, ReviewOrder order, Analyzer& analyzer,
                          const Documents& documents, const std::atomic<bool>& isOvertaken) {
  CheckedShader checked{.footprint = Footprint{.read = {path}},
                        .diagnostics = std::vector<PlacedDiagnostic>(),
                        .dependencies = {path},
                        .hasUnknownAnswer = true};
  try {
    order.document.text = order.store->read(path);
  } catch (const InputError& error) {
    if (order.store->isFile(path))
      checked.diagnostics->push_back(
          diagnosticOf(FileError({path}, error.what()), *order.store, documents));
    return checked;
  }
  const bool isSample = order.depth == ReviewDepth::Sample;
  Reviewer reviewer(analyzer, std::move(order));
  while (!reviewer.isDone() && !isOvertaken)
    reviewer.step([&] { return isOvertaken.load(); });
  const auto review = reviewer.soFar();
  checked.diagnostics = projectDiagnosticsOf(*review, documents);
  if (!review->analysis)
    return checked;

  if (const Job& job = review->job(); !review->isListed && !(job.lock && job.lock->find(job.file)))
    excuse(*checked.diagnostics);
  checked.footprint = review->hasHost() ? std::nullopt : std::optional(review->footprint);
  if (isSample && (review->wantsHost || review->analyzedJobs < review->jobs->size()))
    checked.diagnostics.reset();
  if (review->footprint.missesFile)
    checked.searchedFolders = review->store->listedFolders();
  checked.dependencies = review->dependencies;
  checked.settings = review->job().settings;
  checked.isUnitys = review->job().unity != nullptr;
  checked.mirrored = review->mirrored;
  checked.hasUnknownAnswer = review->hasUnknownAnswer;
  checked.awaitedIndex = review->awaitedIndex;
  return checked;
}

} // namespace hlsl_layout::lsp
