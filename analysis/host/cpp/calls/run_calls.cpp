#include "analysis/host/cpp/calls/run.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout::calls {
namespace {

constexpr std::size_t deepestCall = 7;
/// For one call of the function where following began.
constexpr std::size_t stepsForHelpers = 20'000;
/// In tokens. A small function is entered for its value, and a large one only for its arguments.
constexpr std::size_t smallFunction = 96;
constexpr std::size_t largeFunction = 400;
constexpr std::size_t hugeFunction = 1000;

bool saysAny(llvm::StringRef name, std::initializer_list<llvm::StringRef> words) {
  return llvm::any_of(words, [&](llvm::StringRef word) { return name.contains_insensitive(word); });
}

/// What a call makes of the shaders that it is given, with its other strings; or null.
Value shadersAmong(llvm::ArrayRef<Value> arguments) {
  llvm::SmallVector<Value, 2> shaders;
  for (const Value& argument : arguments)
    collectShaders(argument, shaders);
  Value all = integer(0);
  for (const Value& shader : shaders) {
    Datum named = *shader;
    for (const Value& argument : arguments)
      if (is(argument, Sort::Text) && !namesShaderFile(argument->text) &&
          !llvm::is_contained(named.words, argument->text))
        named.words.push_back(argument->text);
    all = joined(all, made(std::move(named)));
  }
  return shaders.empty() ? nullptr : all;
}

bool isConstMethod(const cpp::Statement& function) {
  cpp::Tokens rest = function.tokens.drop_front(function.parameters);
  skipGroup(rest);
  return take(rest, "const");
}

/// How well an argument suits a parameter.
int fitOf(const Operand& argument, const Node& parameter) {
  const Name& type = parameter.name;
  const TypeRef& own = argument.type;
  const bool takesList = !type.arguments.empty() || type.isPointer || parameter.parts.size() > 1;
  if (is(argument.value, Sort::Pointer) || is(argument.value, Sort::Text))
    return type.isPointer ? 2 : 0;
  if (isNumeric(argument.value))
    return takesList ? 0 : 2;
  if (isList(argument.value) || (own && own->isList))
    return takesList ? 2 : 0;
  return own && llvm::StringRef(own->key.spelling).ends_with(type.last()) ? 3 : 1;
}

} // namespace

std::vector<Value> Run::objectsOf(const Operands& arguments) const {
  std::vector<Value> values;
  values.reserve(arguments.size());
  for (const Operand& argument : arguments)
    values.push_back(object(argument).value);
  return values;
}

Operand Run::call(const Node& node) {
  const Node& callee = node.parts[0];
  const bool isMethod = callee.is(Syntax::Member);
  Operand receiver = isMethod ? evaluate(callee.parts[0]) : Operand();
  Operands arguments = evaluateAll(llvm::ArrayRef(node.parts).drop_front());
  notePipeline(arguments);
  Operand result =
      isMethod ? callMethod(node, std::move(receiver), arguments) : callFunction(node, arguments);
  // Such code is often kept, and run later.
  for (const Node& argument : llvm::drop_begin(node.parts))
    if (argument.is(Syntax::Lambda))
      perhaps([&] {
        set(drawState, made({Sort::Record}));
        callLambda(argument, {});
      });
  return result;
}

