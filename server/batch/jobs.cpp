#include "server/batch/jobs.h"

#include "analysis/project/workspace.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

namespace hlsl_layout {

std::vector<Job> collectJobs(const Inputs& inputs, SourceStore& store) {
  const std::string folder = currentFolder();
  Workspace workspace(store, {}, {inputs.dxcArguments, folder});
  std::vector<Job> jobs;
  for (const std::string& path : inputs.paths) {
    const std::vector<std::string> shaders =
        llvm::sys::fs::is_directory(path) ? workspace.shadersUnder(canonicalPath(path)).shaders
                                          : std::vector{store.read(joinPath(folder, path))->path()};
    if (shaders.empty())
      throw InputError(format("'{0}' holds no shader", path));
    for (const std::string& shader : shaders)
      std::ranges::move(workspace.jobsFor(shader), std::back_inserter(jobs));
  }
  return jobs;
}

Style terminalStyle() {
  llvm::sys::Process::UseANSIEscapeCodes(true);
  return {.folder = currentFolder(),
          .hasColor = llvm::sys::Process::StandardOutHasColors() &&
                      !llvm::sys::Process::GetEnv("NO_COLOR")};
}

} // namespace hlsl_layout
