#include "analysis/host/cpp/calls/run.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringSwitch.h>

namespace hlsl_layout::calls {
namespace {

/// Of the types that have it on every platform with a GPU.
std::optional<std::int64_t> fixedSizeOf(llvm::StringRef type) {
  type.consume_front("std::");
  return llvm::StringSwitch<std::optional<std::int64_t>>(type)
      .Cases({"char", "unsigned char", "int8_t", "uint8_t", "BYTE", "UINT8"}, 1)
      .Cases({"short", "unsigned short", "int16_t", "uint16_t", "WORD", "UINT16"}, 2)
      .Cases({"float", "int", "unsigned", "unsigned int", "int32_t", "uint32_t"}, 4)
      .Cases({"FLOAT", "INT", "UINT", "UINT32", "DWORD"}, 4)
      .Cases({"double", "int64_t", "uint64_t", "UINT64", "D3D12_GPU_VIRTUAL_ADDRESS"}, 8)
      .Default(std::nullopt);
}

Value sizeOf(const TypeRef& type, const Value& value, SourceRange where) {
  if (!type || type->isPointer)
    return nullptr;
  if (!type->isList) {
    const std::optional<std::int64_t> fixed = fixedSizeOf(type->key.spelling);
    return fixed ? integer(*fixed, where)
                 : made({.sort = Sort::SizeOf, .where = where, .type = type->key});
  }
  // The elements of a vector lie elsewhere.
  const std::optional<std::size_t> length =
      !type->length && type->key.spelling.empty() && value ? value->length : type->length;
  return length ? calculated(cpp::Operator::Multiply, integer(static_cast<std::int64_t>(*length)),
                             sizeOf(type->element, nullptr, where), where)
                : nullptr;
}

/// Unset where a macro writes an end of it.
SourceRange writtenRangeOf(cpp::Tokens tokens) {
  if (tokens.empty() || !tokens.front().file || tokens.front().file != tokens.back().file ||
      tokens.front().offset >= tokens.back().offset)
    return {};
  const SourceRange first = tokens.front().where();
  const SourceRange last = tokens.back().where();
  return first.text() == std::string_view(tokens.front().text) &&
                 last.text() == std::string_view(tokens.back().text)
             ? SourceRange{first.file, first.begin, last.end}
             : SourceRange();
}

TypeRef pointedTo(const TypeRef& type) {
  if (!type || !type->isPointer)
    return type;
  Type plain = *type;
  plain.isPointer = false;
  return std::make_shared<const Type>(std::move(plain));
}

/// The cast of `((T*)0)->member`, whose address is how older code spells `offsetof`; or null.
const Node* nullObjectOf(const Node& access, std::string& path) {
  const Node* whole = &access;
  for (; whole->is(Syntax::Member) || whole->is(Syntax::Index); whole = whole->parts.data())
    path.insert(0, whole->is(Syntax::Member) ? "." + whole->name.last().str()
                                             : "[" + cpp::spelled(whole->tokens) + "]");
  const bool isNull = whole->is(Syntax::Cast) && whole->parts[0].parts.empty() &&
                      whole->parts[0].token &&
                      llvm::is_contained({"0", "nullptr", "NULL"}, whole->parts[0].token->text);
  return isNull && path.starts_with('.') ? whole : nullptr;
}

} // namespace

Operand Run::evaluate(const Node& node) {
  ++nesting_;
  const llvm::scope_exit leave([&] { --nesting_; });
  if (!takeStep())
    return {};
  const bool isInDoubt = node.token && node.token->doubt != 0 && node.token->doubt != frame().doubt;
  switch (node.syntax) {
  case Syntax::Literal: return {isInDoubt ? nullptr : literalOf(node)};
  case Syntax::Name: return isInDoubt ? Operand() : evaluateName(node);
  case Syntax::Member: return member(evaluate(node.parts[0]), node.name.last());
  case Syntax::Index: return element(evaluate(node.parts[0]), node);
  case Syntax::Call: return call(node);
  case Syntax::Braces: {
    const TypeRef type = typeNamed(node.name, frame().scope);
    return {converted({evaluateBraces(node)}, type), type};
  }
  case Syntax::Construct:
    return construct(typeNamed(node.name, frame().scope), evaluateAll(node.parts), node.token);
  case Syntax::Prefix:
  case Syntax::Postfix: return evaluatePrefix(node);
  case Syntax::Binary: {
    const Operand left = object(evaluate(node.parts[0]));
    const Value right = object(evaluate(node.parts[1])).value;
    return {calculated(cpp::binaryOperatorOf(*node.token).operation, left.value, right,
                       node.token->where())};
  }
  case Syntax::Assignment: return evaluateAssignment(node);
  case Syntax::Conditional: return evaluateConditional(node);
  case Syntax::Cast: return evaluateCast(node);
  case Syntax::SizeOf: return {isInDoubt ? nullptr : evaluateSize(node)};
  case Syntax::OffsetOf:
    return {isInDoubt ? nullptr : offsetOf(node.name, cpp::spelled(node.tokens), *node.token)};
  case Syntax::Lambda: return {made({.sort = Sort::Lambda, .lambda = &node})};
  case Syntax::Unread: forget(node.tokens); return {};
  default: return {};
  }
}

Operands Run::evaluateAll(llvm::ArrayRef<Node> nodes) {
  Operands operands;
  operands.reserve(nodes.size());
  for (const Node& node : nodes)
    operands.push_back(evaluate(node));
  return operands;
}

Value Run::literalOf(const Node& node) {
  const SourceRange where = node.token->where();
  if (node.token->kind == cpp::TokenKind::Number) {
    const std::optional<std::uint64_t> number = cpp::valueOf(*node.token);
    return number ? integer(static_cast<std::int64_t>(*number), where) : nullptr;
  }
  std::string text;
  for (const cpp::Token& token : node.tokens)
    for (const char byte : token.text.split('"').second.rtrim('"'))
      if (byte != '\\' || !text.ends_with('/'))
        text += byte == '\\' ? '/' : byte;
  return made({.sort = Sort::Text, .text = std::move(text), .where = where});
}

Operand Run::member(Operand whole, llvm::StringRef name) {
  whole = object(std::move(whole));
  const ApiRow* api = whole.type && whole.type->api      ? whole.type->api
                      : whole.type && whole.type->record ? nullptr
                                                         : apiShapeWithField(name);
  Operand part{partOf(whole.value, name.str())};
  if (const ApiField* field = api ? api->field(name) : nullptr; field && field->type)
    part.type = std::make_shared<const Type>(Type{.api = field->type});
  if (whole.type)
    for (const Declared& declared : membersOf(*whole.type, name)) {
      if (declared.kind != Declared::Kind::Variable)
        continue;
      if (!declared.statement->isField())
        return valueOf(declared);
      part.type = typeOfVariable(declared);
      // A pipeline's stream is a struct of the program's own, made of the API's parts.
      if (part.type && llvm::StringRef(part.type->key.spelling).contains("_STATE_STREAM_"))
        api = apiShapeWithField(name);
    }
  if (whole.place)
    part.place = *whole.place / Step{name.str(), api};
  return part;
}

Operand Run::element(Operand list, const Node& node) {
  Operands index{evaluate(node.parts[1])};
  if (list.type && !list.type->isPointer) {
    Meanings operators = membersOf(*list.type, "operator");
    llvm::erase_if(operators, [](const Declared& one) { return !one.name[1].is('['); });
    // Any other is its twin for constant objects.
    operators.truncate(std::min<std::size_t>(1, operators.size()));
    if (!operators.empty())
      return callDeclared(operators, {}, node.token, &list, index);
  }
  const bool changes =
      llvm::any_of(node.tokens, [](const cpp::Token& one) { return one.text == "++"; });
  const std::optional<std::string> key = partKeyOf(index[0].value);
  return elementAt(object(std::move(list)),
                   key ? *key
                       : "*" + std::to_string(changes ? ++serial_ : frame().number) +
                             cpp::spelled(node.tokens));
}

Operand Run::elementAt(const Operand& list, const std::string& key) {
  const bool hasElements = list.type && (list.type->isList || list.type->isMap);
  Operand part{partOf(list.value, key), hasElements ? list.type->element : pointedTo(list.type)};
  if (list.place)
    part.place = *list.place / Step{key};
  return part;
}

Value Run::offsetOf(const Name& type, std::string member, const cpp::Token& token) {
  const TypeRef named = typeNamed(type, frame().scope);
  return named ? made({.sort = Sort::OffsetOf,
                       .text = std::move(member),
                       .where = token.where(),
                       .type = named->key})
               : nullptr;
}

Operand Run::evaluatePrefix(const Node& node) {
  using cpp::Operator;
  if (std::string path; node.token->is('&'))
    if (const Node* cast = nullObjectOf(node.parts[0], path))
      return {offsetOf(cast->name, path.substr(1), *node.token)};
  Operand operand = evaluate(node.parts[0]);
  const SourceRange where = node.token->where();
  const llvm::StringRef sign = node.token->text;
  if (sign == "&")
    return !operand.place && isNumeric(operand.value) ? Operand() : addressOf(std::move(operand));
  if (sign == "*") {
    operand.type = pointedTo(operand.type);
    return pointee(std::move(operand));
  }
  if (sign == "!")
    return {calculated(Operator::Equal, operand.value, integer(0), where)};
  if (sign == "~")
    return {calculated(Operator::BitXor, operand.value, integer(-1), where)};
  const Operator operation = sign.front() == '-' ? Operator::Subtract : Operator::Add;
  if (sign.size() == 1)
    return {calculated(operation, integer(0), operand.value, where)};
  const Value next = calculated(operation, operand.value, integer(1), where);
  if (operand.place)
    write(*operand.place, next, node.token);
  return {node.is(Syntax::Prefix) ? next : operand.value};
}

Operand Run::evaluateAssignment(const Node& node) {
  Operand source = evaluate(node.parts[1]);
  Operand target = evaluate(node.parts[0]);
  Value value;
  const Step* field =
      target.place && !target.place->path.empty() ? &target.place->path.back() : nullptr;
  const ApiField* role = field && field->api ? field->api->field(field->key) : nullptr;
  if (!node.token->is('=')) {
    const cpp::Token sign{.text = node.token->text.drop_back()};
    value = calculated(cpp::binaryOperatorOf(sign).operation, target.value, source.value,
                       node.token->where());
  } else if (role && role->role == "data") {
    value = dataOf(source);
  } else {
    if (node.parts[0].is(Syntax::Prefix) && is(target.value, Sort::Object))
      noteCopy(target, source);
    // A pointer to an array sees what is put into that later.
    const bool decays = source.type && source.type->isList && source.type->key.spelling.empty();
    value = decays && source.place ? addressOf(source).value : converted(source, target.type);
  }
  if (!role)
    noteStride(node.parts[0].name.last(), value);
  if (target.place)
    write(*target.place, value, node.parts[0].token);
  target.value = std::move(value);
  return target;
}

Operand Run::evaluateConditional(const Node& node) {
  const Value condition = evaluate(node.parts[0]).value;
  if (is(condition, Sort::Integer))
    return evaluate(node.parts[isZero(condition) ? 2 : 1]);
  Operand then;
  Operand otherwise;
  const Changes first = attempt([&] { then = evaluate(node.parts[1]); });
  join(first, attempt([&] { otherwise = evaluate(node.parts[2]); }));
  return {chosen(condition, snapshot(then.value), snapshot(otherwise.value))};
}

Operand Run::evaluateCast(const Node& node) {
  Operand operand = evaluate(node.parts[0]);
  // Division then keeps its fraction.
  if (!node.name.isPointer && (node.name.last() == "float" || node.name.last() == "double"))
    return {};
  const TypeRef type = typeNamed(node.name, frame().scope);
  if (type && type->record && type->isPointer)
    noteCopy(operand, {.type = type});
  if (type && (type->record || type->api))
    operand.type = type;
  return operand;
}

Value Run::evaluateSize(const Node& node) {
  const SourceRange where = node.token->where();
  const Name& name = node.name;
  const Meanings meanings = lookUp(name, frame().scope);
  const bool isVariable = name.words.empty() ||
                          (!meanings.empty() && meanings[0].kind == Declared::Kind::Variable) ||
                          isLocal(name);
  const Operand operand =
      isVariable ? evaluate(node.parts[0]) : Operand{.type = typeNamed(name, frame().scope)};
  if (Value size = sizeOf(operand.type, operand.value, where))
    return size;
  if (!frame().scope.arguments.empty() || is(operand.value, Sort::Parameter))
    return parameter();
  const SourceRange written = writtenRangeOf(node.tokens);
  return written ? made({.sort = Sort::Written, .where = written}) : nullptr;
}

Value Run::evaluateBraces(const Node& node) {
  std::vector<Part> parts;
  const bool isDesignated = !node.parts.empty() && node.parts.front().is(Syntax::Designated);
  for (const Node& one : node.parts) {
    const Node& given = one.is(Syntax::Designated) ? one.parts[0] : one;
    Operand operand = evaluate(given);
    const llvm::StringRef key = one.is(Syntax::Designated) ? one.token->text : "";
    const ApiRow* api = apiShapeWithField(key);
    const bool isData = (api && api->field(key)->role == "data") ||
                        (key.empty() && operand.type && operand.type->isList &&
                         operand.type->element && operand.type->element->record);
    if (operand.type && operand.type->isList && operand.type->key.spelling.empty())
      operand = addressOf(std::move(operand));
    parts.push_back({key.str(), isData ? dataOf(operand) : operand.value, siteAt(one.token)});
  }
  return isDesignated ? made({.sort = Sort::Record, .parts = std::move(parts), .rest = integer(0)})
                      : listOf(std::move(parts));
}

Value Run::mapOf(const Datum& pairs, const TypeRef& element) {
  Datum map{.sort = Sort::Record, .isList = true};
  for (const Part& pair : pairs.parts)
    if (isList(pair.value) && pair.value->length == 2U)
      map.parts.push_back(
          {partKeyOf(pair.value->parts[0].value).value_or("*" + std::to_string(++serial_)),
           converted({pair.value->parts[1].value}, element), pair.site});
  return made(std::move(map));
}

Value Run::converted(const Operand& operand, const TypeRef& type) {
  const Value& value = operand.value;
  if (!type || !is(value, Sort::Record) || type->isPointer || value->api || operand.type)
    return value;
  if (type->api)
    return conformed(value, *type->api);
  if (type->isMap)
    return mapOf(*value, type->element);
  Datum record = *value;
  if (type->isList) {
    // `std::array` may have two pairs of braces.
    if (const Value inner = value->length == 1U ? value->parts[0].value : nullptr;
        isList(inner) && !inner->parts.empty() && is(inner->parts[0].value, Sort::Record) &&
        type->element && type->element->api)
      record = *inner;
    for (Part& element : record.parts)
      element.value = converted({element.value}, type->element);
    record.length = type->length ? type->length : record.length;
    return made(std::move(record));
  }
  if (!type->record)
    return !value->isList || value->parts.size() > 1 ? value
           : value->parts.empty()                    ? integer(0)
                                                     : value->parts[0].value;
  // Members that are left out may have values of their own, and a constructor may do anything.
  if (type->record->byName.contains(type->record->name)) {
    Operands arguments;
    for (const Part& part : value->parts)
      arguments.push_back({part.value});
    return value->isList ? construct(type, std::move(arguments), nullptr).value : nullptr;
  }
  record.rest = nullptr;
  if (std::exchange(record.isList, false)) {
    record.length.reset();
    record.parts.resize(std::min(record.parts.size(),
                                 type->record->bases.empty() ? type->record->fields.size() : 0));
    for (const auto [part, field] : llvm::zip(record.parts, type->record->fields))
      part.key = field;
  }
  for (Part& part : record.parts)
    if (is(part.value, Sort::Record))
      part.value = converted({part.value}, member({.type = type}, part.key).type);
  return made(std::move(record));
}

} // namespace hlsl_layout::calls
