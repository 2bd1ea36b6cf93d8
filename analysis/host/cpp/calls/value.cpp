#include "analysis/host/cpp/calls/value.h"

#include "analysis/files/file_kinds.h"
#include "analysis/files/paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout::calls {
namespace {

constexpr std::size_t heaviestRecord = 4096;
constexpr std::size_t heaviestFormula = 128;
constexpr std::size_t mostChoices = 8;
constexpr std::size_t longestPath = 12;

/// It is told from others by where it comes from, and not by a number.
bool isHandle(const Value& value) {
  return is(value, Sort::Object) || is(value, Sort::Shader) || is(value, Sort::Choice) ||
         (is(value, Sort::Text) && namesShaderFile(value->text));
}

Value choiceOf(const Value& first, const Value& second) {
  Datum choice{Sort::Choice};
  for (const Value& side : {first, second})
    for (const Part& one : is(side, Sort::Choice) ? side->parts : std::vector<Part>{{"", side}})
      if (llvm::none_of(choice.parts,
                        [&](const Part& known) { return isSame(known.value, one.value); }))
        choice.parts.push_back(one);
  return choice.parts.size() > mostChoices ? nullptr : made(std::move(choice));
}

Value joinedRecords(const Value& first, const Value& second, bool isStrict) {
  if (first->isList && second->isList && first->length != second->length)
    return nullptr;
  // Each way has made another kind of thing of it.
  if (first->api && second->api && first->api != second->api)
    return nullptr;
  Datum both = *first;
  both.rest = joined(first->rest, second->rest, isStrict);
  for (const Part& part : second->parts)
    if (!first->part(part.key))
      both.parts.push_back(part);
  for (Part& part : both.parts)
    part.value = joined(partOf(first, part.key), partOf(second, part.key), isStrict);
  return made(std::move(both));
}

/// `count * sizeof(T) / sizeof(T)`, as `ARRAYSIZE` has it.
Value countIn(const Value& product, const Value& divisor) {
  return is(product, Sort::Operation) && product->operation == cpp::Operator::Multiply &&
                 product->parts.size() == 2 && isSame(product->parts[1].value, divisor)
             ? product->parts[0].value
             : nullptr;
}

} // namespace

Place Place::operator/(Step step) const {
  Place longer = *this;
  longer.path.push_back(std::move(step));
  return longer;
}

const Part* Datum::part(llvm::StringRef key) const {
  const auto found = llvm::find_if(parts, [&](const Part& one) { return one.key == key; });
  return found == parts.end() ? nullptr : &*found;
}

Value made(Datum datum) {
  datum.weight = 1;
  datum.holdsPointer = datum.sort == Sort::Pointer || datum.sort == Sort::Lambda;
  datum.holdsApi = datum.sort == Sort::Record && datum.api;
  const auto add = [&](const Value& part) {
    if (!part)
      return;
    datum.weight += part->weight;
    datum.holdsPointer |= part->holdsPointer;
    datum.holdsApi |= part->holdsApi && datum.sort == Sort::Record;
  };
  add(datum.rest);
  for (const Part& part : datum.parts)
    add(part.value);
  if (datum.weight > (datum.sort == Sort::Operation ? heaviestFormula : heaviestRecord))
    return nullptr;
  return std::make_shared<const Datum>(std::move(datum));
}

Value integer(std::int64_t number, SourceRange where) {
  return made({.sort = Sort::Integer, .number = number, .where = where});
}

Value parameter() {
  static const Value one = made({Sort::Parameter});
  return one;
}

Value placedAt(const Value& value, SourceRange where) {
  if (!is(value, Sort::Integer))
    return value;
  return integer(value->number, where);
}

Value listOf(std::vector<Part> elements) {
  const std::size_t length = elements.size();
  for (const auto [index, element] : llvm::enumerate(elements))
    element.key = std::to_string(index);
  return made({.sort = Sort::Record,
               .parts = std::move(elements),
               .rest = integer(0),
               .isList = true,
               .length = length});
}

bool isIndex(llvm::StringRef key) {
  return !key.empty() && (key.front() == '*' || key.front() == '"' || llvm::isDigit(key.front()));
}

std::optional<std::string> partKeyOf(const Value& index) {
  if (is(index, Sort::Integer) && index->number >= 0)
    return std::to_string(index->number);
  return is(index, Sort::Text) ? std::optional('"' + index->text) : std::nullopt;
}

