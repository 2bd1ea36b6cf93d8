#include "analysis/host/index/host_index.h"
#include "analysis/host/model/host_facts.h"

#include <cstdlib>

using namespace hlsl_layout;

namespace {

void expectInside(const SourceRange& range) {
  if (range && (range.begin > range.end || range.end > range.file->text().size()))
    std::abort();
}

} // namespace

/// Any text is indexed, and its calls are followed, and each of its structs gets an answer or a
/// reason.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string root = "/hlsl-layout-fuzz";
  const auto source = std::make_shared<const SourceFile>(
      root + "/a.cpp", std::string(reinterpret_cast<const char*>(data), size));
  SourceStore store({{source->path(), source}});

  const HostSettings settings;
  HostIndexes indexes;
  indexes.noteChange(source->path(), source);
  const auto index = indexes.indexOf(root, store);
  const HostFile& file = *index->files().front();
  for (const HostStruct& host : llvm::ArrayRef(file.structs).take_front(4)) {
    expectInside(host.extent);
    index->usesOf(host);
    const auto layout = index->layoutOf(host, settings, store);
    if (!layout->declaration.type == !layout->declaration.unknown)
      std::abort();
    index->layoutOf(HostTarget{.file = file.path(), .type = host.spelling, .isInFileItself = true},
                    settings, store);
  }
  const auto facts = index->factsOf(&file, settings, store);
  for (const HostSize& told : facts->sizes)
    expectInside(told.where);
  for (const HostBind& bind : facts->binds)
    expectInside(bind.where);
  for (const HostVertexLayout& layout : facts->vertexLayouts)
    expectInside(layout.where);
  return 0;
}