Operand Run::callFunction(const Node& node, Operands& arguments) {
  const Node& callee = node.parts[0];
  const Name& name = callee.name;
  if (!callee.is(Syntax::Name) || isLocal(name)) {
    const Value function = evaluate(callee).value;
    return is(function, Sort::Lambda) ? callLambda(*function->lambda, arguments)
                                      : callUnknown(node.token, nullptr, arguments);
  }
  const llvm::StringRef word = name.last();
  if (const ApiRow* row = word.starts_with("vk") || word.starts_with("D3D")
                              ? apiCall(word, arguments.size())
                              : nullptr)
    return callApi(*row, node.token, nullptr, arguments);
  // The static forms of d3dx12.h take their object first.
  if (name.words.size() == 2 && apiShape(name.words[0]) && !arguments.empty()) {
    Operands rest(arguments.begin() + 1, arguments.end());
    arguments[0].type = typeNamed({.words = {name.words[0]}}, frame().scope);
    return callApiMethod(node, arguments[0], rest).value_or(Operand());
  }
  if (std::optional<Operand> result = callLibrary(node, arguments))
    return std::move(*result);
  const Meanings meanings = lookUp(name, frame().scope);
  if (!meanings.empty() && meanings.front().kind == Declared::Kind::Function) {
    const bool hasSelf = frame().self && meanings.front().scope.owner;
    const Operand self{.place = frame().self};
    return callDeclared(meanings, name, node.token, hasSelf ? &self : nullptr, arguments);
  }
  const TypeRef type = typeNamed(name, frame().scope);
  const bool isType = (!meanings.empty() && meanings.front().kind < Declared::Kind::Variable) ||
                      (type && (type->api || type->isList)) || cpp::isBuiltInType(word) ||
                      word.ends_with("_t") || word.starts_with("UINT") || word.ends_with("string");
  if (isType)
    return construct(type, std::move(arguments), node.token);
  return callUnknown(node.token, nullptr, arguments);
}

Operand Run::callMethod(const Node& node, Operand receiver, Operands& arguments) {
  const Name& name = node.parts[0].name;
  // `this` where following began.
  const bool isOwn = node.parts[0].parts[0].name.last() == "this";
  if (isOwn)
    receiver.type = std::make_shared<const Type>(Type{.record = frame().scope.owner});
  receiver = object(std::move(receiver));
  if (receiver.type)
    if (const Meanings methods = membersOf(*receiver.type, name.last());
        !methods.empty() && methods.front().kind == Declared::Kind::Function) {
      if (!receiver.place && !isOwn)
        receiver.place = allocate(receiver.value);
      return callDeclared(methods, name, node.token, receiver.place ? &receiver : nullptr,
                          arguments);
    }
  if (std::optional<Operand> result = callApiMethod(node, receiver, arguments))
    return std::move(*result);
  if (const ApiRow* row = apiCall(name.last(), arguments.size()))
    return callApi(*row, node.token, &receiver, arguments);
  if (std::optional<Operand> result = callLibraryMethod(node, receiver, arguments))
    return std::move(*result);
  Operand result = callUnknown(node.token, &receiver, arguments);
  // A factory: `pipeline.CreateSubobject<T>()`.
  if (name.arguments.size() == 1)
    if (TypeRef type = typeOfArgument(name.arguments[0], frame().scope); type && type->api)
      return addressOf({.type = std::move(type), .place = allocate(nullptr)});
  return result;
}

Value Run::emptyListsOf(const TypeRef& type) {
  const Class& record = *type->record;
  // A method that is not followed could fill them.
  if (llvm::is_contained(llvm::map_range(record.members, std::mem_fn(&cpp::Statement::form)),
                         cpp::Form::Function))
    return nullptr;
  Datum lists{.sort = Sort::Record};
  for (const cpp::Statement& field : record.members)
    if (field.isField() && field.declarators.size() == 1 && field.declarators[0].valueEnd == 0 &&
        declarations_.leadsToApi(field))
      if (const TypeRef list = member({.type = type}, field.name()).type;
          list && list->isList && !list->isPointer && list->arguments.size() == 1)
        lists.parts.push_back({field.name().str(), listOf({})});
  return lists.parts.empty() ? nullptr : made(std::move(lists));
}

