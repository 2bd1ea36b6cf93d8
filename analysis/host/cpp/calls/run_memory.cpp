#include "analysis/host/cpp/calls/run.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout::calls {
namespace {

constexpr std::size_t longestPointerChain = 12;
/// To find one that repeats.
constexpr std::size_t storesCompared = 64;

} // namespace

Place Run::allocate(Value value) {
  variables_.push_back({std::move(value)});
  return {variables_.size() - 1};
}

Place Run::storedAt(const cpp::Token& name, const Declared* declared) {
  const std::string key =
      StoredName::keyOf(name.text, name.file ? name.file->path() : "", declared ? name.offset : 0);
  const auto [known, isNew] = storedVariables_.try_emplace(key, variables_.size());
  if (!isNew)
    return {known->second};
  const Value stored = made({.sort = Sort::Stored, .text = key});
  variables_.push_back({stored, stored});
  if (!declared)
    return {known->second};
  // A table of descriptors keeps its first value; any other variable merely may.
  const TypeRef type = typeOfVariable(*declared);
  const Value first = snapshot(initialValueOf(*declared, type));
  if (first && (first->holdsApi || is(first, Sort::Text)))
    variables_[known->second].value = first;
  else if (first && !isZero(first) && !is(first, Sort::Record))
    trace_.stores[key].push_back({{}, first});
  return {known->second};
}

Value Run::read(const Place& place) const {
  Value value = variables_[place.variable].value;
  for (const Step& step : place.path)
    value = partOf(value, step.key);
  return value;
}

void Run::set(std::size_t variable, Value value) {
  journal_.emplace_back(variable, std::exchange(variables_[variable].value, std::move(value)));
}

void Run::write(const Place& place, Value value, const cpp::Token* token) {
  if (const Value stored = variables_[place.variable].stored; stored && !isZero(value)) {
    Store store{.value = snapshot(value)};
    for (const Step& step : place.path)
      store.path.push_back(step.key.starts_with('*') ? "*" : step.key);
    std::vector<Store>& stores = trace_.stores[stored->text];
    if (llvm::none_of(llvm::ArrayRef(stores).take_back(storesCompared), [&](const Store& known) {
          return known.path == store.path && isSame(known.value, store.value);
        }))
      stores.push_back(std::move(store));
  }
  set(place.variable,
      withPart(variables_[place.variable].value, place.path, std::move(value), siteAt(token)));
}

Operand Run::pointee(Operand operand) const {
  if (is(operand.value, Sort::Pointer)) {
    operand.place = operand.value->place;
    operand.value = read(*operand.place);
  }
  return operand;
}

Operand Run::object(Operand operand) const {
  for (std::size_t count = 0; count < longestPointerChain && is(operand.value, Sort::Pointer);
       ++count)
    operand = pointee(std::move(operand));
  return operand;
}

Operand Run::addressOf(Operand operand) {
  if (operand.place)
    operand.value = made({.sort = Sort::Pointer, .place = *std::exchange(operand.place, {})});
  return operand;
}

Value Run::snapshot(const Value& value, std::size_t depth) {
  if (!value || !value->holdsPointer)
    return value;
  if (depth > longestPointerChain || is(value, Sort::Lambda) || !takeStep())
    return nullptr;
  if (is(value, Sort::Pointer))
    return snapshot(read(value->place), depth + 1);
  Datum copy = *value;
  copy.rest = snapshot(copy.rest, depth + 1);
  for (Part& part : copy.parts)
    part.value = snapshot(part.value, depth + 1);
  return made(std::move(copy));
}

Run::Changes Run::attempt(llvm::function_ref<void()> work) {
  const std::size_t mark = journal_.size();
  const std::size_t older = variables_.size();
  work();
  Changes changes;
  for (; journal_.size() > mark; journal_.pop_back()) {
    auto& [index, before] = journal_.back();
    // What was made on the way may still be pointed to.
    if (index < older || variables_[index].stored)
      changes.try_emplace(index, std::exchange(variables_[index].value, std::move(before)));
  }
  return changes;
}

void Run::join(const Changes& first, const Changes& second) {
  Changes both = first;
  both.insert(second.begin(), second.end());
  for (const std::size_t index : llvm::make_first_range(both)) {
    const auto valueIn = [&](const Changes& changes) {
      return changes.contains(index) ? changes.at(index) : variables_[index].value;
    };
    set(index, joined(valueIn(first), valueIn(second), index == drawState));
  }
}

void Run::perhaps(llvm::function_ref<void()> work) {
  join(attempt(work), {});
}

} // namespace hlsl_layout::calls
