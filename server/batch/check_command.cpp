#include "server/batch/baseline_check.h"
#include "server/batch/coverage_tally.h"
#include "server/batch/dependents.h"
#include "server/batch/finding_collector.h"
#include "server/batch/fixer.h"
#include "server/batch/reach_tally.h"
#include "server/batch/terminal.h"
#include "server/render/github_report.h"
#include "server/render/json_report.h"
#include "server/render/pair_report.h"
#include "server/render/sarif_report.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

#include <set>

namespace hlsl_layout {
namespace {

constexpr std::size_t namedPassedOver = 5;

/// CI services count paths from the root of the repository.
Style repositoryStyle() {
  const std::string current = currentFolder();
  for (std::string folder = current; !folder.empty(); folder = folderOf(folder))
    if (llvm::sys::fs::exists(joinPath(folder, ".git")))
      return {folder};
  return {current};
}

/// What a run found.
struct CheckOutcome {
  std::vector<ReportedFinding> findings;
  std::size_t unansweredUnits = 0;
  /// What fails the check without a finding, such as an unknown answer whose rule is off.
  std::set<std::string> failures;
  /// Shaders that a search merely found and that have no answer, by path, with the first reason.
  std::map<std::string, std::string> passedOver;
  PairTable pairs;
  std::unique_ptr<CoverageTally> coverage = std::make_unique<CoverageTally>();
  std::unique_ptr<ReachTally> reach = std::make_unique<ReachTally>();
  /// Of each project, the buffers and structs of its named pairs.
  std::map<std::shared_ptr<const Settings>, std::set<std::string>> mirrored;
};

/// Only a run over whole projects can tell.
std::set<std::string> unmetMirrorErrors(Plan& plan, const CheckOutcome& outcome,
                                        const Style& style) {
  std::set<std::string> messages;
  for (const auto& [settings, names] : outcome.mirrored)
    for (const MirrorSetting* mirror : unmetMirrors(*settings, names))
      messages.insert(format("{0}: 'mirrors' names '{1}', which no shader has",
                             style.path(mirror->origin.path), mirror->hlslName));
  if (!messages.empty() &&
      (outcome.unansweredUnits > 0 || !outcome.passedOver.empty() || !plan.bystanders().empty()))
    messages.clear();
  return messages;
}

void noteUnanswered(const UnitResult& result, CheckOutcome& outcome, const Style& style) {
  outcome.unansweredUnits += result.unanswered.empty() ? 0 : 1;
  const auto shown = std::ranges::count(result.findings, true, &Finding::isUnanswered);
  for (const Unknown& unknown : result.unanswered)
    if (std::cmp_less(shown, result.unanswered.size()))
      outcome.failures.insert(format("{0}:{1}: an answer is unknown, because {2}",
                                     style.path(unknown.where.file->path()),
                                     unknown.where.line() + 1, unknown.reason));
}

nlohmann::ordered_json totalsAsJson(const CheckOutcome& outcome, const Style& style) {
  nlohmann::ordered_json passedOver = nlohmann::ordered_json::array();
  for (const auto& [path, reason] : outcome.passedOver)
    passedOver.push_back({{"file", style.path(path)}, {"message", reason}});
  return {{"pairs", countsAsJson(outcome.pairs.counts())}, {"passedOver", std::move(passedOver)}};
}

CheckOutcome checkUnits(UnitRunner& runner, SourceStore& store, BaselineCheck& baselines,
                        bool isJson, const Style& style) {
  CheckOutcome outcome{.passedOver = runner.plan().unreadable()};
  FindingCollector collector;
  JsonReport json(llvm::outs(), style);
  UnitWork work{.showsProgress = !isJson || !llvm::outs().is_displayed(), .runsGroups = true};
  work.digest = [&](const Analysis& analysis, const Context& context, UnitResult& result) {
    outcome.coverage->add(analysis);
    outcome.reach->add(analysis, context.job);
    if (comparesMirrors(*context.job.settings))
      result.pairs = pairRowsOf(analysis, context.job);
    if (isJson)
      result.text = answersAsJson(analysis, *context.job.settings, style);
  };
  work.consume = [&](std::span<const Job> jobs, std::size_t index, const UnitResult& result) {
    const Job& job = jobs[index];
    if (isJson)
      json.add(job, result.text);
    outcome.pairs.add(result.pairs);
    if (!job.settings->mirrors.empty())
      outcome.mirrored[job.settings].insert(result.mirrored.begin(), result.mirrored.end());
    baselines.add(job, result);
    if (isExcused(result, job))
      outcome.passedOver.try_emplace(job.file, result.unanswered.front().reason);
    else
      noteUnanswered(result, outcome, style);
    collector.add(jobs, index, result);
  };
  runner.run(runner.plan().shaders(), store, work);
  outcome.reach->addUnreadBuffers(runner.plan().headers(), store, outcome.pairs);
  outcome.findings = collector.take();
  baselines.settle(outcome.findings);
  if (isJson) {
    nlohmann::ordered_json totals = totalsAsJson(outcome, style);
    totals.update(outcome.reach->asJson(runner.plan(), style));
    if (baselines.isUsed())
      totals["baseline"] = baselines.asJson(style);
    json.close(totals);
  }
  outcome.failures.merge(unmetMirrorErrors(runner.plan(), outcome, style));
  return outcome;
}

void printFindings(const CheckOutcome& outcome, const CheckOptions& options, const Style& style) {
  const auto render = options.format == CheckFormat::Msvc ? findingAsMsvcLine : findingAsText;
  const bool foldsInfo = options.format == CheckFormat::Text && !options.listsInfo &&
                         options.failOn > Severity::Info && llvm::outs().is_displayed();
  std::size_t folded = 0;
  for (const ReportedFinding& reported : outcome.findings)
    if (foldsInfo && reported.finding.severity == Severity::Info)
      ++folded;
    else
      llvm::outs() << render(reported, style);
  if (folded > 0)
    llvm::outs() << format("Folded {0}, which --info lists.\n", counted(folded, "info finding"));
}

void printPassedOver(const CheckOutcome& outcome, bool listsAll, const Style& style) {
  const std::size_t count = outcome.passedOver.size();
  if (count == 0)
    return;
  printNote(
      format("Could not answer {0}, which does not fail the check.", counted(count, "shader")));
  const std::size_t named = listsAll ? count : std::min(count, namedPassedOver);
  for (const auto& [path, reason] : llvm::drop_end(outcome.passedOver, count - named))
    printNote(oneLine(format("  {0} is unknown, because {1}", style.path(path), reason)));
  if (count > named)
    printNote(format("  and {0:N} more, which --info lists", count - named));
}

/// No colon follows a severity, since MSBuild would take the line for a finding.
void printSummary(const Plan& plan, const CheckOutcome& outcome, const CheckOptions& options,
                  const Style& style) {
  for (const std::string& failure : outcome.failures)
    printError(failure);
  if (!plan.unlisted().empty())
    printNote(format("Skipped {0} that the project file neither lists nor excludes, such as {1}.",
                     counted(plan.unlisted().size(), "shader"),
                     style.path(plan.unlisted().front())));
  llvm::for_each(outcome.reach->lines(plan, style), printNote);
  printPassedOver(outcome, options.listsInfo, style);
  for (const std::string& line : outcome.coverage->lines(style, options.listsInfo))
    printNote(line);
  const auto countOf = [&](Severity severity) {
    return counted(
        llvm::count_if(outcome.findings,
                       [&](const auto& one) { return one.finding.severity == severity; }),
        spelling(severity));
  };
  std::string summary =
      format("Checked {0} of {1} and found {2}, {3} and {4}.", counted(plan.unitCount(), "unit"),
             counted(plan.shaders().size(), "shader"), countOf(Severity::Error),
             countOf(Severity::Warning), countOf(Severity::Info));
  if (outcome.unansweredUnits > 0)
    summary += format(" An answer is unknown in {0}, which fails the check.",
                      counted(outcome.unansweredUnits, "unit"));
  printNote(summary);
  const VerdictCounts counts = outcome.pairs.counts();
  if (llvm::sum_of(counts) > 0)
    printNote(countsAsText(counts) + " 'hlsl-layout pairs' lists them.");
}

} // namespace

int runCheck(Inputs inputs, const CheckOptions& options) {
  inputs.followsDependents = true;
  Plan plan(inputs);
  UnitRunner runner(plan, inputs.threads);
  narrowToDependents(runner);
  plan.requireReadableLocks();
  plan.keepShard(options.shard);
  BaselineCheck baselines(plan, options.shard);
  if (options.unsafeFixes && !options.fix)
    printError("--unsafe-fixes changes nothing without --fix");
  const bool isWritten =
      !options.fix || fixShaders(runner, options.unsafeFixes ? Safety::Unsafe : Safety::Safe);

  SourceStore fixedFiles;
  SourceStore& store = options.fix ? fixedFiles : plan.store();
  const Style style = terminalStyle();
  CheckOutcome outcome =
      checkUnits(runner, store, baselines, options.format == CheckFormat::Json, style);
  if (options.format == CheckFormat::Sarif) {
    offerFixes(outcome.findings, runner, store);
    SarifRun run{.failures = plan.errors()};
    llvm::append_range(run.failures, outcome.failures);
    if (options.shard.count > 1)
      run.category = format("hlsl-layout/shard-{0}/", options.shard.index);
    writeSarif(llvm::outs(), outcome.findings, run, repositoryStyle());
  } else if (options.format == CheckFormat::GitHub) {
    writeGitHubCommands(llvm::outs(), outcome.findings, repositoryStyle());
  } else if (options.format != CheckFormat::Json) {
    printFindings(outcome, options, style);
  }
  printSummary(plan, outcome, options, style);
  llvm::for_each(baselines.lines(style, options.listsInfo), printNote);

  if (!isWritten || !plan.errors().empty())
    return usageStatus;
  const bool hasFailing = llvm::any_of(outcome.findings, [&](const ReportedFinding& reported) {
    return reported.finding.severity >= options.failOn;
  });
  return hasFailing || outcome.unansweredUnits > 0 || !outcome.failures.empty() ? 1 : 0;
}

} // namespace hlsl_layout
