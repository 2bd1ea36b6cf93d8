#pragma once

#include "analysis/frontend/frontend.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <list>
#include <memory>
#include <mutex>

namespace hlsl_layout {

/// Lets the units of one version of one file share their preprocessing and parsing, where they
/// differ only in the entry point. Threads may share it.
class SharedShaders {
public:
  /// No other thread has the shader during `work`.
  void use(const std::string& path, const CompileOptions& options, SourceStore& store,
           llvm::function_ref<void(const Shader&)> work);

private:
  /// Null if there is none.
  std::unique_ptr<Shader> take(const CompileOptions& options);

  std::mutex mutex_;
  /// The latest first.
  std::list<std::unique_ptr<Shader>> idle_;
};

} // namespace hlsl_layout
