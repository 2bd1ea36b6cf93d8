#pragma once

#include "analysis/model/compile_options.h"
#include "analysis/project/settings.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace hlsl_layout {

class LockFile;

/// What tells a job from the others of its file: defines, and such keys as "-E" and "-T".
/// All jobs of a file have the same keys in the same order.
using Variant = std::vector<std::pair<std::string, std::string>>;

/// One file with one set of arguments: a unit before it is read.
struct Job {
  /// Canonical.
  std::string file;
  /// Merged, as users would type them.
  std::vector<std::string> args;
  CompileOptions options;
  /// Empty for a file's only job.
  Variant variant;
  /// The same build for the other of D3D and Vulkan, where there is one.
  std::optional<CompileOptions> otherTarget;
  std::shared_ptr<const Settings> settings = std::make_shared<Settings>();
  /// The name that the project file gives the target, if any.
  std::string target;
  /// Null if there is none.
  std::shared_ptr<const LockFile> lock;
};

} // namespace hlsl_layout
