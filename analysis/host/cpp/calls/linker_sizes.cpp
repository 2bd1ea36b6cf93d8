#include "analysis/host/cpp/calls/linker.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <array>

namespace hlsl_layout::calls {
namespace {

struct StageWords {
  Stage stage;
  /// What an enumerator for it ends in.
  llvm::StringRef words;
};

constexpr auto stageWords = std::to_array<StageWords>({
    {Stage::Vertex, "VERTEX"},
    {Stage::Pixel, "FRAGMENT PIXEL"},
    {Stage::Geometry, "GEOMETRY"},
    {Stage::Hull, "TESSELLATIONCONTROL HULL"},
    {Stage::Domain, "TESSELLATIONEVALUATION DOMAIN"},
    {Stage::Mesh, "MESH"},
    {Stage::Amplification, "TASK AMPLIFICATION"},
    {Stage::Compute, "COMPUTE"},
    {Stage::RayGeneration, "RAYGEN"},
    {Stage::AnyHit, "ANYHIT"},
    {Stage::ClosestHit, "CLOSESTHIT"},
    {Stage::Miss, "MISS"},
    {Stage::Intersection, "INTERSECTION"},
    {Stage::Callable, "CALLABLE"},
});

bool has(const std::optional<std::string>& flags, llvm::StringRef word) {
  return flags && llvm::StringRef(*flags).contains(word);
}

HostNumber constantOf(std::int64_t number, SourceRange where) {
  return {.constant = number, .where = where};
}

/// A word of the type that a struct has for an argument of an indirect command.
std::string typeWordOf(llvm::StringRef argument) {
  argument = argument.trim().split("TYPE").second;
  if (argument == "CONSTANT")
    return "";
  if (argument.starts_with("DRAW") || argument.starts_with("DISPATCH"))
    return argument.str() + "ARGUMENTS";
  return argument.starts_with("INDEX") || argument.starts_with("VERTEX") ? argument.str()
                                                                         : "ADDRESS";
}

} // namespace

Stages Linker::stagesOf(const Reading& whole) {
  Stages stages{0};
  for (const Reading& field : whole.all("stages")) {
    const std::optional<std::string> flags = stores_.flagsOf(field);
    if (!flags || has(flags, "YALL") || has(flags, "EALL") || has(flags, "SALL"))
      return {};
    for (const StageWords& one : stageWords)
      if (llvm::any_of(llvm::split(one.words, ' '),
                       [&](llvm::StringRef word) { return has(flags, word); }))
        stages.bits |= Stages::only(one.stage).bits;
  }
  return stages.bits == 0 ? Stages() : stages;
}

HostSize Linker::sizeOf(HostSizeKind kind, const Reading& whole, const Reading& size) {
  const Site site = size.site.at || !whole.value ? size.site : whole.value->site;
  const bool isNamedByRow = !whole.api->isShape || kind == HostSizeKind::PushRange;
  HostSize result{.kind = kind,
                  .name = is(whole.value, Sort::Object) ? whole.value->text
                          : isNamedByRow && whole.api->kind != ApiKind::RayConfig
                              ? whole.api->name.str()
                              : size.name.str(),
                  .where = site.call ? site.call : site.at,
                  .inHelper = site.call ? site.at : SourceRange(),
                  .size = stores_.numberOf(size),
                  .offset = stores_.numberOf(whole["offset"]),
                  .slot = stores_.numberOf(whole["slot"]),
                  .space = stores_.numberOf(whole["space"]),
                  .stages = stagesOf(whole)};
  addSizedStructs(result.size, result.subjects);
  return result;
}

void Linker::addSize(HostSize size, const Reading& number, const Site& handedOver) {
  if (!size.where || hangsOnParameter(number.value))
    return;
  size.statement = handedOver.statement;
  std::string key = keyFor(size.inHelper ? size.inHelper : size.where) + size.name +
                    keyFor(size.size) + keyFor(size.size.where) + keyFor(size.offset) +
                    keyFor(size.slot) + keyFor(size.slot.where) +
                    std::to_string(static_cast<int>(size.kind));
  // Its buffer says better than its `sizeof` what it is for.
  if (size.kind == HostSizeKind::ConstantBuffer && handedOver.at)
    madeSizes_.insert(key);
  else if (madeSizes_.contains(key))
    return;
  for (const HostStruct* host : size.subjects)
    key += keyFor(host->where);
  if (size.kind == HostSizeKind::Stride)
    key += keyFor(size.statement);
  const auto [same, isNew] = sizes_.try_emplace(key, facts_.sizes.size(), number.site.depth);
  auto& [index, depth] = same->second;
  if (isNew)
    facts_.sizes.push_back(std::move(size));
  else if (number.site.depth < depth)
    std::tie(facts_.sizes[index], depth) = std::pair(std::move(size), number.site.depth);
}

/// `buffer` is what is made of it, if that is known.
void Linker::addDescriptor(const Reading& descriptor, const Site& site, const Value& buffer) {
  if (!descriptor.api || !descriptor.value)
    return;
  const auto add = [&](HostSizeKind kind, llvm::StringRef role, Structs subjects = {}) {
    const Reading number = descriptor[role];
    HostSize size = sizeOf(kind, descriptor, number);
    if (!subjects.empty())
      size.subjects = std::move(subjects);
    if (number.isSet)
      addSize(std::move(size), number, site);
  };
  const auto dataOf = [&] {
    const Value data = descriptor["data"].value;
    const HostStruct* host = is(data, Sort::Data) ? stores_.structOf(data->type) : nullptr;
    return host ? Structs{host} : Structs();
  };
  switch (const ApiKind kind = descriptor.api->kind) {
  case ApiKind::BufferDescription:
    if (has(stores_.flagsOf(descriptor["flags"]), "BINDCONSTANTBUFFER"))
      add(HostSizeKind::ConstantBuffer, "size", buffer ? contentsOf(buffer) : Structs());
    [[fallthrough]];
  case ApiKind::StridedView:
    if (!isZero(descriptor["stride"].value) &&
        !has(stores_.flagsOf(descriptor["flags"]), "BINDCONSTANTBUFFER"))
      add(HostSizeKind::Stride, "stride");
    break;
  case ApiKind::ConstantView:
    add(HostSizeKind::ConstantView, "size");
    // A table may put it anywhere.
    if (Structs contents = contentsOf(descriptor["buffer"].value); !contents.empty())
      facts_.binds.push_back(
          {descriptor["buffer"].site.at, std::move(contents), {HostNumber::Form::Unknown}});
    break;
  case ApiKind::VertexView:
    if (!hangsOnParameter(descriptor["stride"].value))
      facts_.vertexStreams.push_back(streamOf(descriptor));
    break;
  case ApiKind::RayConfig:
    add(HostSizeKind::RayPayload, "size");
    add(HostSizeKind::RayAttributes, "attributes");
    break;
  case ApiKind::CommandSignature:
    if (const auto arguments = stores_.elementsOf(descriptor["arguments"], descriptor["count"])) {
      HostSize size = sizeOf(HostSizeKind::CommandStride, descriptor, descriptor["stride"]);
      for (const Reading& argument : *arguments)
        size.arguments.push_back(typeWordOf(stores_.flagsOf(argument["type"]).value_or("")));
      addSize(std::move(size), descriptor["stride"], site);
    }
    break;
  case ApiKind::PushRange: add(HostSizeKind::PushRange, "size"); break;
  case ApiKind::PushConstants: add(HostSizeKind::PushWrite, "size", dataOf()); break;
  case ApiKind::BindRoot:
    if (descriptor["size"].isSet)
      add(HostSizeKind::RootWrite, "size", dataOf());
    else if (const Reading offset = descriptor["offset"]; offset.isSet)
      addSize(sizeOf(HostSizeKind::RootWrite, descriptor, {integer(1), nullptr, "", offset.site}),
              offset, site);
    break;
  case ApiKind::Pipeline: addPipeline(descriptor); break;
  default:
    if (std::vector<HostSize> sizes;
        isRootPart(kind) && !hangsOnParameter(descriptor["slot"].value)) {
      readRootPart(descriptor, sizes);
      for (HostSize& size : sizes)
        addSize(std::move(size), descriptor["size"].isSet ? descriptor["size"] : descriptor["slot"],
                site);
    }
  }
}

/// Returns whether it is known what kind of parameter it is, and what its table has.
bool Linker::readRootPart(const Reading& part, std::vector<HostSize>& sizes, bool isInTable) {
  if (!is(part.value, Sort::Record) || !part.api)
    return false;
  ApiKind kind = part.api->kind;
  const std::optional<std::string> type = stores_.flagsOf(part["type"]);
  if (!type || (isInTable && kind != ApiKind::DescriptorRange))
    return false;
  if (kind == ApiKind::RootParameter)
    kind = has(type, "CONSTANTS") || (type->empty() && part["size"].isSet) ? ApiKind::RootConstants
           : has(type, "CBV")                                              ? ApiKind::RootBuffer
           : type->empty() || has(type, "TABLE")                           ? ApiKind::RootTable
                                                                           : ApiKind::RootOther;
  if (kind == ApiKind::RootConstants)
    sizes.push_back(sizeOf(HostSizeKind::RootConstants, part, part["size"]));
  if (kind == ApiKind::DescriptorRange && has(type, "CBV"))
    sizes.push_back(sizeOf(HostSizeKind::BufferSlots, part, part["size"]));
  if (kind == ApiKind::RootBuffer) {
    HostSize& size = sizes.emplace_back(sizeOf(HostSizeKind::BufferSlots, part, part["slot"]));
    size.size = constantOf(1, size.where);
    // A parameter that is used again keeps what it had as constants.
    if (const Part* own = part.value->part("Descriptor")) {
      const Reading descriptor{own->value, part.api->field("Descriptor")->type};
      size.slot = stores_.numberOf(descriptor["slot"]);
      size.space = stores_.numberOf(descriptor["space"]);
    }
  }
  if (kind != ApiKind::RootTable)
    return true;
  const auto ranges = stores_.elementsOf(part["ranges"], part["count"]);
  const std::size_t first = sizes.size();
  const bool isKnown =
      ranges && !ranges->empty() &&
      llvm::all_of(*ranges, [&](const Reading& range) { return readRootPart(range, sizes, true); });
  for (HostSize& size : llvm::drop_begin(sizes, first))
    size.stages = stagesOf(part);
  return isKnown;
}

/// An object of the program's own, into which its methods have put root parameters.
std::optional<Linker::Signature> Linker::heldSignature(const std::string& holder) {
  stores_.want(holder);
  const auto held = held_.find(holder);
  if (held == held_.end())
    return std::nullopt;
  Signature signature{{.hasAllSlots = true}};
  for (const Value& part : held->second)
    signature.room.hasAllSlots &= readRootPart(Reading::of(part), signature.room.parameters);
  forEach(Event::Kind::Escape, [&](const Event& event) {
    const Value whole = is(event.value, Sort::Record) ? event.value->rest : event.value;
    const llvm::StringRef callee = event.site.at ? event.site.at.text() : "";
    if (is(whole, Sort::Stored) && whole->text == holder && !callee.contains("Pipeline") &&
        !callee.contains("RootSig"))
      signature.room.hasAllSlots = false;
  });
  forEach(Event::Kind::Skipped,
          [&](const Event& event) { signature.room.hasAllSlots &= event.value->text != holder; });
  if (signature.room.parameters.empty())
    return std::nullopt;
  signature.room.where = signature.room.parameters.front().where;
  return signature;
}

Linker::Signature Linker::layoutOf(const Value& call) {
  const Reading info = Reading::of(call);
  Signature layout{{.isVulkan = true, .where = call->site.call ? call->site.call : call->site.at}};
  HostPipeline& room = layout.room;
  const auto ranges = stores_.elementsOf(info["ranges"], info["rangeCount"]);
  room.hasAllRanges = ranges.has_value();
  for (const Reading& range : ranges.value_or(std::vector<Reading>()))
    if (is(range.value, Sort::Record) && range["size"].isSet)
      room.parameters.push_back(sizeOf(HostSizeKind::PushRange, range, range["size"]));
    else
      room.hasAllRanges = false;
  const auto sets = stores_.elementsOf(info["sets"], info["count"]);
  room.hasAllSlots = sets.has_value();
  for (const auto [index, set] : llvm::enumerate(sets.value_or(std::vector<Reading>()))) {
    const std::vector<Value> ways = objectsOf(set.value);
    room.hasAllSlots &= !ways.empty();
    for (const Value& way : ways) {
      const auto bindings =
          stores_.elementsOf(Reading::of(way)["bindings"], Reading::of(way)["count"]);
      room.hasAllSlots &= bindings && way->api->kind == ApiKind::MakeSetLayout;
      for (const Reading& binding : bindings.value_or(std::vector<Reading>())) {
        const std::optional<std::string> type = stores_.flagsOf(binding["type"]);
        const bool isOther =
            has(type, "IMAGE") || has(type, "SAMPLER") || has(type, "ACCELERATION");
        room.hasAllSlots &= is(binding.value, Sort::Record) && binding["type"].isSet;
        if (!is(binding.value, Sort::Record))
          continue;
        HostSize& slot = room.parameters.emplace_back(
            sizeOf(isOther ? HostSizeKind::OtherSlot : HostSizeKind::BufferSlots, binding,
                   binding["type"]));
        slot.size = constantOf(1, slot.where);
        slot.space = constantOf(static_cast<std::int64_t>(index), {});
      }
    }
  }
  return layout;
}

std::optional<Linker::Signature> Linker::signatureOf(const Value& value) {
  const std::vector<Value> ways = objectsOf(value);
  if (ways.empty())
    return is(value, Sort::Stored) ? heldSignature(value->text) : std::nullopt;
  std::optional<Signature> all;
  for (const Value& call : ways) {
    Signature one{{.where = call->site.call ? call->site.call : call->site.at}};
    if (call->api->kind == ApiKind::MakePipelineLayout) {
      one = layoutOf(call);
    } else if (const Reading serialized =
                   Reading::of(stores_.soleOf(Reading::of(call)["description"].value));
               const auto parameters = serialized.api ? stores_.elementsOf(serialized["parameters"],
                                                                           serialized["count"])
                                                      : std::nullopt) {
      one.room.hasAllSlots = serialized["count"].isSet;
      for (const Reading& parameter : *parameters) {
        std::vector<HostSize>& sizes = one.room.parameters;
        const std::size_t before = sizes.size();
        one.room.hasAllSlots &= readRootPart(parameter, sizes);
        one.parameters.push_back(sizes.size() == before + 1 && !parameter["ranges"].isSet
                                     ? std::optional(sizes.back())
                                     : std::nullopt);
      }
    }
    if (!one.room.isVulkan && one.room.parameters.empty() && !one.room.hasAllSlots &&
        !call->words.empty())
      one = heldSignature(call->words.front()).value_or(std::move(one));
    if (!all) {
      all = std::move(one);
      continue;
    }
    // Any of them may be the one, so there is room for what any has.
    const auto isSameSlot = [](const std::optional<HostSize>& first,
                               const std::optional<HostSize>& second) {
      return first && second ? keyFor(first->slot) + keyFor(first->space) ==
                                   keyFor(second->slot) + keyFor(second->space)
                             : !first && !second;
    };
    if (!llvm::equal(all->parameters, one.parameters, isSameSlot))
      all->parameters.clear();
    llvm::append_range(all->room.parameters, one.room.parameters);
    all->room.hasAllSlots &= one.room.hasAllSlots;
    all->room.hasAllRanges &= one.room.hasAllRanges;
  }
  return all;
}

std::vector<HostShader> Linker::shadersOfPipeline(const Reading& description) {
  static constexpr std::array<std::pair<const char*, Stage>, 6> roles{
      {{"vertex", Stage::Vertex},
       {"pixel", Stage::Pixel},
       {"domain", Stage::Domain},
       {"hull", Stage::Hull},
       {"geometry", Stage::Geometry},
       {"compute", Stage::Compute}}};
  std::vector<HostShader> shaders;
  for (const auto& [role, stage] : roles)
    llvm::append_range(shaders, stores_.shadersOf(description[role].value, Stages::only(stage)));
  if (description["shaders"].isSet)
    for (const Reading& stage :
         stores_.elementsOf(description["shaders"], description["shaderCount"])
             .value_or(std::vector<Reading>()))
      llvm::append_range(shaders, stores_.shadersOf(stage.value, {}));
  return shaders;
}

void Linker::addPipeline(std::vector<HostShader> shaders, std::optional<Signature> signature) {
  llvm::append_range(facts_.shaders, shaders);
  if (shaders.empty() || !signature)
    return;
  for (const HostSize& size : signature->room.parameters)
    claimed_.insert(keyFor(size));
  facts_.pipelines.emplace_back(std::move(signature->room)).shaders = std::move(shaders);
}

void Linker::addPipeline(const Reading& description) {
  std::vector<HostShader> shaders = shadersOfPipeline(description);
  if (const std::optional<std::size_t> layout = addLayoutOfPipeline(description))
    llvm::copy_if(shaders, std::back_inserter(facts_.vertexLayouts[*layout].shaders),
                  [](const HostShader& shader) {
                    return shader.stages.overlaps(Stages::only(Stage::Vertex));
                  });
  const bool isKnown = !shaders.empty();
  addPipeline(std::move(shaders),
              isKnown ? signatureOf(description["signature"].value) : std::nullopt);
}

} // namespace hlsl_layout::calls
