#include "analysis/engine/analyzer.h"

#include "analysis/engine/ignore_comments.h"
#include "analysis/engine/rule_table.h"
#include "analysis/files/file_kinds.h"
#include "analysis/files/source_provider.h"
#include "analysis/measure/calls/host_calls.h"
#include "analysis/measure/finding_key.h"
#include "analysis/measure/mirror_caches.h"
#include "analysis/measure/mirrors.h"
#include "analysis/measure/sizes/earlier_stages.h"
#include "analysis/measure/sizes/shader_sizes.h"
#include "analysis/measure/thread_groups.h"
#include "analysis/model/text.h"
#include "analysis/pairing/named_pairs.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

bool missesEntryPoint(const Unit& unit) {
  return unit.options.entryPoint &&
         (unit.entryPoints.empty() || !unit.entryPoints.front().site.statement);
}

/// In the order of the files and their text.
Findings findingsOf(const Analysis& analysis, const Context& context) {
  Findings all;
  for (const Check& check : allChecks()) {
    const Severity severity = context.job.settings->severityOf(check.rule);
    // Turning `syntax` off hides its findings, but computes no answer.
    if (severity == Severity::Off && check.rule != Rule::Syntax)
      continue;
    Findings found;
    check.run(analysis, context, found);
    for (Finding& finding : found) {
      finding.rule = check.rule;
      finding.severity =
          finding.severity == Severity::Off ? severity : std::min(finding.severity, severity);
      // That anybody builds it so is a guess, which must not fail a gate.
      if (context.job.standing != Job::Standing::Known)
        finding.severity = std::min(finding.severity, Severity::Warning);
      if (finding.causes.empty() && finding.owner &&
          isOfKind(finding.owner.file->path(), kinds::hostProgram) &&
          !analysis.unit.fileAt(finding.owner.file->path()))
        finding.causes = {{.where = finding.where, .otherSide = finding.owner}};
      all.push_back(std::move(finding));
    }
  }
  llvm::DenseMap<const SourceFile*, std::size_t> order;
  for (const auto& file : analysis.unit.files)
    order.try_emplace(file.get(), order.size());
  std::ranges::stable_sort(all, {}, [&](const Finding& finding) {
    return std::pair(order.lookup(finding.where.file), finding.where.begin);
  });
  nameFindings(all);
  return all;
}

/// `baselines` may be null.
void runChecks(Analysis& analysis, const Context& context, Baselines* baselines) {
  Findings found = findingsOf(analysis, context);
  const auto baseline =
      baselines && !found.empty() ? baselines->of(context.job, context.store) : nullptr;
  const auto& provider = context.job.options.provider;
  IgnoreComments comments;
  for (Finding& finding : found) {
    if (baseline)
      compareWithBaseline(finding, *baseline);
    const bool isIgnored = comments.cover(finding);
    if (finding.isUnanswered &&
        ((!isIgnored && !finding.isBaselined) || finding.rule == Rule::Syntax))
      analysis.unanswered.push_back({finding.message, finding.where});
    const bool isInPackage =
        !finding.isUnanswered && provider && provider->isReadOnly(finding.where.file->path());
    if (finding.severity != Severity::Off && !isIgnored && !isInPackage)
      analysis.findings.push_back(std::move(finding));
  }
}

} // namespace

Analyzer::Analyzer() : baselines_(std::make_shared<Baselines>()) {}

Analyzer::Analyzer(std::shared_ptr<Baselines> baselines) : baselines_(std::move(baselines)) {}

HostIndexes& Analyzer::hostIndexes() {
  return mirrorCaches_->indexes;
}

std::shared_ptr<const Analysis> Analyzer::analyze(const Job& job, SourceStore& store,
                                                  const std::string& focus, HostParsing parsing,
                                                  const GroupRuns& groups) {
  if (focus != job.file)
    return analyze(Shader(store.read(job.file), job.options, store), job, store, focus, parsing,
                   groups);
  std::unique_ptr<Shader> shader = edited_.take(job.file, job.options, store);
  auto analysis = analyze(*shader, job, store, focus, parsing, groups);
  edited_.putBack(std::move(shader));
  return analysis;
}

std::shared_ptr<const Analysis> Analyzer::analyze(const Shader& shader, const Job& job,
                                                  SourceStore& store, const std::string& focus,
                                                  HostParsing parsing, const GroupRuns& groups) {
  const Extras extras{.wantsStruct =
                          [&](const SourceRange& name) {
                            return name.file->path() == focus ||
                                   isNamedAsMirror(name, *job.settings);
                          },
                      .usesIn = focus,
                      .wantsKernels = groups.areWanted && followsGroups(*job.settings),
                      .wantsHiddenEntryPoints = job.standing != Job::Standing::Extra};
  const std::shared_ptr analysis =
      analysisWithGroups(shader.read(meanings_, extras), *job.settings, groups.isCancelled);
  if (job.unity && !job.options.legacyMacroExpansion && missesEntryPoint(analysis->unit)) {
    // Unity long preprocessed with FXC, which expands the operands of `##`. Kernels are named so.
    Job legacy = job;
    legacy.options.legacyMacroExpansion = true;
    const Shader other(store.read(job.file), legacy.options, store);
    if (auto found = analyze(other, legacy, store, focus, parsing, groups);
        !missesEntryPoint(found->unit))
      return found;
  }
  if (job.settings->severityOf(Rule::MirrorMismatch) != Severity::Off)
    findMirrors(*analysis, shader, job, store, *mirrorCaches_, parsing);
  const Context context{*this, store, job};
  addShaderSizeBudgets(*analysis, *job.settings);
  if (job.settings->severityOf(Rule::MirrorMismatch) != Severity::Off)
    followHostCalls(*analysis, job, store, *mirrorCaches_, parsing);
  if (job.settings->severityOf(Rule::StageLayoutDiffers) != Severity::Off)
    addEarlierStages(*analysis, context);
  if (job.otherTarget && job.settings->severityOf(Rule::VulkanLayoutDiffers) != Severity::Off)
    analysis->otherTarget = measure(job.file, *job.otherTarget, store);
  runChecks(*analysis, context, baselines_.get());
  return analysis;
}

std::vector<Fix> Analyzer::fixesFor(const Finding& finding, const Analysis& analysis,
                                    const Job& job, SourceStore& store, FixScope scope) {
  if (const std::optional<TextEdit>& edit = finding.correction)
    return {{.title = format("Change '{0}' to '{1}'", edit->range.text(), edit->text),
             .edits = {*edit},
             .isCorrection = true}};
  for (const Check& check : allChecks())
    if (check.rule == finding.rule && check.fixes)
      return check.fixes(finding, analysis, {*this, store, job, scope});
  return {};
}

} // namespace hlsl_layout