Operand Run::construct(const TypeRef& type, Operands arguments, const cpp::Token* token,
                       std::optional<Place> place) {
  const Operand only = arguments.size() == 1 ? arguments.front() : Operand();
  if (type && type->isList && !type->isPointer) {
    if (isList(only.value) || is(only.value, Sort::Stored))
      return {converted(only, type), type};
    const std::optional<std::int64_t> count = arguments.empty() ? 0 : integerIn(only.value);
    const bool isArray = type->key.spelling.empty() || type->arguments.size() > 1;
    if (count && *count >= 0)
      return {made({.sort = Sort::Record,
                    .rest = type->element && type->element->record ? nullptr : integer(0),
                    .isList = true,
                    .length = isArray ? type->length : static_cast<std::size_t>(*count)}),
              type};
  } else if (type && type->api && !type->isPointer) {
    // A copy, or a list in braces.
    if (arguments.size() == 1 && !is(only.value, Sort::Symbol) && !isNumeric(only.value))
      return {conformed(only.value, *type->api), type};
    const bool isDefault = arguments.size() == 1 && is(only.value, Sort::Symbol);
    return {recordOf(*type->api, isDefault ? Operands() : arguments, token), type};
  } else if (type && type->record && !type->isPointer) {
    if (only.type && only.type->record == type->record)
      return {only.value, type};
    Meanings constructors = membersOf(*type, type->record->name);
    llvm::erase_if(constructors, [](const Declared& one) {
      return one.kind != Declared::Kind::Function ||
             (one.name != one.statement->tokens.data() && one.name[-1].is('~'));
    });
    const Operand self{nullptr, type,
                       place ? *place : allocate(arguments.empty() ? emptyListsOf(type) : nullptr)};
    if (const Value result = callDeclared(constructors, {}, token, &self, arguments).value;
        result && !read(*self.place))
      return {result, type};
    return {read(*self.place), type};
  } else if (arguments.size() <= 1) {
    const bool isReal = type && (type->key.spelling == "float" || type->key.spelling == "double");
    const bool isCleared = arguments.empty() && (!type || type->isPointer);
    return {isCleared ? integer(0) : isReal ? nullptr : only.value, type};
  }
  return {callUnknown(token, nullptr, arguments).value, type};
}

const Declared* Run::overloadFor(const Meanings& functions, const Operands& arguments,
                                 const Name& name) {
  const Declared* best = nullptr;
  int bestFit = -1;
  bool isTied = false;
  const bool hasArguments = !name.arguments.empty() && name.templated + 1 == name.words.size();
  for (const Declared& function : functions) {
    if (function.kind != Declared::Kind::Function)
      continue;
    const std::vector<Node>& parameters = declarations_.headOf(*function.statement).parameters;
    if (parameters.size() < arguments.size() ||
        (hasArguments && !function.statement->isTemplate()) ||
        (parameters.size() > arguments.size() &&
         parameters[arguments.size()].parts[0].is(Syntax::Nothing)))
      continue;
    int fit = function.statement->isTemplate() ? 0 : 1;
    for (const auto [argument, parameter] : llvm::zip(arguments, parameters))
      fit += 2 * fitOf(argument, parameter);
    // A declaration and its definition, or twins for constant objects, are one.
    const auto isSameType = [](const Node& one, const Node& other) {
      return one.name.words == other.name.words;
    };
    if (fit == bestFit)
      isTied |=
          !llvm::equal(parameters, declarations_.headOf(*best->statement).parameters, isSameType);
    if (fit > bestFit)
      std::tie(best, bestFit, isTied) = std::tuple(&function, fit, false);
  }
  return isTied ? nullptr : best;
}

bool Run::isWorthFollowing(const Declared& definition, const Name& name, const Operand* receiver,
                           const Operands& arguments) {
  const cpp::Statement& statement = *definition.statement;
  if (llvm::any_of(frames_, [&](const Frame& one) { return one.function == &statement; }))
    return false;
  const auto any = [&](auto isWanted) {
    return llvm::any_of(arguments, [&](const Operand& one) { return isWanted(object(one).value); });
  };
  if (!declarations_.leadsToApi(statement)) {
    // What reads a shader's file is known by what it is given.
    const bool loadsShader = any([](const Value& value) {
      return is(value, Sort::Shader) || (is(value, Sort::Text) && namesShaderFile(value->text));
    });
    return statement.tokens.size() <= smallFunction &&
           (!loadsShader || (receiver && !statement.hasType));
  }
  // It may draw with what its caller has set.
  const Value& states = variables_[drawState].value;
  const bool hasState = states && !states->parts.empty();
  return statement.tokens.size() <= (hasState ? hugeFunction : largeFunction) ||
         !name.arguments.empty() || (receiver && callDepth_ > 1 && !receiver->type) ||
         any([&](const Value& value) {
           if (is(value, Sort::Record))
             return value->holdsApi || (value->isList && !value->parts.empty()) ||
                    llvm::any_of(value->parts,
                                 [](const Part& part) { return is(part.value, Sort::SizeOf); });
           return value && value->sort != Sort::Stored && value->sort != Sort::Parameter &&
                  (value->sort != Sort::Integer || statement.tokens.size() <= hugeFunction);
         });
}

