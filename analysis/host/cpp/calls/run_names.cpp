#include "analysis/host/cpp/calls/run.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout::calls {
namespace {

constexpr std::size_t deepestBase = 6;

TypeRef shared(Type type) {
  return std::make_shared<const Type>(std::move(type));
}

const TypeRef* argumentNamed(llvm::StringRef name, const Scope& scope) {
  for (const auto& [parameter, type] : llvm::reverse(scope.arguments))
    if (parameter == name)
      return &type;
  return nullptr;
}

/// "vk::Format::eUndefined".
std::string nameInApi(const Name& name) {
  // C's enumerators need no scope, but may have one: `DXGI_FORMAT::DXGI_FORMAT_UNKNOWN`.
  return belongsToApi(name.last()) ? name.last().str() : llvm::join(name.words, "::");
}

bool isNamedAsList(llvm::StringRef name) {
  return name.contains_insensitive("array") || name.contains_insensitive("vector") ||
         name.contains_insensitive("span") || name == "initializer_list";
}

bool isNamedAsPointer(llvm::StringRef name) {
  return name.ends_with_insensitive("ptr") || name.ends_with("Ref") || name == "optional";
}

std::optional<std::int64_t> constantOfLibrary(llvm::StringRef name) {
  return llvm::StringSwitch<std::optional<std::int64_t>>(name)
      .Cases({"nullptr", "NULL", "false", "FALSE", "VK_NULL_HANDLE"}, 0)
      .Cases({"true", "TRUE"}, 1)
      .Case("D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT", 256)
      .EndsWith("_APPEND_ALIGNED_ELEMENT", UINT32_MAX)
      .Default(std::nullopt);
}

} // namespace

Meanings Run::membersOf(const Type& type, llvm::StringRef name, std::size_t depth) {
  const Class* record = type.record;
  if (!record || depth > deepestBase)
    return {};
  const auto own = record->byName.find(name);
  if (own == record->byName.end() && record->bases.empty())
    return {};
  Scope inside = record->scope;
  if (record->statement)
    for (const auto [index, parameter] : llvm::enumerate(templateParametersOf(*record->statement)))
      inside.arguments.emplace_back(parameter, index < type.arguments.size() ? type.arguments[index]
                                                                             : nullptr);
  Meanings found;
  if (own != record->byName.end()) {
    inside.owner = record;
    for (const cpp::Statement* member : own->second)
      found.append(Declarations::declaredBy(*member, name, inside));
  }
  for (const Name& base : record->bases)
    if (const TypeRef inherited = found.empty() ? typeNamed(base, inside) : nullptr)
      found = membersOf(*inherited, name, depth + 1);
  return found;
}

Meanings Run::lookUp(const Name& name, const Scope& scope) {
  if (name.words.empty() || belongsToApi(name.last()) || name.words.front() == "std" || !takeStep())
    return {};
  const llvm::ArrayRef<llvm::StringRef> qualifier = llvm::ArrayRef(name.words).drop_back();
  if (qualifier.empty()) {
    for (const Class* owner = scope.owner; owner; owner = owner->scope.owner) {
      Type around{.record = owner};
      if (owner->statement)
        for (const llvm::StringRef parameter : templateParametersOf(*owner->statement)) {
          const TypeRef* argument = argumentNamed(parameter, scope);
          around.arguments.push_back(argument ? *argument : nullptr);
        }
      // Within a class, its name is the class and not its constructors.
      if (owner->statement && owner->name == name.last())
        return {{Declared::Kind::Class, owner->statement, nullptr, owner->scope}};
      if (Meanings found = membersOf(around, name.last()); !found.empty())
        return found;
    }
    return Declarations::globalsNamed(name.last(), {}, scope);
  }
  Name outer{.words = {qualifier.begin(), qualifier.end()}};
  if (name.templated + 1 == qualifier.size())
    outer.arguments = name.arguments;
  if (const Meanings holders = lookUp(outer, scope);
      !holders.empty() && holders.front().kind == Declared::Kind::Enum)
    return Declarations::declaredBy(*holders.front().statement, name.last(), holders.front().scope);
  if (const TypeRef type = typeNamed(outer, scope); type && type->record)
    return membersOf(*type, name.last());
  return Declarations::globalsNamed(name.last(), qualifier, scope);
}

