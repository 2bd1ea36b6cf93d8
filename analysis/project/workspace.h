#pragma once

#include "analysis/files/source_store.h"
#include "analysis/project/job.h"

#include <string>
#include <vector>

namespace hlsl_layout {

/// Arguments with the folder that their relative paths count from.
struct Arguments {
  std::vector<std::string> words;
  std::string folder;
};

/// Knows how each shader is compiled. It reads each project file once, so it lives no longer than
/// its store. For one thread at a time. Everything here throws `InputError`.
class Workspace {
public:
  /// `defaults` lose to the project file; `overrides` win over the first-line comment too.
  Workspace(SourceStore& store, Arguments defaults, Arguments overrides)
      : store_(store), defaults_(std::move(defaults)), overrides_(std::move(overrides)) {}

  /// At least one, for any file. `path` is canonical.
  std::vector<Job> jobsFor(const std::string& path);
  /// The shaders that a file or folder stands for: canonical, sorted, and maybe none.
  std::vector<std::string> shadersAt(const std::string& path);

private:
  SourceStore& store_;
  Arguments defaults_;
  Arguments overrides_;
};

} // namespace hlsl_layout