Run::Callee Run::calleeOf(const Declared& declared, const Meanings& definitions) {
  const bool isOverridden = declared.statement->isVirtual && mayBindByName(declared.name->text);
  Callee callee{nullptr, isOverridden, isOverridden};
  for (const Declared& one : definitions) {
    if (one.kind != Declared::Kind::Function || !declarations_.leadsToApi(*one.statement))
      continue;
    callee.mayUseApi = true;
    // The closing brace follows the last of these.
    callee.maySetState |= llvm::any_of(one.statement->body(), [&](const cpp::Token& token) {
      return token.isName() && (&token)[1].is('(') &&
             declarations_.outline().leadsToApi(token.text) &&
             !token.text.starts_with_insensitive("get") &&
             (!isApiWord(token.text) || token.text.contains("Set"));
    });
  }
  return callee;
}

Operand Run::callDeclared(const Meanings& functions, const Name& name, const cpp::Token* token,
                          const Operand* receiver, Operands& arguments) {
  const Declared* declared = overloadFor(functions, arguments, name);
  if (!declared) {
    Meanings all;
    for (const Declared& one : functions)
      all.append(declarations_.definitionsOf(one, *frame().scope.source));
    return callUnknown(token, receiver, arguments,
                       functions.empty() ? std::nullopt
                                         : std::optional(calleeOf(functions.front(), all)));
  }
  const Function& head = declarations_.headOf(*declared->statement);
  if (callDepth_ <= 1)
    stepsAtCall_ = steps_;
  const bool mayEnter = callDepth_ < deepestCall && steps_ - stepsAtCall_ < stepsForHelpers;
  Meanings definitions = declarations_.definitionsOf(*declared, *frame().scope.source);
  Callee callee = calleeOf(*declared, definitions);
  callee.head = &head;
  llvm::erase_if(definitions, [&](const Declared& one) {
    return !mayEnter || !isWorthFollowing(one, name, receiver, arguments);
  });
  if (definitions.empty()) {
    if (const Value holder =
            receiver && receiver->place ? variables_[receiver->place->variable].stored : nullptr;
        holder && callee.mayUseApi && !mayEnter && !isConstMethod(*declared->statement))
      trace_.events.push_back({Event::Kind::Skipped, holder});
    Operand result = callUnknown(token, receiver, arguments, callee);
    result.type =
        declared->statement->isTemplate() ? nullptr : typeNamed(head.result, declared->scope);
    return result;
  }
  for (const Node& parameter : llvm::drop_begin(head.parameters, arguments.size()))
    arguments.push_back(within(declared->scope, [&] { return evaluate(parameter.parts[0]); }));
  if (definitions.size() == 1)
    return enter(definitions.front(), name, receiver, arguments, token);
  // Each is that of another backend.
  for (const Declared& definition : definitions)
    perhaps([&] { enter(definition, name, receiver, arguments, token); });
  return {};
}

