#include "analysis/frontend/shader_cache.h"

#include <algorithm>

namespace hlsl_layout {

std::unique_ptr<Shader> ShaderCache::take(const std::string& path, const CompileOptions& options,
                                          SourceStore& store) {
  const std::shared_ptr<const SourceFile> file = store.read(path);
  std::unique_ptr<Shader> shader;
  {
    const std::scoped_lock lock(mutex_);
    const auto known = std::ranges::find_if(shaders_, [&](const auto& other) {
      return other->path() == file->path() && other->options() == options;
    });
    if (known != shaders_.end()) {
      shader = std::move(*known);
      shaders_.erase(known);
    }
  }
  if (shader && shader->update(file, store))
    return shader;
  shader.reset();
  return std::make_unique<Shader>(file, options, store);
}

void ShaderCache::putBack(std::unique_ptr<Shader> shader) {
  constexpr std::size_t capacity = 4;
  const std::scoped_lock lock(mutex_);
  shaders_.push_front(std::move(shader));
  if (shaders_.size() > capacity)
    shaders_.pop_back();
}

} // namespace hlsl_layout
