#include "server/batch/dependents.h"

#include "analysis/files/file_kinds.h"
#include "analysis/files/paths.h"
#include "analysis/input/dxc_arguments.h"
#include "analysis/text/raw_lexer.h"
#include "server/batch/terminal.h"
#include "server/batch/unit_runner.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

bool isHostCode(const std::string& path) {
  return isOfKind(path, kinds::hostProgram);
}

bool hasIncludeGuard(const SourceFile& file) {
  cpp::RawLexer lexer(file);
  std::array<llvm::StringRef, 6> start;
  for (llvm::StringRef& word : start)
    word = lexer.take().text;
  return (start[1] == "pragma" && start[2] == "once") ||
         (start[1] == "ifndef" && start[4] == "define" && start[2] == start[5] &&
          file.line(file.lineOf(static_cast<std::uint32_t>(start[5].data() - file.text().data())))
              .ends_with(std::string_view(start[5])));
}

/// The shaders that depend on each of the files that were named.
using Dependents = std::map<std::string, std::set<std::string>>;

/// A change may have ended the very pair by which the shader depended on the file.
void addByBaseline(const Job& job, Plan& plan, std::set<const BaselineFile*>& seen,
                   Dependents& dependents) {
  const auto baseline = plan.baselines() ? plan.baselines()->of(job, plan.store()) : nullptr;
  if (!baseline || !seen.insert(baseline.get()).second)
    return;
  for (const auto& [pair, shader] : baseline->contents.pairs)
    if (const std::string file = joinPath(baseline->folder(), pair.partnerFile);
        plan.dependencies().contains(file))
      dependents[file].insert(joinPath(baseline->folder(), shader));
}

} // namespace

bool mayBeDependency(const SourceFile& file) {
  if (!argumentsInFirstLine(file).empty())
    return false;
  if (isHostCode(file.path()) || isShaderHeaderPath(file.path()))
    return true;
  // Some engines name their headers like shaders.
  return isShaderPath(file.path()) && hasIncludeGuard(file);
}

void narrowToDependents(UnitRunner& runner) {
  Plan& plan = runner.plan();
  const std::set<std::string>& wanted = plan.dependencies();
  if (wanted.empty())
    return;
  Dependents dependents;
  std::set<const BaselineFile*> baselines;
  UnitWork work{.cppParsing =
                    llvm::any_of(wanted, isHostCode) ? HostParsing::All : HostParsing::Deferred};
  work.digest = [&](const Analysis& analysis, const Context&, UnitResult& result) {
    for (const std::string& path : wanted)
      if (llvm::is_contained(analysis.hostPaths, path) ||
          llvm::any_of(*result.files, [&](const auto& file) { return file->path() == path; }))
        result.dependencies.push_back(path);
  };
  work.consume = [&](std::span<const Job> jobs, std::size_t index, const UnitResult& result) {
    for (const std::string& path : result.dependencies)
      dependents[path].insert(jobs[index].file);
    if (index == 0)
      addByBaseline(jobs.front(), plan, baselines, dependents);
  };
  runner.run(work);

  std::set<std::string> all;
  std::vector<std::string> alone;
  for (const std::string& path : wanted) {
    std::set<std::string>& shaders = dependents[path];
    if (!isHostCode(path) && (shaders.empty() || shaders == std::set{path}))
      alone.push_back(path);
    else if (shaders.empty())
      printNote(format("No shader depends on {0}.", terminalStyle().path(path)));
    all.merge(shaders);
  }
  plan.keepDependents(all);
  for (const std::string& path : alone)
    plan.addAsShader(path);
}

} // namespace hlsl_layout
