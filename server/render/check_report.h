#pragma once

#include "analysis/engine/finding_merger.h"
#include "analysis/project/job.h"
#include "server/render/style.h"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace hlsl_layout {

/// A finding as `check` prints it: once, for all variants and shaders that share it.
struct ReportedFinding {
  Finding finding;
  /// With the variants that have it.
  std::string message;
  std::shared_ptr<const FileSet> files;
  /// The unit that `finding` is from; `variant` is into the shader's jobs. Empty if no unit has it.
  std::string shader;
  std::uint32_t variant = 0;
  /// All that reach it.
  std::vector<std::string> shaders;
  std::vector<Fix> fixes;
};

/// "blur.hlsl (TILE=64)".
std::string unitName(const Job& job, const Style& style);
/// For formats without notes. A warning or error in an included file names the shaders it hits.
std::string standaloneMessage(const ReportedFinding& reported, const Style& style);

// Each gives whole lines.
std::string findingAsText(const ReportedFinding& reported, const Style& style);
std::string findingAsMsvcLine(const ReportedFinding& reported, const Style& style);

} // namespace hlsl_layout
