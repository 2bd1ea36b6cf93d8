#include "analysis/host/cpp/calls/linker.h"

#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout::calls {
namespace {

constexpr std::size_t deepestWrapper = 4;

bool isCallOf(const Value& value, ApiKind kind) {
  return is(value, Sort::Object) && value->api->kind == kind;
}

/// D3D11 names the buffer that it maps, and D3D12 calls a method of it.
Value mappedBy(const Value& call) {
  const Reading buffer = Reading::of(call)["buffer"];
  return buffer.isSet ? buffer.value : call->rest;
}

bool areSameShaders(llvm::ArrayRef<HostShader> first, llvm::ArrayRef<HostShader> second) {
  return llvm::equal(first, second, [](const HostShader& one, const HostShader& other) {
    return one.file == other.file && one.words == other.words && one.stages == other.stages;
  });
}

} // namespace

/// The calls that may have made it, and the members and globals that it passes through.
std::set<std::string> Linker::identitiesOf(const Value& buffer, std::size_t depth) {
  std::set<std::string> identities;
  for (const Value& one : stores_.alternativesOf(buffer, &identities))
    if (isCallOf(one, ApiKind::MakeBuffer))
      identities.insert(format("{0}", static_cast<const void*>(one.get())));
    else if (isCallOf(one, ApiKind::MapBuffer) && depth == 0)
      identities.merge(identitiesOf(mappedBy(one), depth + 1));
  return identities;
}

bool Linker::areOfOneBuffer(const std::set<std::string>& identities) const {
  return llvm::count_if(identities, [&](const std::string& one) {
           return sized_.contains(one) && !sized_.at(one).empty();
         }) < 2;
}

void Linker::addContents(const Value& buffer, const Value& data) {
  const HostStruct* host = is(data, Sort::Data) ? stores_.structOf(data->type) : nullptr;
  if (!host)
    return;
  const std::set<std::string> identities = identitiesOf(buffer);
  const bool isOneBuffer = areOfOneBuffer(identities);
  // Of several buffers that a member may hold, those that are made for another struct are not
  // meant.
  for (const std::string& identity : identities)
    if (const auto sized = sized_.find(identity); isOneBuffer || sized == sized_.end() ||
                                                  sized->second.empty() ||
                                                  sized->second.contains(host))
      uploaded_[identity].insert(host);
}

void Linker::findContents() {
  forEach(Event::Kind::Call, [&](const Event& event) {
    if (!isCallOf(event.value, ApiKind::MakeBuffer))
      return;
    Structs sized;
    addSizedStructs(stores_.numberOf(Reading::of(event.value)["description"]["size"]), sized);
    sized_[*identitiesOf(event.value).begin()].insert(sized.begin(), sized.end());
  });
  forEach(Event::Kind::Call, [&](const Event& event) {
    const Reading call = Reading::of(event.value);
    if (call.api->kind == ApiKind::Upload)
      addContents(call["buffer"].value, call["data"].value);
    if (call.api->kind == ApiKind::MakeBuffer)
      addContents(event.value, call["data"].value);
  });
  forEach(Event::Kind::Copy, [&](const Event& event) {
    // Only a member that holds mapped memory is worth a search for its other uses.
    if (is(event.value, Sort::Stored) && !stores_.has(event.value->text))
      return;
    for (const Value& one : stores_.alternativesOf(event.value))
      if (isCallOf(one, ApiKind::MapBuffer))
        addContents(mappedBy(one), event.other);
  });
}

Linker::Structs Linker::contentsOf(const Value& buffer) {
  const std::set<std::string> identities = identitiesOf(buffer);
  std::set<const HostStruct*> found;
  for (const auto* table : {&uploaded_, &sized_}) {
    for (const std::string& identity : identities)
      if (const auto known = table->find(identity); known != table->end())
        found.insert(known->second.begin(), known->second.end());
    if (!found.empty() && areOfOneBuffer(identities))
      break;
  }
  Structs structs(found.begin(), found.end());
  std::ranges::sort(structs, {}, [](const HostStruct* host) {
    return std::tie(host->where.file->path(), host->where.begin);
  });
  return structs;
}

HostBind Linker::bindOf(const Value& call) {
  const Reading reading = Reading::of(call);
  const Site& site = call->site;
  HostBind bind{.where = site.call ? site.call : site.at,
                .contents = contentsOf(reading["buffer"].value),
                .slot = stores_.numberOf(reading["slot"]),
                .stages = stagesOfCall(call->text),
                .function = site.function ? std::string(site.function.text()) : ""};
  if (reading.api->kind != ApiKind::BindRoot)
    return bind;
  bind.isOfSignature = true;
  const Value data = reading["data"].value;
  if (const HostStruct* host = is(data, Sort::Data) ? stores_.structOf(data->type) : nullptr;
      host && isZero(reading["offset"].value))
    bind.contents = {host};
  const std::optional<std::int64_t> index = integerIn(reading["slot"].value);
  bind.slot = {HostNumber::Form::Unknown};
  if (const auto signature =
          signatureOf(Reading::of(call->part("signature")->value)["signature"].value);
      signature && index && static_cast<std::size_t>(*index) < signature->parameters.size())
    if (const std::optional<HostSize>& parameter = signature->parameters[*index]) {
      bind.slot = parameter->slot;
      bind.space = parameter->space;
      bind.stages.bits &= parameter->stages.bits;
    }
  return bind;
}