void Run::addTemplateArguments(const Declared& definition, const Name& name,
                               const Operands& arguments, Scope& scope) {
  const Function& head = declarations_.headOf(*definition.statement);
  const bool isGiven = name.templated + 1 == name.words.size();
  for (const auto [index, wanted] : llvm::enumerate(templateParametersOf(*definition.statement))) {
    // A method that is defined outside its class repeats the class's parameters.
    if (llvm::is_contained(llvm::make_first_range(scope.arguments), wanted))
      continue;
    TypeRef type = isGiven && index < name.arguments.size()
                       ? typeOfArgument(name.arguments[index], frame().scope)
                       : nullptr;
    for (const auto [parameter, argument] : llvm::zip(head.parameters, arguments)) {
      if (type || !argument.type)
        continue;
      const Name& written = parameter.name;
      const Value list = object(argument).value;
      const TypeRef element = argument.type->isList ? argument.type->element : argument.type;
      if (parameter.parts.size() > 1 && parameter.parts[1].name.last() == wanted && list &&
          list->length)
        type = std::make_shared<const Type>(
            Type{.constant = integer(static_cast<std::int64_t>(*list->length))});
      else if (written.last() == wanted)
        type = written.isPointer || parameter.parts.size() > 1 ? element : argument.type;
      else if (!written.arguments.empty() && cpp::spelled(written.arguments[0]) == wanted)
        type = argument.type->arguments.empty() ? nullptr : argument.type->arguments[0];
      if (type && written.isPointer && type->isPointer) {
        Type plain = *type;
        plain.isPointer = false;
        type = std::make_shared<const Type>(std::move(plain));
      }
    }
    scope.arguments.emplace_back(wanted, std::move(type));
  }
}

void Run::initialiseMembers(const Function& constructor) {
  for (const Node& initialiser : constructor.initialisers) {
    Operands arguments = evaluateAll(initialiser.parts);
    const Meanings meanings = lookUp(initialiser.name, frame().scope);
    if (meanings.empty())
      continue;
    if (meanings.front().kind != Declared::Kind::Variable) {
      construct(typeNamed(initialiser.name, frame().scope), std::move(arguments), initialiser.token,
                frame().self);
    } else if (const Operand field = valueOf(meanings.front()); field.place) {
      write(*field.place, construct(field.type, std::move(arguments), initialiser.token).value,
            initialiser.token);
    }
  }
}

Operand Run::enter(const Declared& definition, const Name& name, const Operand* receiver,
                   const Operands& arguments, const cpp::Token* token) {
  const cpp::Statement& statement = *definition.statement;
  const Function& function = declarations_.wholeOf(statement);
  followed_.insert(definition.name->file);
  Scope scope = definition.scope;
  addTemplateArguments(definition, name, arguments, scope);
  if (++callDepth_ == 2)
    origin_.call = token ? token->where() : SourceRange();
  const llvm::scope_exit leave([&] { --callDepth_; });
  Operand result = within(scope, [&] {
    const TypeRef type = typeNamed(function.result, scope);
    frame().function = &statement;
    frame().self = receiver ? receiver->place : std::nullopt;
    frame().doubt = statement.tokens.back().doubt;
    // The caller may go on filling in a descriptor that it is handed.
    frame().showsLocals = callDepth_ == 1 || !type || !(type->api || type->isList || type->record);
    for (const auto [parameter, argument] : llvm::zip(function.parameters, arguments))
      bind(parameter, argument, typeOfVariable(parameter));
    initialiseMembers(function);
    execute(function.body);
    if (callDepth_ == 1)
      for (const Local& parameter : frame().locals)
        noteDescriptors(read(parameter.place));
    std::vector<Operand> results = std::move(frame().results);
    if (results.size() == 1 && (function.result.isReference || function.result.isPointer) &&
        results[0].place)
      return Operand{results[0].value, type ? type : results[0].type, results[0].place};
    Operand all{.type = type || results.size() != 1 ? type : results[0].type};
    for (const Operand& one : results)
      all.value =
          &one == results.data() ? converted(one, type) : joined(all.value, converted(one, type));
    if (callDepth_ == 1)
      noteDescriptors(all.value);
    return all;
  });
  if (!result.value && !result.place) {
    const std::vector<Value> given = objectsOf(arguments);
    result.value = shadersAmong(given);
  }
  return result;
}