TypeRef Run::typeDeclaredBy(const Declared& declared) {
  const cpp::Statement& statement = *declared.statement;
  if (statement.form == cpp::Form::Record && statement.hasBody()) {
    const Class& record = declarations_.classOf(statement, declared.scope);
    const cpp::Token& keyword = statement.tokens[statement.keyword];
    followed_.insert(keyword.file);
    return shared({.key = {keyword.where(), record.name.str(),
                           declared.scope.source->translation().focus->path()},
                   .record = &record});
  }
  if (declared.kind != Declared::Kind::Alias || statement.isTemplate())
    return nullptr;
  cpp::Tokens tokens = statement.tokens;
  if (!take(tokens, "typedef"))
    tokens = tokens.drop_until([](const cpp::Token& token) { return token.is('='); });
  take(tokens, "=");
  const Name type = takeType(tokens);
  // An array or a function has more after its name.
  return tokens.size() <= 2 ? typeNamed(type, declared.scope) : nullptr;
}

TypeRef Run::typeOfArgument(cpp::Tokens argument, const Scope& scope) {
  cpp::Tokens rest = argument;
  const Name name = takeType(rest);
  const Meanings meanings = lookUp(name, scope);
  const bool isValue = !meanings.empty() && meanings.front().kind >= Declared::Kind::Variable;
  if (!name.words.empty() && !isValue && rest.empty())
    return typeNamed(name, scope);
  const Node node = parseExpression(argument);
  return shared({.constant = snapshot(within(scope, [&] { return evaluate(node); }).value)});
}

TypeRef Run::plainTypeNamed(const Name& name, const Scope& scope) {
  if (name.words.size() == 1)
    if (const TypeRef* argument = argumentNamed(name.last(), scope))
      return *argument;
  if (name.last() == "auto" || name.last() == "void" || name.last() == "decltype")
    return nullptr;
  Type type{.key = {{}, cpp::spelled(name.tokens), scope.source->translation().focus->path()},
            .api = apiShape(nameInApi(name))};
  if (name.templated + 1 == name.words.size())
    for (const cpp::Tokens argument : name.arguments)
      type.arguments.push_back(typeOfArgument(argument, scope));
  if (!type.arguments.empty() && isNamedAsPointer(name.last())) {
    Type pointer = type.arguments.front() ? *type.arguments.front() : Type();
    pointer.isPointer = true;
    return shared(std::move(pointer));
  }
  if (!type.arguments.empty() && isNamedAsList(name.last())) {
    type.isList = true;
    type.element = type.arguments.front();
    if (type.arguments.size() == 2 && type.arguments[1] && name.last().contains("rray"))
      type.length = integerIn(type.arguments[1]->constant);
    return shared(std::move(type));
  }
  if (type.arguments.size() >= 2 && name.last().ends_with_insensitive("map")) {
    type.isMap = true;
    type.element = type.arguments[1];
    return shared(std::move(type));
  }
  if (!type.api && !cpp::isBuiltInType(name.last()))
    for (const Declared& declared : lookUp(name, scope))
      if (const TypeRef found =
              declared.kind < Declared::Kind::Variable ? typeDeclaredBy(declared) : nullptr) {
        if (type.arguments.empty())
          return found;
        type.record = found->record;
        break;
      }
  return shared(std::move(type));
}

TypeRef Run::typeNamed(const Name& name, const Scope& scope) {
  ++nesting_;
  const llvm::scope_exit leave([&] { --nesting_; });
  TypeRef type = name.words.empty() || !takeStep() ? nullptr : plainTypeNamed(name, scope);
  if (!type || !name.isPointer)
    return type;
  Type pointer = *type;
  pointer.isPointer = true;
  return shared(std::move(pointer));
}

TypeRef Run::typeOfVariable(const Node& variable) {
  TypeRef type = typeNamed(variable.name, frame().scope);
  for (const Node& length : llvm::reverse(llvm::drop_begin(variable.parts)))
    type = shared({.isList = true, .element = type, .length = integerIn(evaluate(length).value)});
  return type;
}

TypeRef Run::typeOfVariable(const Declared& variable) {
  if (variable.statement->form == cpp::Form::Record) {
    const TypeRef type = typeDeclaredBy(variable);
    return variable.name[1].is('[') ? shared({.isList = true, .element = type}) : type;
  }
  const Node* node = declarations_.variableOf(variable);
  return node ? within(variable.scope, [&] { return Operand{.type = typeOfVariable(*node)}; }).type
              : nullptr;
}

Scope Run::scopeInside(const Declared& declared) {
  Scope scope = declared.scope;
  Name qualifier = qualifierOf(declared);
  qualifier.arguments.clear();
  if (const TypeRef owner = typeNamed(qualifier, scope); owner && owner->record)
    scope.owner = owner->record;
  return scope;
}