bool isSame(const Value& first, const Value& second) {
  if (first == second)
    return true;
  if (!first || !second || first->sort != second->sort || first->sort == Sort::Object)
    return false;
  const auto isSamePart = [](const Part& one, const Part& other) {
    return one.key == other.key && isSame(one.value, other.value);
  };
  const auto factsOf = [](const Datum& one) {
    return std::tie(one.number, one.text, one.words, one.type, one.operation, one.api, one.length,
                    one.place, one.lambda);
  };
  return factsOf(*first) == factsOf(*second) &&
         (first->sort != Sort::Written || first->where == second->where) &&
         isSame(first->rest, second->rest) && llvm::equal(first->parts, second->parts, isSamePart);
}

Value partOf(const Value& whole, const std::string& key) {
  if (!whole)
    return nullptr;
  switch (whole->sort) {
  case Sort::Record:
    if (const Part* part = whole->part(key))
      return part->value;
    // A pointer to one thing may be indexed.
    if (key == "0" && !whole->isList)
      return whole;
    return key.starts_with('*') && !whole->parts.empty() && !is(whole->rest, Sort::Stored)
               ? nullptr
               : partOf(whole->rest, key);
  case Sort::Stored: {
    Datum longer = *whole;
    longer.words.push_back(key.starts_with('*') ? "*" : key);
    return longer.words.size() > longestPath ? nullptr : made(std::move(longer));
  }
  case Sort::Choice: {
    Value any = partOf(whole->parts.front().value, key);
    for (const Part& other : llvm::drop_begin(whole->parts))
      any = joined(any, partOf(other.value, key));
    return any;
  }
  case Sort::Parameter: return whole;
  case Sort::Shader:
  case Sort::Object: return key == "0" || !isIndex(key) ? whole : nullptr;
  default: return key == "0" || isZero(whole) ? whole : nullptr;
  }
}

Value withPart(const Value& whole, llvm::ArrayRef<Step> path, Value part, const Site& site) {
  if (path.empty())
    return part;
  if (is(whole, Sort::Object))
    return whole;
  const Step& step = path.front();
  if (step.key == "0" && is(whole, Sort::Record) && !whole->isList && whole->api)
    return withPart(whole, path.drop_front(), std::move(part), site);
  Value inner = withPart(partOf(whole, step.key), path.drop_front(), std::move(part), site);
  Datum record = is(whole, Sort::Record) ? *whole : Datum{.sort = Sort::Record, .rest = whole};
  record.api = record.api ? record.api : step.api;
  record.isList |= isIndex(step.key);
  // An index that is not known may be any of the known ones.
  if (step.key.starts_with('*')) {
    for (Part& other : record.parts)
      if (!other.key.starts_with('*'))
        other.value = joined(other.value, inner);
    if (!is(record.rest, Sort::Stored))
      record.rest = nullptr;
  }
  const auto known = std::ranges::find(record.parts, step.key, &Part::key);
  (known == record.parts.end() ? record.parts.emplace_back() : *known) = {step.key,
                                                                          std::move(inner), site};
  return made(std::move(record));
}

Value conformed(const Value& value, const ApiRow& api) {
  if (!is(value, Sort::Record) || value->api)
    return value;
  Datum record = *value;
  const auto isStruct = [](const Part& part) { return is(part.value, Sort::Record); };
  // No struct of the table starts with another.
  if (value->isList && !value->parts.empty() && isStruct(value->parts.front())) {
    for (Part& element : record.parts)
      element.value = conformed(element.value, api);
    return made(std::move(record));
  }
  // An array whose elements are all unknown, or are yet to be set.
  if (value->isList && !isZero(value->rest))
    return value;
  record.api = &api;
  record.isList = false;
  record.length.reset();
  if (api.kind == ApiKind::Overloaded)
    record.rest = nullptr;
  for (const auto [position, part] : llvm::enumerate(record.parts)) {
    const ApiField* field = isIndex(part.key) ? api.fieldAt(position) : api.field(part.key);
    if (!field)
      continue;
    part.key = field->name;
    if (field->type)
      part.value = conformed(part.value, *field->type);
  }
  return made(std::move(record));
}