/// It sees the locals of the function that calls it, which is as a rule the one that made it.
Operand Run::callLambda(const Node& lambda, const Operands& arguments) {
  const bool isAtHome = frame().function && lambda.token >= frame().function->tokens.begin() &&
                        lambda.token < frame().function->tokens.end();
  if (!isAtHome)
    return {};
  std::vector<Operand> outer = std::exchange(frame().results, {});
  inScope([&] {
    for (const auto [index, one] : llvm::enumerate(llvm::drop_begin(lambda.parts)))
      bind(one, index < arguments.size() ? arguments[index] : Operand(), typeOfVariable(one));
    return execute(lambda.parts[0]);
  });
  const std::vector<Operand> results = std::exchange(frame().results, std::move(outer));
  return results.size() == 1 ? Operand{results[0].value, results[0].type} : Operand();
}

bool Run::mayBindByName(llvm::StringRef function) const {
  return (declarations_.outline().leadsToApi(function) && !isApiWord(function)) ||
         declarations_.outline().isDispatched(function) ||
         saysAny(function, {"bind", "constant", "apply"}) || function.starts_with("Render");
}

Operand Run::callUnknown(const cpp::Token* token, const Operand* receiver,
                         const Operands& arguments, std::optional<Callee> callee) {
  const llvm::StringRef name = token ? token->text : "";
  const Function* head = callee ? callee->head : nullptr;
  // The project's functions of the same name say nothing of another library's class.
  const bool isForeign =
      receiver && receiver->type && !receiver->type->record &&
      !receiver->type->key.spelling.empty() &&
      (belongsToApi(receiver->type->key.spelling) || !saysAny(name, {"bind", "constant", "apply"}));
  const bool mayUseApi = callee ? callee->mayUseApi : !isForeign && mayBindByName(name);
  if (const Value& states = variables_[drawState].value;
      states && !mayUseApi && name.starts_with("Draw"))
    for (const Part& state : states->parts)
      noteDraw(state.value, !receiver || !receiver->type);
  // It may keep a buffer, to bind it later.
  const bool mayBind = mayUseApi || (callee && saysAny(name, {"bind", "constant"}));
  const std::vector<Value> given = objectsOf(arguments);
  Value shaders = shadersAmong(given);
  const Value own = receiver && receiver->place ? read(*receiver->place) : nullptr;
  if (!shaders && (arguments.empty() || name == "read"))
    shaders = shadersAmong(receiver && receiver->value ? receiver->value : own);
  bool hasOutput = false;
  for (const auto [index, argument] : llvm::enumerate(arguments)) {
    const Value& value = given[index];
    const Name* type =
        head && index < head->parameters.size() ? &head->parameters[index].name : nullptr;
    const bool isOfApi = value && value->holdsApi;
    const bool mayChange = !(type && type->isConst) && (!isOfApi || (type && mayUseApi));
    if (!mayChange)
      noteDescriptors(value);
    if (mayBind && value && value->sort >= Sort::Record)
      trace_.events.push_back({Event::Kind::Escape, snapshot(value), nullptr, siteAt(token)});
    const std::optional<Place> output = is(argument.value, Sort::Pointer) ? argument.value->place
                                        : type && type->isReference       ? argument.place
                                                                          : std::nullopt;
    // Members and the API's objects are far more often used than replaced.
    const bool isKept = is(value, Sort::Stored) || is(value, Sort::Object) ||
                        is(value, Sort::Text) ||
                        (is(value, Sort::Record) && !isOfApi && !value->isList &&
                         llvm::none_of(value->parts, [](const Part& part) {
                           return isList(part.value) && part.value->length == 0U;
                         }));
    const bool isLoaded = shaders && argument.type ? !argument.type->record : shaders != nullptr;
    if (output && mayChange && (!isKept || (isLoaded && !is(value, Sort::Text)))) {
      write(*output, shaders, token);
      hasOutput = true;
    }
  }
  if (shaders && receiver && receiver->place && !arguments.empty() && !hasOutput &&
      name != "read" && saysAny(name, {"load", "open", "compile", "init"}))
    write(*receiver->place, is(own, Sort::Shader) && name != "open" ? nullptr : shaders, token);
  if (callee ? callee->maySetState : mayUseApi)
    set(drawState, made({Sort::Record}));
  return {shaders};
}

} // namespace hlsl_layout::calls
