#pragma once

#include "analysis/frontend/frontend.h"

#include <list>
#include <mutex>

namespace hlsl_layout {

/// Keeps the shaders that are being edited, for their preambles. Threads may share it.
class ShaderCache {
public:
  /// The shader as `store` has it now, which is the caller's alone until it is put back.
  std::unique_ptr<Shader> take(const std::string& path, const CompileOptions& options,
                               SourceStore& store);
  void putBack(std::unique_ptr<Shader> shader);

private:
  std::mutex mutex_;
  /// The latest used first.
  std::list<std::unique_ptr<Shader>> shaders_;
};

} // namespace hlsl_layout