Value calculated(cpp::Operator operation, const Value& left, const Value& right,
                 SourceRange where) {
  using cpp::Operator;
  const auto operandOf = [](const Value& value) {
    return is(value, Sort::Integer) ? cpp::Operand{static_cast<std::uint64_t>(value->number)}
                                    : cpp::Operand::unknown();
  };
  if (const cpp::Operand exact = applied(operation, operandOf(left), operandOf(right));
      exact.isExact())
    return integer(static_cast<std::int64_t>(exact.bits), where);
  if (operation == Operator::Add) {
    if (is(right, Sort::Text))
      return made({.sort = Sort::Text,
                   .text = (is(left, Sort::Text) ? left->text : "") + right->text,
                   .where = is(left, Sort::Text) && right->text.starts_with('.') ? left->where
                                                                                 : right->where});
    // A path to a shader, or an address in a buffer.
    if (isHandle(right) || is(left, Sort::Object))
      return isHandle(right) ? right : left;
  }
  if (is(left, Sort::Symbol) && is(right, Sort::Symbol)) {
    if (operation == Operator::Equal || operation == Operator::Unequal)
      return integer((left->words == right->words) == (operation == Operator::Equal) ? 1 : 0);
    Datum flags = *left;
    llvm::append_range(flags.words, right->words);
    return operation == Operator::BitOr && flags.words.size() <= heaviestFormula
               ? made(std::move(flags))
               : nullptr;
  }
  if (operation == Operator::BitOr && isZero(left))
    return right;
  if (Value count = operation == Operator::Divide ? countIn(left, right) : nullptr)
    return count;
  if (is(left, Sort::Parameter) || is(right, Sort::Parameter))
    return parameter();
  const auto mayBeNumber = [](const Value& one) { return isNumeric(one) || is(one, Sort::Stored); };
  if (!mayBeNumber(left) || !mayBeNumber(right))
    return nullptr;
  return made({.sort = Sort::Operation,
               .where = where,
               .operation = operation,
               .parts = {{"", left}, {"", right}}});
}

Value chosen(const Value& condition, const Value& then, const Value& otherwise) {
  if (!isNumeric(condition) || !isNumeric(then) || !isNumeric(otherwise))
    return joined(then, otherwise);
  return made({.sort = Sort::Operation,
               .where = then->where,
               .parts = {{"", condition}, {"", then}, {"", otherwise}}});
}

Value joined(const Value& first, const Value& second, bool isStrict) {
  if (isSame(first, second))
    return first;
  if (is(first, Sort::Record) && is(second, Sort::Record))
    return joinedRecords(first, second, isStrict);
  if (isStrict)
    return nullptr;
  for (const auto& [one, other] : {std::pair(first, second), std::pair(second, first)}) {
    if (isHandle(one))
      return isZero(other) ? one : choiceOf(first, second);
    // One way has left a struct as it was.
    if (is(one, Sort::Record) && !one->isList && isSame(one->rest, other))
      return joinedRecords(one, made({.sort = Sort::Record, .rest = other}), false);
  }
  if (is(first, Sort::Stored) && is(second, Sort::Stored))
    return choiceOf(first, second);
  return is(first, Sort::Parameter) || is(second, Sort::Parameter) ? parameter() : nullptr;
}

bool namesStride(llvm::StringRef name) {
  return name.contains_insensitive("stride") || name.contains_insensitive("vertexsize");
}

bool namesShaderFile(llvm::StringRef text) {
  return !text.contains(' ') &&
         (isOfKind(text, {FileKind::Shader, FileKind::StageShader}) ||
          llvm::is_contained({".spv", ".cso", ".dxil", ".dxbc", ".vso", ".pso", ".fxo"},
                             extensionOf(text)));
}

void collectShaders(const Value& value, llvm::SmallVectorImpl<Value>& shaders) {
  if (!value)
    return;
  if (value->sort == Sort::Shader || (value->sort == Sort::Text && isHandle(value))) {
    const Value shader =
        value->sort == Sort::Shader
            ? value
            : made({.sort = Sort::Shader, .text = value->text, .where = value->where});
    if (llvm::none_of(shaders, [&](const Value& known) { return isSame(known, shader); }))
      shaders.push_back(shader);
  } else if (value->sort == Sort::Choice || (value->sort == Sort::Record && !value->api)) {
    for (const Part& part : value->parts)
      collectShaders(part.value, shaders);
    collectShaders(value->rest, shaders);
  }
}

} // namespace hlsl_layout::calls
