#include "analysis/host/cpp/cpp_layouts.h"
#include "analysis/model/text.h"

namespace hlsl_layout {

std::shared_ptr<const CppContext>
CppLayouts::contextOf(const std::string& file, const HostSettings& settings, SourceStore& store) {
  std::shared_ptr<const CppContext> context;
  try {
    const std::scoped_lock lock(memory_->translating);
    context =
        contexts_.contextOf(store.read(file)->path(), settings.cpp.includeFirst, settings, store);
  } catch (const InputError&) {
    return nullptr;
  }
  const std::scoped_lock lock(mutex_);
  for (const auto& [source, read] : context->translation.files)
    filesRead_.insert(read.source);
  return context->translation.failure ? nullptr : context;
}

} // namespace hlsl_layout
