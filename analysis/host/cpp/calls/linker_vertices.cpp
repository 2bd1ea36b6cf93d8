#include "analysis/host/cpp/calls/linker.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout::calls {
namespace {

std::string keyForStream(const HostVertexStream& stream) {
  return keyFor(stream.index) + keyFor(stream.stride) +
         (stream.contents ? keyFor(stream.contents->where) : "");
}

} // namespace

HostVertexStream Linker::streamOf(const Reading& whole) {
  const Structs contents = contentsOf(whole["buffer"].value);
  return {stores_.numberOf(whole["slot"]), stores_.numberOf(whole["stride"]),
          contents.size() == 1 ? contents.front() : nullptr};
}

std::optional<std::size_t> Linker::addLayout(const Reading& elements, const Reading& count,
                                             llvm::ArrayRef<HostVertexStream> streams) {
  const auto all = stores_.elementsOf(elements, count);
  if (!all || all->empty())
    return std::nullopt;
  HostVertexLayout layout{.streams = streams.vec()};
  std::string key;
  for (const Reading& one : *all) {
    const Reading element =
        is(one.value, Sort::Stored) ? Reading::of(stores_.soleOf(one.value)) : one;
    const Value semantic = element["semantic"].value;
    const Value format = element["format"].value;
    layout.isVulkan = element.api && element.api->kind == ApiKind::VertexAttribute;
    if (!is(element.value, Sort::Record) || !is(format, Sort::Symbol) || !format->where ||
        (!layout.isVulkan && !is(semantic, Sort::Text)))
      return std::nullopt;
    // A table that is filled in field by field starts out cleared.
    const auto numberOrZero = [&](const Reading& field) {
      return is(field.value, Sort::Stored) && stores_.within(field.value).empty()
                 ? HostNumber()
                 : stores_.numberOf(field);
    };
    const Reading offset = element["offset"];
    const bool follows = !layout.isVulkan &&
                         (integerIn(offset.value) == UINT32_MAX || integerIn(offset.value) == -1);
    const HostVertexElement& added = layout.elements.emplace_back(HostVertexElement{
        layout.isVulkan ? "" : llvm::StringRef(semantic->text).upper(),
        numberOrZero(element["index"]), format->words.front(), numberOrZero(element["stream"]),
        follows ? std::nullopt : std::optional(stores_.numberOf(offset)), format->where});
    key += llvm::join_items(" ", keyFor(added.where), added.semantic, keyFor(added.index),
                            keyFor(added.stream), added.offset ? keyFor(*added.offset) : "");
  }
  for (const HostVertexStream& stream : streams)
    key += keyForStream(stream);
  layout.where = layout.elements.front().where;
  layout.owner = isList(elements.value) ? stores_.structOf(elements.value->type) : nullptr;
  const auto [same, isNew] = layouts_.try_emplace(key, facts_.vertexLayouts.size());
  if (isNew)
    facts_.vertexLayouts.push_back(std::move(layout));
  return same->second;
}

std::optional<std::size_t> Linker::addLayoutOfPipeline(const Reading& description) {
  std::vector<HostVertexStream> streams;
  if (description["streams"].isSet)
    for (const Reading& stream :
         stores_.elementsOf(description["streams"], description["streamCount"])
             .value_or(std::vector<Reading>()))
      streams.push_back(streamOf(stream));
  return addLayout(description["elements"], description["count"], streams);
}

std::optional<std::size_t> Linker::addLayoutOf(const Value& call) {
  const Reading reading = Reading::of(call);
  if (reading.api->kind != ApiKind::MakeInputLayout)
    return addLayoutOfPipeline(reading["description"]);
  const std::optional<std::size_t> layout = addLayout(reading["elements"], reading["count"]);
  if (layout)
    for (HostShader& shader :
         stores_.shadersOf(reading["shaders"].value, Stages::only(Stage::Vertex))) {
      std::vector<HostShader>& shaders = facts_.vertexLayouts[*layout].shaders;
      if (llvm::none_of(shaders, [&](const HostShader& known) {
            return known.where == shader.where && known.words == shader.words;
          }))
        shaders.push_back(std::move(shader));
    }
  return layout;
}

void Linker::addVertexDraw(const Value& state) {
  const auto isCall = [](const Part& part, ApiKind kind) {
    return is(part.value, Sort::Object) && part.value->api->kind == kind;
  };
  std::set<std::optional<std::size_t>> layouts;
  for (const Part& part : state->parts)
    if (isCall(part, ApiKind::SetPipeline))
      for (const Value& call : objectsOf(Reading::of(part.value)["pipeline"].value))
        layouts.insert(addLayoutOf(call));
  if (layouts.size() != 1 || !*layouts.begin())
    return;
  for (const Part& part : state->parts) {
    if (!isCall(part, ApiKind::BindVertices))
      continue;
    HostVertexStream stream = streamOf(Reading::of(part.value));
    std::vector<HostVertexStream>& streams = facts_.vertexLayouts[**layouts.begin()].streams;
    if (!hangsOnParameter(Reading::of(part.value)["stride"].value) &&
        llvm::none_of(streams, [&](const HostVertexStream& known) {
          return keyForStream(known) == keyForStream(stream);
        }))
      streams.push_back(std::move(stream));
  }
}

} // namespace hlsl_layout::calls
