#include "analysis/host/cpp/calls/run.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

namespace hlsl_layout::calls {
namespace {

/// After so many rounds or steps, a loop runs once more with its counter unknown.
constexpr std::size_t mostRounds = 24;
constexpr std::size_t mostLoopSteps = 3000;

SourceRange rangeOf(cpp::Tokens tokens) {
  if (tokens.empty() || tokens.front().file != tokens.back().file ||
      tokens.front().offset > tokens.back().offset)
    return {};
  return {tokens.front().file, tokens.front().offset, tokens.back().where().end};
}

} // namespace

Run::Flow Run::execute(const Node& node) {
  ++nesting_;
  const llvm::scope_exit leave([&] { --nesting_; });
  if (!takeStep())
    return Flow::Return;
  if (callDepth_ == 1 &&
      (node.is(Syntax::Sequence) || node.is(Syntax::Return) || node.is(Syntax::If)))
    origin_.statement = rangeOf(node.tokens);
  switch (node.syntax) {
  case Syntax::Block: return inScope([&] { return executeAll(node.parts); });
  case Syntax::Sequence: return executeAll(node.parts);
  case Syntax::Variable: declare(node); break;
  case Syntax::LocalType: declareTypes(node); break;
  case Syntax::If: return executeIf(node);
  case Syntax::Loop: return inScope([&] { return executeLoop(node); });
  case Syntax::RangeLoop: return executeRangeLoop(node);
  case Syntax::Switch: return inScope([&] { return executeSwitch(node); });
  case Syntax::Return:
    if (!node.parts.empty()) {
      Operand result = evaluate(node.parts[0]);
      frame().results.push_back(std::move(result));
    }
    return Flow::Return;
  case Syntax::Break: return Flow::Break;
  case Syntax::Continue: return Flow::Continue;
  default:
    // A descriptor may be made and dropped.
    if (const Operand result = evaluate(node); node.is(Syntax::Call) && !result.place)
      noteDescriptors(result.value);
  }
  return Flow::Next;
}

Run::Flow Run::executeAll(llvm::ArrayRef<Node> statements) {
  for (const Node& statement : statements)
    if (const Flow flow = execute(statement); flow != Flow::Next)
      return flow;
  return Flow::Next;
}

Run::Flow Run::inScope(llvm::function_ref<Flow()> work) {
  const std::size_t outer = frame().locals.size();
  const Class* owner = frame().scope.owner;
  const Flow flow = work();
  for (const Local& local : llvm::drop_begin(frame().locals, outer))
    if (local.isOwn && frame().showsLocals)
      noteDescriptors(read(local.place));
  frame().locals.resize(outer);
  frame().scope.owner = owner;
  return flow;
}

Run::Flow Run::executeIf(const Node& node) {
  const Value condition = evaluate(node.parts[0]).value;
  const auto branch = [&](std::size_t index) {
    return inScope([&] { return execute(node.parts[index]); });
  };
  if (is(condition, Sort::Integer))
    return branch(isZero(condition) ? 2 : 1);
  Flow then = Flow::Next;
  Flow otherwise = Flow::Next;
  const Changes first = attempt([&] { then = branch(1); });
  const Changes second = attempt([&] { otherwise = branch(2); });
  // A way that returns leaves nothing for what follows.
  const bool endsFirst = then == Flow::Return && otherwise != Flow::Return;
  const bool endsSecond = otherwise == Flow::Return && then != Flow::Return;
  join(endsFirst ? second : first, endsSecond ? first : second);
  return std::min(then, otherwise);
}

Run::Flow Run::executeLoop(const Node& node) {
  const Node& body = node.parts[3];
  execute(node.parts[0]);
  const std::size_t start = steps_;
  for (std::size_t rounds = 0; rounds < mostRounds && steps_ - start < mostLoopSteps; ++rounds) {
    const Value condition = evaluate(node.parts[1]).value;
    if (isZero(condition))
      return Flow::Next;
    if (!is(condition, Sort::Integer) || node.parts[2].parts.empty())
      break;
    if (const Flow flow = execute(body); flow >= Flow::Break)
      return flow == Flow::Return ? flow : Flow::Next;
    execute(node.parts[2]);
  }
  forget(node.parts[2].tokens);
  perhaps([&] { execute(body); });
  return Flow::Next;
}

Run::Flow Run::executeRangeLoop(const Node& node) {
  const Operand list = object(evaluate(node.parts[1]));
  const Node& body = node.parts[2];
  const auto round = [&](const std::string& key) {
    return inScope([&] {
      Operand one{partOf(list.value, key), list.type ? list.type->element : nullptr};
      if (list.place)
        one.place = *list.place / Step{key};
      bind(node.parts[0], one, typeNamed(node.parts[0].name, frame().scope));
      return execute(body);
    });
  };
  const std::size_t length = isList(list.value) ? list.value->length.value_or(SIZE_MAX) : SIZE_MAX;
  const std::size_t start = steps_;
  std::size_t index = 0;
  for (; index < length && length <= mostRounds && steps_ - start < mostLoopSteps; ++index)
    if (const Flow flow = round(std::to_string(index)); flow >= Flow::Break)
      return flow == Flow::Return ? flow : Flow::Next;
  if (index < length)
    perhaps([&] { round("*" + std::to_string(++serial_)); });
  return Flow::Next;
}

Run::Flow Run::executeSwitch(const Node& node) {
  const llvm::ArrayRef<Node> body = node.parts[1].is(Syntax::Block)
                                        ? llvm::ArrayRef(node.parts[1].parts)
                                        : llvm::ArrayRef(node.parts[1]);
  const auto runFrom = [&](const Node* start) {
    return executeAll({start, body.end()}) == Flow::Return ? Flow::Return : Flow::Next;
  };
  if (node.parts[0].is(Syntax::Nothing))
    return runFrom(body.begin());
  const Value selector = evaluate(node.parts[0]).value;
  std::vector<const Node*> possible;
  const Node* otherwise = body.end();
  for (const Node& label : body) {
    if (!label.is(Syntax::Case))
      continue;
    if (label.parts.empty()) {
      otherwise = &label;
      continue;
    }
    const Value matches =
        calculated(cpp::Operator::Equal, selector, evaluate(label.parts[0]).value, {});
    if (integerIn(matches) == 1)
      return runFrom(&label);
    if (!isZero(matches) && (&label + 1 == body.end() || !(&label)[1].is(Syntax::Case)))
      possible.push_back(&label);
  }
  if (possible.empty())
    return runFrom(otherwise);
  possible.push_back(otherwise);
  std::vector<Changes> ways;
  for (const Node* label : possible) {
    Flow flow = Flow::Next;
    if (Changes changes = attempt([&] { flow = runFrom(label); }); flow != Flow::Return)
      ways.push_back(std::move(changes));
  }
  if (ways.empty())
    return Flow::Return;
  Changes all = ways.front();
  for (const Changes& way : llvm::drop_begin(ways))
    all = attempt([&] { join(all, way); });
  join(all, all);
  return Flow::Next;
}

void Run::bind(const Node& variable, const Operand& value, const TypeRef& type) {
  if (!variable.token)
    return;
  noteStride(variable.token->text, value.value);
  Local local{variable.token->text, {}, type};
  // What is passed says more than `auto`, `void*` or a pointer to an array's start.
  if (!type ||
      (type->isPointer && value.type && (value.type->isList || (!type->record && !type->api))))
    local.type = value.type;
  const bool isPointer =
      variable.name.isPointer || (local.type && local.type->isPointer) || variable.parts.size() > 1;
  if (variable.name.isReference && value.place)
    local.place = *value.place;
  else if (isPointer && (is(value.value, Sort::Record) || is(value.value, Sort::Stored)) &&
           value.place)
    local.place = allocate(addressOf(value).value);
  else
    local.place = allocate(converted(value, type));
  frame().locals.push_back(std::move(local));
}

void Run::declare(const Node& variable) {
  const TypeRef type = typeOfVariable(variable);
  const Node& initialiser = variable.parts[0];
  if (!initialiser.is(Syntax::Nothing) && !initialiser.is(Syntax::Construct))
    bind(variable, evaluate(initialiser), type);
  else
    bind(variable, {construct(type, evaluateAll(initialiser.parts), variable.token).value, type},
         type);
  frame().locals.back().isOwn = !variable.name.isReference;
  // It keeps the number that an earlier call has left in it.
  if (const Place& place = frame().locals.back().place;
      variable.name.isStatic && !variable.name.isConst && place.path.empty() &&
      is(read(place), Sort::Integer))
    set(place.variable, nullptr);
}

void Run::declareTypes(const Node& node) {
  const Class& types = declarations_.localTypesIn(node.tokens, frame().scope);
  frame().scope.owner = &types;
  for (const cpp::Statement& statement : types.members)
    for (const cpp::Declarator& declarator : statement.declarators)
      for (const Declared& one :
           Declarations::declaredBy(statement, statement.textAt(declarator.name), frame().scope))
        if (one.kind == Declared::Kind::Variable) {
          Local local{one.name->text, allocate(nullptr), typeOfVariable(one)};
          frame().locals.push_back(std::move(local));
        }
}

/// Code that is not understood may change any local that it names.
void Run::forget(cpp::Tokens tokens) {
  for (const cpp::Token& token : tokens)
    for (const Local& local : llvm::reverse(frame().locals))
      if (local.name == token.text) {
        write(local.place, nullptr, &token);
        break;
      }
}

} // namespace hlsl_layout::calls