Value Run::initialValueOf(const Declared& variable, const TypeRef& type) {
  const bool isOfApi = type && (type->api || (type->element && type->element->api));
  if (type && !isOfApi && (type->record || (type->element && type->element->record)) &&
      !variable.statement->isConst && !variable.statement->isConstexpr)
    return nullptr;
  const Meanings definitions = declarations_.definitionsOf(variable, *frame().scope.source);
  const Node* node = definitions.size() == 1 ? declarations_.variableOf(definitions[0]) : nullptr;
  if (!node || node->parts[0].is(Syntax::Nothing))
    return nullptr;
  followed_.insert(node->token->file);
  Value value = within(definitions[0].scope, [&] {
                  frame().doubt = node->token->doubt;
                  const Node& first = node->parts[0];
                  const Operand given = first.is(Syntax::Construct)
                                            ? construct(type, evaluateAll(first.parts), first.token)
                                            : evaluate(first);
                  return Operand{snapshot(converted(given, type))};
                }).value;
  const Class* owner = variable.scope.owner;
  if (!isList(value) || !owner || !owner->statement)
    return value;
  Datum list = *value;
  list.type = typeDeclaredBy({Declared::Kind::Class, owner->statement, nullptr, owner->scope})->key;
  return made(std::move(list));
}

Value Run::enumeratorOf(const Declared& enumerator) {
  const auto count = [&] {
    frame().doubt = enumerator.statement->tokens.front().doubt;
    std::int64_t after = 0;
    const std::vector<cpp::Tokens> all = cpp::splitAtCommas(enumerator.statement->body());
    // Back to the last one that has a value.
    for (cpp::Tokens one : llvm::reverse(all)) {
      if (one.empty() || one.data() > enumerator.name)
        continue;
      if (one.front().doubt != frame().doubt)
        return Operand();
      one = one.drop_front();
      if (take(one, "="))
        return Operand{calculated(cpp::Operator::Add, evaluate(parseExpression(one)).value,
                                  integer(after), {})};
      ++after;
    }
    return Operand{integer(after - 1)};
  };
  followed_.insert(enumerator.name->file);
  return within(enumerator.scope, count).value;
}

Operand Run::valueOf(const Declared& variable) {
  const cpp::Statement& statement = *variable.statement;
  const TypeRef type = typeOfVariable(variable);
  const Class* owner = variable.scope.owner;
  if (owner && owner->statement && statement.isField() && frame().self) {
    const Place place = *frame().self / Step{variable.name->text.str()};
    return {read(place), type, place};
  }
  if (statement.isConst || statement.isConstexpr)
    if (Value constant = initialValueOf(variable, type))
      return {std::move(constant), type};
  const Place place = storedAt(*variable.name, &variable);
  return {read(place), type, place};
}

/// A compiler writes a shader as an array in a header, which a fresh clone lacks.
Value Run::compiledShaderNamed(const cpp::Token& name) {
  llvm::StringRef best;
  for (const llvm::StringRef header : frame().scope.source->translation().missingIncludes)
    if (const llvm::StringRef stem = llvm::sys::path::stem(header);
        stem.size() > std::max<std::size_t>(2, llvm::sys::path::stem(best).size()) &&
        name.text.starts_with("g_") && name.text.ends_with_insensitive(stem) &&
        name.text.size() <= stem.size() + 3)
      best = header;
  return best.empty() ? nullptr
                      : made({.sort = Sort::Shader, .text = best.str(), .where = name.where()});
}

bool Run::isLocal(const Name& name) {
  return name.words.size() == 1 &&
         llvm::any_of(frame().locals, [&](const Local& one) { return one.name == name.last(); });
}

Operand Run::evaluateName(const Node& node) {
  const Name& name = node.name;
  const SourceRange where = node.token->where();
  if (name.words.size() == 1) {
    for (const Local& local : llvm::reverse(frame().locals))
      if (local.name == name.last())
        return {read(local.place), local.type, local.place};
    if (const TypeRef* argument = argumentNamed(name.last(), frame().scope))
      return {*argument ? (*argument)->constant : parameter()};
  }
  if (name.last() == "this")
    return frame().self ? addressOf({.place = frame().self}) : Operand();
  if (const std::optional<std::int64_t> constant = constantOfLibrary(name.last()))
    return {integer(*constant, where)};
  if (const std::string symbol = nameInApi(name); belongsToApi(symbol))
    return {made({.sort = Sort::Symbol, .words = {symbol}, .where = where})};
  const Meanings meanings = lookUp(name, frame().scope);
  if (meanings.empty()) {
    if (Value shader = compiledShaderNamed(*node.token))
      return {std::move(shader)};
    const Place place = storedAt(name.tokens.empty() ? *node.token : name.tokens.back(), nullptr);
    return {read(place), nullptr, place};
  }
  if (meanings.front().kind == Declared::Kind::Enumerator)
    return {placedAt(enumeratorOf(meanings.front()), where)};
  if (meanings.front().kind != Declared::Kind::Variable)
    return {};
  // The declaration that all files share comes first, and the value may follow.
  Operand variable = valueOf(meanings.front());
  variable.value = placedAt(variable.value, where);
  return variable;
}

} // namespace hlsl_layout::calls