/// None unless it is sure which they are.
std::vector<HostShader> Linker::shadersSetBy(const Value& call) {
  const bool isShader = isCallOf(call, ApiKind::SetShader);
  const Value set = Reading::of(call)[isShader ? "shaders" : "pipeline"].value;
  std::vector<std::vector<HostShader>> ways;
  for (const Value& one : stores_.alternativesOf(set))
    ways.push_back(isShader || !is(one, Sort::Object)
                       ? stores_.shadersOf(one, isShader ? stagesOfCall(call->text) : Stages())
                       : shadersOfPipeline(Reading::of(one)["description"]));
  const auto isAsFirst = [&](const auto& way) { return areSameShaders(way, ways.front()); };
  return !ways.empty() && llvm::all_of(ways, isAsFirst) ? ways.front() : std::vector<HostShader>();
}

std::vector<HostShader> Linker::shadersAt(const Value& state) {
  std::vector<HostShader> all;
  for (const Part& part : state->parts) {
    if (!isCallOf(part.value, ApiKind::SetShader) && !isCallOf(part.value, ApiKind::SetPipeline))
      continue;
    const auto [known, isNew] = shadersSet_.try_emplace(part.value.get());
    if (isNew)
      known->second = shadersSetBy(part.value);
    llvm::append_range(all, known->second);
  }
  return all;
}

void Linker::addEscape(const Value& value, const Site& site, std::size_t depth) {
  if (!value || depth > deepestWrapper)
    return;
  if (isCallOf(value, ApiKind::MakeBuffer)) {
    if (Structs contents = contentsOf(value); !contents.empty())
      facts_.binds.push_back({site.at, std::move(contents), {HostNumber::Form::Unknown}});
  } else if (is(value, Sort::Stored)) {
    if (!escaped_.insert(value->text + llvm::join(value->words, ".")).second)
      return;
    for (const Value& kept : stores_.within(value))
      addEscape(kept, site, depth + 1);
    if (stores_.wanted().contains(value->text))
      if (Structs contents = contentsOf(value); !contents.empty())
        facts_.binds.push_back({site.at, std::move(contents), {HostNumber::Form::Unknown}});
  } else if (is(value, Sort::Record) || is(value, Sort::Choice)) {
    for (const Part& part : value->parts)
      addEscape(part.value, site, depth + 1);
  }
}

void Linker::addBinds() {
  struct Known {
    std::size_t index = 0;
    std::size_t depth = 0;
    bool isDrawn = false;
  };
  // One for each place, whichever function led there.
  std::map<std::string, Known> known;
  std::map<const Datum*, Known*> byCall;
  forEach(Event::Kind::Call, [&](const Event& event) {
    const Value& call = event.value;
    if (!isCallOf(call, ApiKind::BindConstants) && !isCallOf(call, ApiKind::BindRoot))
      return;
    const Reading reading = Reading::of(call);
    HostBind bind = bindOf(call);
    if (bind.contents.empty() &&
        (hangsOnParameter(reading["buffer"].value) || isZero(reading["buffer"].value)))
      return;
    std::string key = keyFor(call->site.at) + keyFor(bind.slot) + keyFor(bind.slot.where);
    for (const HostStruct* host : bind.contents)
      key += keyFor(host->where);
    const auto [same, isNew] = known.try_emplace(key, Known{facts_.binds.size(), call->site.depth});
    byCall[call.get()] = &same->second;
    if (isNew)
      facts_.binds.push_back(std::move(bind));
    else if (call->site.depth < same->second.depth)
      facts_.binds[same->second.index] = std::move(bind);
    same->second.depth = std::min(same->second.depth, call->site.depth);
  });
  forEach(Event::Kind::Draw, [&](const Event& event) {
    const std::vector<HostShader> shaders = shadersAt(event.value);
    for (const Part& part : event.value->parts) {
      const auto found = byCall.find(part.value.get());
      if (found == byCall.end())
        continue;
      // Another root signature has voided it.
      if (const Part* signature = part.value->part("signature");
          signature &&
          !llvm::is_contained(llvm::map_range(event.value->parts, std::mem_fn(&Part::value)),
                              signature->value))
        continue;
      HostBind& bind = facts_.binds[found->second->index];
      bind.hasTwin |= llvm::any_of(event.value->parts, [&](const Part& other) {
        const auto twin = byCall.find(other.value.get());
        return twin != byCall.end() && twin != found &&
               facts_.binds[twin->second->index].contents == bind.contents &&
               facts_.binds[twin->second->index].stages.overlaps(bind.stages);
      });
      bool isBlind = true;
      for (const HostShader& shader : shaders) {
        if (!shader.stages.overlaps(bind.stages))
          continue;
        isBlind = false;
        if (llvm::none_of(bind.users,
                          [&](const HostShader& one) { return areSameShaders(one, shader); }))
          bind.users.push_back(shader);
      }
      bind.hasOtherUsers = isBlind || (found->second->isDrawn && bind.hasOtherUsers);
      found->second->isDrawn = true;
    }
  });
  forEach(Event::Kind::Escape, [&](const Event& event) { addEscape(event.value, event.site, 0); });
}

} // namespace hlsl_layout::calls
