#include "analysis/host/cpp/calls/stores.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout::calls {
namespace {

constexpr std::size_t longestAliasChain = 6;
constexpr std::size_t mostAlternatives = 64;
constexpr std::int64_t mostElements = 256;

/// What a store leaves at `path`; unset if it goes elsewhere.
std::optional<Value> valueAt(const Store& store, llvm::ArrayRef<std::string> path) {
  for (const std::string& key : store.path) {
    while (!path.empty() && path.front() == "0" && !isIndex(key))
      path = path.drop_front();
    if (path.empty() || (key != path.front() && !(isIndex(key) && isIndex(path.front()) &&
                                                  (key == "*" || path.front() == "*"))))
      return std::nullopt;
    path = path.drop_front();
  }
  Value value = store.value;
  for (const std::string& key : path)
    value = partOf(value, key);
  return value;
}

bool holdsSizeOf(const Value& value) {
  return is(value, Sort::SizeOf) ||
         (is(value, Sort::Operation) &&
          llvm::any_of(value->parts, [](const Part& part) { return holdsSizeOf(part.value); }));
}

} // namespace

std::vector<Reading> Reading::all(llvm::StringRef role) const {
  std::vector<Reading> found;
  if (!api)
    return found;
  for (const ApiField& field : api->fields) {
    if (field.role != role && (!field.role.empty() || !field.type))
      continue;
    const Part* part = value ? value->part(field.name) : nullptr;
    Value inner = part                      ? part->value
                  : is(value, Sort::Object) ? integer(0)
                                            : partOf(value, field.name.str());
    if (field.type && field.role.empty())
      inner = conformed(inner, *field.type);
    const Reading own{inner, is(inner, Sort::Record) && inner->api ? inner->api : field.type,
                      field.name, part ? part->site : Site(), part != nullptr};
    if (field.role == role)
      found.push_back(own);
    else
      llvm::append_range(found, own.all(role));
  }
  return found;
}

Reading Reading::operator[](llvm::StringRef role) const {
  const std::vector<Reading> found = all(role);
  const auto set = llvm::find_if(found, std::mem_fn(&Reading::isSet));
  return set != found.end() ? *set : found.empty() ? Reading{integer(0)} : found.front();
}

bool hangsOnParameter(const Value& value) {
  return is(value, Sort::Parameter);
}

Stores::Stores(llvm::ArrayRef<const Trace*> traces, StructFinder structAt)
    : structAt_(std::move(structAt)) {
  for (const Trace* trace : traces)
    for (const auto& [key, stores] : trace->stores)
      llvm::append_range(stores_[key], llvm::make_pointer_range(stores));
}

void Stores::expand(const Value& value, std::size_t depth, Expansion& expansion) {
  std::vector<Value>& found = expansion.found;
  if (is(value, Sort::Choice)) {
    for (const Part& part : value->parts)
      expand(part.value, depth, expansion);
    return;
  }
  if (!is(value, Sort::Stored) || depth > longestAliasChain) {
    const Value one =
        is(value, Sort::Stored) || hangsOnParameter(value) || found.size() > mostAlternatives
            ? nullptr
            : value;
    if (!isZero(one) &&
        llvm::none_of(found, [&](const Value& known) { return isSame(known, one); }))
      found.push_back(one);
    return;
  }
  std::string name = value->text;
  for (const std::string& key : value->words)
    name += key == "0" ? "" : "." + key;
  if (!expansion.passed.insert(std::move(name)).second)
    return;
  want(value->text);
  const auto stores = stores_.find(value->text);
  if (stores == stores_.end())
    return;
  const std::size_t before = found.size();
  for (const Store* store : stores->second) {
    const std::size_t earlier = found.size();
    if (const std::optional<Value> kept = valueAt(*store, value->words))
      expand(*kept, depth + 1, expansion);
    expansion.isMixed |= before < earlier && earlier < found.size();
  }
}

const Stores::Expansion& Stores::expansionOf(const Value& stored) {
  const auto [known, isNew] =
      expansions_.try_emplace(stored->text + " " + llvm::join(stored->words, "."));
  if (isNew)
    expand(stored, 0, known->second);
  return known->second;
}

std::vector<Value> Stores::alternativesOf(const Value& value, std::set<std::string>* passed) {
  Expansion own;
  if (!is(value, Sort::Stored))
    expand(value, 0, own);
  const Expansion& expansion = is(value, Sort::Stored) ? expansionOf(value) : own;
  if (passed)
    passed->insert(expansion.passed.begin(), expansion.passed.end());
  return expansion.found.empty() && !isZero(value) ? std::vector<Value>(1) : expansion.found;
}

Value Stores::soleOf(const Value& value) {
  const std::vector<Value> all = alternativesOf(value);
  return all.empty() ? value : all.size() == 1 ? all.front() : nullptr;
}

