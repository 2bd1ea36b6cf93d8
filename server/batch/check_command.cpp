#include "server/batch/finding_collector.h"
#include "server/batch/fixer.h"
#include "server/batch/terminal.h"
#include "server/render/json_report.h"
#include "server/render/sarif_report.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

#include <set>

namespace hlsl_layout {
namespace {

/// CI services count paths from the root of the repository.
Style repositoryStyle() {
  const std::string current = currentFolder();
  for (std::string folder = current; !folder.empty(); folder = folderOf(folder))
    if (llvm::sys::fs::exists(joinPath(folder, ".git")))
      return {folder};
  return {current};
}

/// Fixes need the whole analysis, which a run does not keep.
void attachFixes(std::vector<ReportedFinding>& findings, UnitRunner& runner, SourceStore& store) {
  std::map<std::string, std::map<std::uint32_t, std::vector<ReportedFinding*>>> units;
  for (ReportedFinding& reported : findings)
    if (!reported.finding.isUnanswered)
      units[reported.shader][reported.variant].push_back(&reported);
  for (const auto& [shader, variants] : units) {
    const std::vector<Job> jobs = runner.plan().jobsFor(shader);
    for (const auto& [variant, group] : variants) {
      const auto analysis = runner.analyzer().analyze(jobs[variant], store);
      for (ReportedFinding* reported : group)
        reported->fixes = runner.analyzer().fixesFor(reported->finding, *analysis, jobs[variant],
                                                     store, FixScope::Unit);
    }
  }
}

/// What a run found.
struct CheckOutcome {
  std::vector<ReportedFinding> findings;
  std::size_t unansweredUnits = 0;
  /// What fails the check without a finding, such as an unknown answer whose rule is off.
  std::set<std::string> failures;
  /// Of each project, the buffers and structs that were compared with C++.
  std::map<std::shared_ptr<const Settings>, std::set<std::string>> mirrored;
};

std::string unqualified(const std::string& name) {
  return name.substr(name.rfind(':') + 1);
}

/// A misspelt pair would pass for ever. Only a run over whole projects can tell.
std::set<std::string> unmetMirrors(Plan& plan, const CheckOutcome& outcome, const Style& style) {
  std::set<std::string> messages;
  for (const auto& [settings, names] : outcome.mirrored)
    for (const MirrorSetting& mirror : settings->mirrors)
      if (settings->severityOf(Rule::MirrorMismatch) != Severity::Off &&
          !names.contains(unqualified(mirror.hlslName)))
        messages.insert(format("{0}: 'mirrors' names '{1}', which no shader has",
                               style.path(joinPath(settings->folder, projectFileName)),
                               mirror.hlslName));
  if (!messages.empty() && (outcome.unansweredUnits > 0 || !plan.bystanders().empty()))
    messages.clear();
  return messages;
}

CheckOutcome checkUnits(UnitRunner& runner, SourceStore& store, bool isJson, const Style& style) {
  CheckOutcome outcome;
  FindingCollector collector;
  JsonReport json(llvm::outs(), style);
  UnitWork work{.showsProgress = !isJson || !llvm::outs().is_displayed()};
  if (isJson)
    work.digest = [&](const Analysis& analysis, const Context& context, UnitResult& result) {
      result.text = answersAsJson(analysis, *context.job.settings, style);
    };
  work.consume = [&](std::span<const Job> jobs, std::size_t index, const UnitResult& result) {
    collector.add(jobs, index, result);
    if (isJson)
      json.add(jobs[index], result.text);
    if (!jobs[index].settings->mirrors.empty()) {
      auto& names = outcome.mirrored[jobs[index].settings];
      for (const std::string& name : result.mirrored)
        names.insert(unqualified(name));
    }
    outcome.unansweredUnits += result.unanswered.empty() ? 0 : 1;
    const auto shown = std::ranges::count(result.findings, true, &Finding::isUnanswered);
    for (const Unknown& unknown : result.unanswered)
      if (std::cmp_less(shown, result.unanswered.size()))
        outcome.failures.insert(format("{0}:{1}: an answer is unknown, because {2}",
                                       style.path(unknown.where.file->path()),
                                       unknown.where.line() + 1, unknown.reason));
  };
  runner.run(runner.plan().shaders(), store, work);
  if (isJson)
    json.close();
  outcome.findings = collector.take();
  outcome.failures.merge(unmetMirrors(runner.plan(), outcome, style));
  return outcome;
}

/// No colon follows a severity, since MSBuild would take the line for a finding.
void printSummary(const Plan& plan, const CheckOutcome& outcome, const Style& style) {
  for (const std::string& failure : outcome.failures)
    printError(failure);
  if (!plan.unlisted().empty())
    printNote(format("Skipped {0} that the project file neither lists nor excludes, such as {1}.",
                     counted(plan.unlisted().size(), "shader"),
                     style.path(plan.unlisted().front())));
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
}

} // namespace

int runCheck(const Inputs& inputs, const CheckOptions& options) {
  Plan plan(inputs);
  plan.requireReadableLocks();
  plan.keepShard(options.shard);
  UnitRunner runner(plan, inputs.threads);
  if (options.unsafeFixes && !options.fix)
    printError("--unsafe-fixes changes nothing without --fix");
  const bool isWritten =
      !options.fix || fixShaders(runner, options.unsafeFixes ? Safety::Unsafe : Safety::Safe);

  SourceStore fixedFiles;
  SourceStore& store = options.fix ? fixedFiles : plan.store();
  const Style style = terminalStyle();
  CheckOutcome outcome = checkUnits(runner, store, options.format == CheckFormat::Json, style);
  if (options.format == CheckFormat::Sarif) {
    attachFixes(outcome.findings, runner, store);
    SarifRun run{.failures = plan.errors()};
    llvm::append_range(run.failures, outcome.failures);
    if (options.shard.count > 1)
      run.category = format("hlsl-layout/shard-{0}/", options.shard.index);
    writeSarif(llvm::outs(), outcome.findings, run, repositoryStyle());
  } else if (options.format != CheckFormat::Json) {
    const bool isGitHub = options.format == CheckFormat::GitHub;
    const auto render = isGitHub                              ? findingAsGitHubCommand
                        : options.format == CheckFormat::Msvc ? findingAsMsvcLine
                                                              : findingAsText;
    const Style place = isGitHub ? repositoryStyle() : style;
    for (const ReportedFinding& finding : outcome.findings)
      llvm::outs() << render(finding, place);
  }
  printSummary(plan, outcome, style);

  if (!isWritten || !plan.errors().empty())
    return usageStatus;
  const bool hasFailing = llvm::any_of(outcome.findings, [&](const ReportedFinding& reported) {
    return reported.finding.severity >= options.failOn;
  });
  return hasFailing || outcome.unansweredUnits > 0 || !outcome.failures.empty() ? 1 : 0;
}

} // namespace hlsl_layout
