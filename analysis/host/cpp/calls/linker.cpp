#include "analysis/host/cpp/calls/linker.h"

#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace hlsl_layout::calls {

std::string keyFor(const SourceRange& where) {
  return format("{0}:{1} ", static_cast<const void*>(where.file), where.begin);
}

std::string keyFor(const HostNumber& number) {
  std::string key = format("({0} {1} {2} {3} {4} {5}", static_cast<int>(number.form),
                           number.constant, static_cast<const void*>(number.type.host),
                           number.type.spelling, number.member, static_cast<int>(number.operation));
  if (number.form == HostNumber::Form::Written)
    key += keyFor(number.where);
  for (const HostNumber& operand : number.operands)
    key += keyFor(operand);
  return key + ")";
}

std::string keyFor(const HostSize& size) {
  return keyFor(size.inHelper ? size.inHelper : size.where) + keyFor(size.size) + keyFor(size.slot);
}

void addSizedStructs(const HostNumber& number, std::vector<const HostStruct*>& structs) {
  if (number.form == HostNumber::Form::SizeOf && number.type.host &&
      !llvm::is_contained(structs, number.type.host))
    structs.push_back(number.type.host);
  for (const HostNumber& operand : number.operands)
    addSizedStructs(operand, structs);
}

Stages stagesOfCall(llvm::StringRef name) {
  if (name.starts_with("SetGraphics"))
    return {~Stages::only(Stage::Compute).bits};
  return Stages::only(llvm::StringSwitch<Stage>(name)
                          .StartsWith("VS", Stage::Vertex)
                          .StartsWith("PS", Stage::Pixel)
                          .StartsWith("GS", Stage::Geometry)
                          .StartsWith("HS", Stage::Hull)
                          .StartsWith("DS", Stage::Domain)
                          .Default(Stage::Compute));
}

void Linker::forEach(Event::Kind kind, llvm::function_ref<void(const Event&)> visit) const {
  for (const Trace* trace : traces_)
    for (const Event& event : trace->events)
      if (event.kind == kind && event.value)
        visit(event);
}

std::vector<Value> Linker::objectsOf(const Value& value) {
  std::vector<Value> objects = stores_.alternativesOf(value);
  const auto isAlike = [&](const Value& one) {
    return is(one, Sort::Object) && one->api->kind == objects.front()->api->kind;
  };
  return llvm::all_of(objects, isAlike) ? objects : std::vector<Value>();
}

HostFacts Linker::link() && {
  // Whoever uses one of these tells what it is for.
  for (const Trace* trace : traces_)
    for (const auto& [key, stores] : trace->stores) {
      const auto isWorthIt = [](const auto& self, const Value& value) -> bool {
        if (is(value, Sort::Object))
          return value->api->kind <= ApiKind::MakePipeline;
        return (is(value, Sort::Record) || is(value, Sort::Choice)) &&
               llvm::any_of(value->parts, [&](const Part& part) { return self(self, part.value); });
      };
      if (llvm::any_of(stores,
                       [&](const Store& store) { return isWorthIt(isWorthIt, store.value); }))
        stores_.want(key);
    }
  forEach(Event::Kind::Descriptor, [&](const Event& event) {
    if (event.other && event.value->api && isRootPart(event.value->api->kind))
      held_[event.other->text].push_back(event.value);
  });
  findContents();

  forEach(Event::Kind::Call, [&](const Event& event) {
    const Reading call = Reading::of(event.value);
    const ApiKind kind = call.api->kind;
    if (kind == ApiKind::MakeBuffer)
      addDescriptor(call["description"], event.value->site, event.value);
    if (kind == ApiKind::PushConstants || kind == ApiKind::BindRoot)
      addDescriptor(call, event.value->site, nullptr);
    if (kind == ApiKind::MakePipeline || kind == ApiKind::MakeVulkanPipeline) {
      const Reading description = call["description"];
      for (const Reading& one :
           stores_.elementsOf(description, {isList(description.value) ? nullptr : integer(1)})
               .value_or(std::vector<Reading>()))
        addPipeline(one);
    }
    if (kind == ApiKind::MakeInputLayout)
      addLayoutOf(event.value);
    if (kind == ApiKind::BindVertices && !hangsOnParameter(call["stride"].value))
      facts_.vertexStreams.push_back(streamOf(call));
    if (kind == ApiKind::SetShader)
      llvm::append_range(facts_.shaders,
                         stores_.shadersOf(call["shaders"].value, stagesOfCall(event.value->text)));
  });
  forEach(Event::Kind::Pipeline, [&](const Event& event) {
    if (event.other)
      addPipeline(stores_.shadersOf(event.value, {}), heldSignature(event.other->text));
  });
  forEach(Event::Kind::Descriptor, [&](const Event& event) {
    if (!event.value->isList)
      addDescriptor(Reading::of(event.value), event.site, nullptr);
  });
  forEach(Event::Kind::Draw, [&](const Event& event) {
    if (event.other)
      addVertexDraw(event.value);
  });
  // A table that no call is seen to take is a layout all the same.
  forEach(Event::Kind::Descriptor, [&](const Event& event) {
    if (!event.value->isList)
      return;
    const std::size_t known = facts_.vertexLayouts.size();
    if (addLayout({event.value}, {}) == known &&
        llvm::is_contained(llvm::map_range(llvm::drop_end(facts_.vertexLayouts),
                                           std::mem_fn(&HostVertexLayout::where)),
                           facts_.vertexLayouts.back().where)) {
      facts_.vertexLayouts.pop_back();
      std::erase_if(layouts_, [&](const auto& one) { return one.second == known; });
    }
  });
  forEach(Event::Kind::Stride, [&](const Event& event) {
    addSizedStructs(stores_.numberOf({event.value}), facts_.strideStructs);
  });
  addBinds();
  for (HostSize& size : facts_.sizes)
    size.isClaimed = claimed_.contains(keyFor(size));
  return std::move(facts_);
}

} // namespace hlsl_layout::calls
