#pragma once

#include "analysis/project/workspace.h"
#include "server/lsp/features/diagnostics.h"

// What `check` says about a project file once it has seen all of the project.
namespace hlsl_layout::lsp {

/// What one shader adds to that.
struct ShaderOutcome {
  /// Null until it is checked.
  std::shared_ptr<const Settings> settings;
  std::set<std::string> mirrored;
  /// All its variants were read, and have all their answers.
  bool isConclusive = false;
  /// Its variants follow from the files that it includes.
  bool isUnitys = false;
};

/// The listing's problems, and for each project file the shaders that it passes over.
std::vector<PlacedDiagnostic> listingDiagnostics(const ShaderListing& listing, SourceStore& store,
                                                 const Documents& documents);

/// The entries of `mirrors` that no shader has, in the projects inside `folders`.
std::vector<PlacedDiagnostic>
unmetMirrorDiagnostics(const std::map<std::string, ShaderOutcome>& shaders,
                       const std::vector<std::string>& folders, SourceStore& store,
                       const Documents& documents);

} // namespace hlsl_layout::lsp
