#include "analysis/files/file_io.h"
#include "analysis/files/paths.h"
#include "server/batch/baseline_tally.h"
#include "server/batch/terminal.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

/// A new one stands as high as the user and the project reach, so that one file serves all.
std::string baselineFolderFor(const Job& job, Baselines& baselines, SourceStore& store) {
  if (const auto existing = baselines.of(job, store)) {
    if (existing->error)
      throw FileError(*existing->error);
    return existing->folder();
  }
  const std::string current = currentFolder();
  const std::string home = job.projectFolder().empty() ? folderOf(job.file) : job.projectFolder();
  return isInside(home, current) ? current : home;
}

void writeBaseline(const std::string& path, const BaselineTally& tally) {
  Baseline written;
  const bool hasChanged = updateSourceFile(path, [&](const SourceFile& old) {
    written = tally.updated(old.text().empty() ? Baseline() : parseBaseline(old));
    return printBaseline(written, old.newline());
  });
  const auto answered = llvm::count(llvm::make_second_range(written.shaders), true);
  printNote(format(
      "{0} {1} {2}, {3} and {4}.", terminalStyle().path(path),
      hasChanged ? "now has" : "was up to date, with", counted(written.findings.size(), "finding"),
      counted(written.pairs.size(), "compared pair"), counted(answered, "answered shader")));
  if (const std::size_t others = written.shaders.size() - answered; others > 0)
    printNote(format("It excuses {0} that cannot be answered.", counted(others, "listed shader")));
}

} // namespace

int runBaseline(Inputs inputs) {
  inputs.heedsBaselines = false;
  Plan plan(inputs);
  plan.requireReadableLocks();
  // What could not be read would lose its entries.
  if (!plan.errors().empty())
    throw InputError("no baseline is written until that is mended");
  Baselines baselines;
  std::map<std::string, BaselineTally> tallies;
  UnitWork work{.runsGroups = true};
  work.digest = [](const Analysis& analysis, const Context& context, UnitResult& result) {
    if (comparesMirrors(*context.job.settings))
      result.pairs = pairRowsOf(analysis, context.job);
  };
  work.consume = [&](std::span<const Job> jobs, std::size_t index, const UnitResult& result) {
    const std::string folder = baselineFolderFor(jobs[index], baselines, plan.store());
    tallies.try_emplace(folder, plan, folder, false).first->second.add(jobs[index], result);
  };
  UnitRunner(plan, inputs.threads).run(work);
  for (const auto& [folder, tally] : tallies)
    writeBaseline(joinPath(folder, baselineFileName), tally);
  return 0;
}

} // namespace hlsl_layout