std::vector<Value> Stores::within(const Value& stored) const {
  std::vector<Value> found;
  const auto stores = stores_.find(stored->text);
  if (stores == stores_.end())
    return found;
  for (const Store* store : stores->second)
    if (const std::optional<Value> kept = valueAt(*store, stored->words))
      found.push_back(*kept);
    else if (llvm::ArrayRef(store->path).take_front(stored->words.size()).equals(stored->words))
      found.push_back(store->value);
  return found;
}

std::optional<std::vector<Reading>> Stores::elementsOf(const Reading& list, const Reading& count) {
  std::optional<std::int64_t> length = integerIn(count.value);
  if (length == 0)
    return std::vector<Reading>();
  const Value whole = length ? list.value : soleOf(list.value);
  if (!length && isList(whole) && whole->length)
    length = static_cast<std::int64_t>(*whole->length);
  if (!length || *length < 0 || *length > mostElements || !whole || isZero(whole) ||
      (whole->length && *whole->length < static_cast<std::size_t>(*length)))
    return std::nullopt;
  std::vector<Reading> elements;
  for (std::int64_t index = 0; index < *length; ++index) {
    Value element = partOf(whole, std::to_string(index));
    if (list.api)
      element = conformed(element, *list.api);
    elements.push_back(
        {element, is(element, Sort::Record) && element->api ? element->api : list.api});
  }
  return elements;
}

const HostStruct* Stores::structOf(const TypeKey& type) const {
  return type.declaration ? structAt_(type.declaration) : nullptr;
}

HostNumber Stores::numberOf(const Value& value, llvm::StringRef field, std::size_t depth) {
  using Form = HostNumber::Form;
  if (!value || depth > longestAliasChain)
    return {Form::Unknown};
  HostNumber number{.constant = value->number,
                    .where = value->where,
                    .type = {structOf(value->type), value->type.spelling, value->type.file},
                    .member = value->text,
                    .operation = value->operation};
  switch (value->sort) {
  case Sort::Integer: break;
  case Sort::SizeOf: number.form = Form::SizeOf; break;
  case Sort::OffsetOf: number.form = Form::OffsetOf; break;
  case Sort::Written: number.form = Form::Written; break;
  case Sort::Operation:
    number.form = Form::Operation;
    for (const Part& part : value->parts)
      number.operands.push_back(
          numberOf(part.value, "", is(part.value, Sort::Stored) ? depth + 2 : depth));
    break;
  case Sort::Stored: {
    // Code that has nothing to do with the API may change a plain member, and is not followed.
    const bool isOfApi = !value->words.empty() && value->words.back() == field;
    if (!isOfApi &&
        !namesStride(StoredName::in(value->text).name.str() + llvm::join(value->words, "")))
      return {Form::Unknown};
    const Value kept = soleOf(value);
    return isOfApi || holdsSizeOf(kept) ? numberOf(kept, "", depth + 1) : HostNumber{Form::Unknown};
  }
  default: return {Form::Unknown};
  }
  return number;
}

std::optional<std::string> Stores::flagsOf(const Reading& reading) {
  const Value value = is(reading.value, Sort::Stored) ? nullptr : soleOf(reading.value);
  if (!is(value, Sort::Symbol))
    return isZero(value) ? std::optional<std::string>("") : std::nullopt;
  std::string flags;
  for (llvm::StringRef word : value->words) {
    // `vk::ShaderStageFlagBits::eVertex`.
    const auto [scope, name] = word.rsplit("::");
    flags += (name.empty() ? word.upper() : scope.upper() + name.drop_front().upper()) + " ";
  }
  std::erase_if(flags, [](char letter) { return letter == '_' || letter == ':'; });
  return flags;
}

std::vector<HostShader> Stores::shadersOf(const Value& value, Stages stages, std::size_t depth) {
  std::vector<HostShader> shaders;
  if (depth > longestAliasChain)
    return shaders;
  const auto add = [&](const Value& inner) {
    for (HostShader& shader : shadersOf(inner, stages, depth + 1))
      if (llvm::none_of(shaders, [&](const HostShader& known) {
            return known.file == shader.file && known.words == shader.words;
          }))
        shaders.push_back(std::move(shader));
  };
  const std::vector<Value> alternatives = alternativesOf(value);
  for (const Value& one : alternatives) {
    if (is(one, Sort::Shader) || (is(one, Sort::Text) && namesShaderFile(one->text))) {
      shaders.push_back({one->text, one->words, one->where, stages});
    } else if (is(one, Sort::Object)) {
      add(Reading::of(one)["shaders"].value);
    } else if (is(one, Sort::Record)) {
      for (const Part& part : one->parts)
        if (const llvm::StringRef key = part.key;
            isIndex(key) || key == "module" || key.contains_insensitive("code"))
          add(part.value);
      add(one->rest);
    }
  }
  const auto isOfOtherFile = [&](const HostShader& one) { return one.file != shaders[0].file; };
  if (is(value, Sort::Stored) && expansionOf(value).isMixed &&
      (llvm::is_contained(alternatives, nullptr) || llvm::any_of(shaders, isOfOtherFile)))
    shaders.clear();
  return shaders;
}

} // namespace hlsl_layout::calls
