#pragma once

#include "server/lsp/features/diagnostics.h"
#include "server/lsp/review/reviewer.h"

#include <atomic>

namespace hlsl_layout::lsp {

/// What is kept of the review of a shader that nobody is looking at.
struct CheckedShader {
  /// Unset if it was read as a part of another shader.
  std::optional<Footprint> footprint;
  /// Unset until all variants are read, and for what may turn out to be another shader's header.
  std::optional<std::vector<PlacedDiagnostic>> diagnostics;
  /// Where an include that is missing would appear, among other folders.
  std::vector<std::string> searchedFolders;
  /// These are as in `Review`. `settings` is null if it has no jobs.
  std::set<std::string> dependencies;
  std::shared_ptr<const Settings> settings;
  std::set<std::string> mirrored;
  bool hasUnknownAnswer = false;
  std::string awaitedIndex;
  bool isUnitys = false;
};

/// For a worker. It fills in `order.document`, and never throws. After `isOvertaken` is set, the
/// result means nothing.
CheckedShader checkShader(const std::string& path, ReviewOrder order, Analyzer& analyzer,
                          const Documents& documents, const std::atomic<bool>& isOvertaken);

} // namespace hlsl_layout::lsp
