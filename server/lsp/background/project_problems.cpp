#include "server/lsp/background/project_problems.h"

#include "analysis/builds/build_files.h"
#include "analysis/files/paths.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout::lsp {

std::vector<PlacedDiagnostic> listingDiagnostics(const ShaderListing& listing, SourceStore& store,
                                                 const Documents& documents) {
  std::vector<PlacedDiagnostic> diagnostics;
  diagnostics.reserve(listing.problems.size());
  for (const FileError& problem : listing.problems)
    diagnostics.push_back(diagnosticOf(problem, store, documents));
  for (const FileError& idle : listing.idleArguments)
    diagnostics.push_back(diagnosticOf(idle, store, documents, Severity::Warning));
  std::map<std::string, std::set<std::string>> unlisted;
  for (const std::string& shader : listing.unlisted)
    if (const auto project = findAbove(store, folderOf(shader), projectFileName))
      unlisted[*project].insert(shader);
  for (const auto& [project, shaders] : unlisted)
    diagnostics.push_back(diagnosticOf(
        FileError(
            {project},
            format("the check skips {0} that this file neither lists nor excludes, such as {1}",
                   counted(shaders.size(), "shader"),
                   relativePath(*shaders.begin(), folderOf(project)))),
        store, documents, Severity::Info));
  return diagnostics;
}

std::vector<PlacedDiagnostic>
unmetMirrorDiagnostics(const std::map<std::string, ShaderOutcome>& shaders,
                       const std::vector<std::string>& folders, SourceStore& store,
                       const Documents& documents) {
  std::map<std::string, ShaderOutcome> projects;
  for (const ShaderOutcome& shader : llvm::make_second_range(shaders)) {
    if (!shader.settings || shader.settings->mirrors.empty())
      continue;
    ShaderOutcome& project = projects.try_emplace(shader.settings->folder, shader).first->second;
    project.mirrored.insert(shader.mirrored.begin(), shader.mirrored.end());
    project.isConclusive &= shader.isConclusive;
  }
  std::vector<PlacedDiagnostic> diagnostics;
  for (const auto& [folder, project] : projects) {
    const auto holdsIt = [&](const std::string& open) { return isInside(folder, open); };
    if (!project.isConclusive || llvm::none_of(folders, holdsIt))
      continue;
    for (const MirrorSetting* mirror : unmetMirrors(*project.settings, project.mirrored))
      diagnostics.push_back(diagnosticOf(
          FileError(mirror->origin,
                    format("'mirrors' names '{0}', which no shader has", mirror->hlslName)),
          store, documents, Severity::Error, Rule::MirrorMismatch));
  }
  return diagnostics;
}

} // namespace hlsl_layout::lsp
