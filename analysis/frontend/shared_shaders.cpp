#include "analysis/frontend/shared_shaders.h"

namespace hlsl_layout {

std::unique_ptr<Shader> SharedShaders::take(const CompileOptions& options) {
  const std::scoped_lock lock(mutex_);
  for (auto known = idle_.begin(); known != idle_.end(); ++known) {
    (*known)->aimAt(options.entryPoint);
    if ((*known)->options() == options) {
      std::unique_ptr<Shader> shader = std::move(*known);
      idle_.erase(known);
      return shader;
    }
  }
  return nullptr;
}

void SharedShaders::use(const std::string& path, const CompileOptions& options, SourceStore& store,
                        llvm::function_ref<void(const Shader&)> work) {
  // Enough for the variants that each of a file's kernels has in turn.
  constexpr std::size_t mostIdleShaders = 8;
  if (!options.entryPoint)
    return work(Shader(store.read(path), options, store));
  std::unique_ptr<Shader> shader = take(options);
  if (!shader)
    shader = std::make_unique<Shader>(store.read(path), options, store);
  shader->aimAt(options.entryPoint);
  work(*shader);
  const std::scoped_lock lock(mutex_);
  idle_.push_front(std::move(shader));
  if (idle_.size() > mostIdleShaders)
    idle_.pop_back();
}

} // namespace hlsl_layout
