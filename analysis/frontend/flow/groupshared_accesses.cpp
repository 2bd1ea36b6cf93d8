#include "analysis/frontend/flow/groupshared_accesses.h"

#include "analysis/frontend/bodies/intrinsics.h"
#include "analysis/frontend/flow/branches.h"
#include "analysis/frontend/flow/values.h"
#include "analysis/model/limits.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <set>

namespace hlsl_layout {
namespace {

/// Of code that may or may not be what a call runs.
constexpr Liveness guessedCall{
    .mayBeDead = true, .isGuessed = true, .firstThread = FirstThread::Maybe};

llvm::DenseMap<SymbolId, Unknown> lostNamesOf(const Program& program, const Faults& faults) {
  const Tokens& tokens = program.tokens();
  llvm::DenseMap<SymbolId, Unknown> names;
  for (const auto& [statement, fault] : faults.unreadableStatements)
    for (TokenIndex at = statement.begin; at < statement.end; at = tokens.after(at))
      if (tokens.isWord(at) && tokens.role(at) == WordRole::Plain &&
          !parseNumericName(tokens.text(at)))
        names.try_emplace(tokens.symbol(at), fault);
  return names;
}

bool isDeclaredNowhere(const Program& program, SymbolId symbol) {
  const Symbol& word = program.tokens().describe(symbol);
  return word.kind == TokenKind::Word && word.role == WordRole::Plain &&
         !program.lookup().isDeclared(symbol) && !parseNumericName(word.text) &&
         !isBuiltInName(word.text);
}

std::vector<bool> targetsOf(const Program& program, const Declarations& variables,
                            const llvm::DenseMap<SymbolId, Unknown>& lost, bool lacksInclude) {
  std::vector<bool> isTarget(program.tokens().symbolCount());
  for (SymbolId symbol = 0; lacksInclude && symbol < isTarget.size(); ++symbol)
    isTarget[symbol] = isDeclaredNowhere(program, symbol);
  for (const DeclarationId id : variables)
    isTarget[program.tokens().symbol(program.outline()[id].name)] = true;
  for (const auto& name : lost)
    isTarget[name.first] = true;
  return isTarget;
}

} // namespace

class AccessFinder::Walk {
public:
  Walk(AccessFinder& finder, EntryPoint& entry)
      : finder_(finder), calls_(finder.calls_), program_(finder.program_),
        tokens_(program_.tokens()), flow_(*finder.flow_), entry_(entry) {}

  void visit(Frame frame, Liveness outer) {
    if (finder_.reach_.leadsToTarget(frame.body.id) && isNewCall(frame, outer))
      visitNodes(frame, frame.body.firstOfCode, frame.body.size(), outer);
  }

  bool hasMetAbsentName() const { return hasMetAbsentName_; }

private:
  struct Call {
    std::vector<Values> arguments;
    Liveness liveness;

    bool operator==(const Call&) const = default;
  };

  /// After a few different calls, one with unknown arguments stands for all the rest.
  bool isNewCall(Frame& frame, Liveness& liveness) {
    constexpr std::size_t mostCalls = 8;
    std::vector<Call>& calls = made_[frame.body.id];
    if (calls.size() >= mostCalls) {
      frame.arguments.assign(frame.arguments.size(), anyConstant());
      liveness = {
          .mayBeDead = true, .isGuessed = liveness.isGuessed, .firstThread = FirstThread::Maybe};
    }
    Call call{frame.arguments, liveness};
    if (llvm::is_contained(calls, call))
      return false;
    calls.push_back(std::move(call));
    return true;
  }

  void visitNodes(Frame& frame, NodeId begin, NodeId end, Liveness outer) {
    const llvm::SaveAndRestore depth(depth_, depth_ + 1);
    if (depth_ > limits::callDepth)
      entry_.unknown = {
          format("calls are nested deeper than the limit of {0:N}", limits::callDepth),
          entry_.site.name};
    const Body& body = frame.body;
    Branches branches(frame, flow_, tokens_);
    for (NodeId node = begin; node < end && !entry_.unknown; ++node) {
      const NodeId name = body.is(node, NodeKind::Call) ? body.child(node) : node;
      if (!finder_.reach_.matters(tokens_.symbol(body[name].token)))
        continue;
      const bool isTarget = body.is(node, NodeKind::Name) && body[node].local == noLocal &&
                            finder_.isTarget_[tokens_.symbol(body[node].token)];
      const Callees callees = calls_.calleesOf(body, node);
      if (!isTarget && callees.functions.empty())
        continue;
      const Liveness liveness = outer | branches.livenessOf(node);
      if (liveness.isDead)
        continue;
      if (isTarget)
        visitName(frame, node, liveness);
      visitCallees(frame, node, callees, liveness);
    }
  }

  void visitCallees(Frame& frame, NodeId node, const Callees& callees, Liveness liveness) {
    // A call may go to any overload, so their number multiplies that of the calls.
    followed_ += callees.functions.size();
    if (followed_ > limits::followedCalls)
      entry_.unknown = {format("it makes more than the limit of {0:N} calls, each possible "
                               "overload counted",
                               limits::followedCalls),
                        entry_.site.name};
    if (callees.functions.size() > 1 || !callees.isComplete())
      liveness = liveness | guessedCall;
    for (const DeclarationId callee : callees.functions)
      if (finder_.reach_.leadsToTarget(callee))
        visit(flow_.enter(frame, node, callee), liveness);
    if (!callees.functions.empty())
      visitDefaults(tokens_.symbol(program_.outline()[callees.functions.front()].name));
  }

  /// Those of every function of that name, since a prototype may hold them.
  void visitDefaults(SymbolId function) {
    if (!defaultsSeen_.insert(function).second)
      return;
    for (const DeclarationId id : program_.lookup().named(function)) {
      if (!finder_.reach_.leadsToTarget(id))
        continue;
      Frame frame = flow_.enterWithAnyArguments(id);
      visitNodes(frame, 0, frame.body.firstOfCode, guessedCall);
    }
  }

  void visitName(Frame& frame, NodeId name, Liveness liveness) {
    const TokenIndex token = frame.body[name].token;
    const auto lost = finder_.lostNames_.find(tokens_.symbol(token));
    if (lost != finder_.lostNames_.end() && !program_.lookup().isDeclared(lost->first) &&
        !tokens_.is(token - 1, "."))
      entry_.unknown = lost->second;
    hasMetAbsentName_ |= finder_.absence_ && isDeclaredNowhere(program_, tokens_.symbol(token)) &&
                         !program_.lookup().isTemplateParameter(token, frame.body.id);
    for (const DeclarationId id : program_.meaningsOf(frame.body, name))
      if (const auto index = finder_.indices_.find(id); index != finder_.indices_.end())
        addAccess(frame, name, index->second, program_.outline()[id].isStatic(), liveness);
  }

  void addAccess(Frame& frame, NodeId name, std::size_t variable, bool isStatic,
                 Liveness liveness) {
    const Body& body = frame.body;
    const Use use = classifyUse(body, name, tokens_);
    GroupsharedAccess access{.variable = variable,
                             .where = tokens_.rangeOf(body[name].token),
                             .kind = kindOf(body, use),
                             .mayBeDead = liveness.mayBeDead,
                             .isGuessed = liveness.isGuessed || body[name].mayBeLeaked};
    for (const NodeId step : use.path) {
      if (body.is(step, NodeKind::Member))
        access.path.push_back({.member = std::string(tokens_.text(body[step].token))});
      else
        access.path.push_back(
            {.index = isStatic ? flow_.evaluate(frame, body.child(step, 1)) : anyConstant()});
    }
    if (isStatic && use.form == UseForm::Updated)
      access.stored = fromData();
    else if (isStatic &&
             (use.form != UseForm::Assigned ||
              tokens_.spelling(body[use.value].span) != tokens_.spelling(body[use.whole].span)))
      access.stored = flow_.storedBy(frame, use).value_or(Values{});
    access.isReset = use.form == UseForm::Assigned && access.stored.isExactly(0) &&
                     liveness.firstThread == FirstThread::Surely;
    entry_.accesses.push_back(std::move(access));
  }

  AccessKind kindOf(const Body& body, const Use& use) {
    if (use.form != UseForm::Operand)
      return use.form == UseForm::Assigned ? AccessKind::Write : AccessKind::ReadWrite;
    if (use.user == noNode)
      return AccessKind::Read;
    if (const auto parts = body.childrenOf(use.user);
        body.is(use.user, NodeKind::Call) && body.is(parts[0], NodeKind::Name)) {
      const std::string_view callee = tokens_.text(body[parts[0]].token);
      if (callee.starts_with("Interlocked") && parts[1] == use.whole)
        return AccessKind::Atomic;
      if (callee == "DispatchMesh" && parts.back() == use.whole && parts.size() == 5)
        return AccessKind::MeshPayload;
    }
    AccessKind kind = AccessKind::Read;
    for (const DeclarationId id : calls_.calleesOf(body, use.user).functions) {
      const Local* parameter = calls_.parameterFor(body, use.whole, id);
      if (parameter && becomesPayload(program_.bodyOf(id), *parameter))
        return AccessKind::MeshPayload;
      if (parameter && parameter->copiesOut)
        kind = parameter->copiesIn ? AccessKind::ReadWrite : AccessKind::Write;
    }
    return kind;
  }

  bool becomesPayload(const Body& body, const Local& parameter) {
    const llvm::SaveAndRestore depth(depth_, depth_ + 1);
    if (entry_.stage != Stage::Amplification || depth_ > limits::callDepth)
      return false;
    if (const auto [known, isNew] = payloads_.try_emplace(&parameter, false); !isNew)
      return known->second;
    const bool result = llvm::any_of(parameter.uses, [&](NodeId use) {
      return kindOf(body, classifyUse(body, use, tokens_)) == AccessKind::MeshPayload;
    });
    return payloads_[&parameter] = result;
  }

  AccessFinder& finder_;
  Calls& calls_;
  Program& program_;
  const Tokens& tokens_;
  ValueFlow& flow_;
  EntryPoint& entry_;
  std::map<DeclarationId, std::vector<Call>> made_;
  std::set<SymbolId> defaultsSeen_;
  std::map<const Local*, bool> payloads_;
  std::size_t depth_ = 0;
  std::size_t followed_ = 0;
  bool hasMetAbsentName_ = false;
};

AccessFinder::AccessFinder(Calls& calls, const Declarations& variables, const Faults& faults,
                           const Unknown* absence)
    : calls_(calls), program_(calls.program()), flow_(std::in_place, calls),
      lostNames_(lostNamesOf(program_, faults)), absence_(absence),
      isTarget_(targetsOf(program_, variables, lostNames_, absence != nullptr)),
      reach_(program_.outline(), program_.lookup(), isTarget_) {
  for (const auto [index, id] : llvm::enumerate(variables))
    indices_[id] = index;
}

void AccessFinder::follow(const Declarations& functions, EntryPoint& entry) {
  Walk walk(*this, entry);
  for (const DeclarationId function : functions)
    if (reach_.leadsToTarget(function))
      walk.visit(flow_->enterFromOutside(function), {});
  for (const DeclarationId code : reach_.implicitCode())
    walk.visit(flow_->enterWithAnyArguments(code), guessedCall);
  if (walk.hasMetAbsentName() && !entry.unknown)
    entry.unknown = *absence_;
}

Values AccessFinder::initialValueOf(DeclarationId variable) {
  Frame frame{.body = program_.bodyOf(variable)};
  return flow_->evaluateStored(frame, frame.body.root());
}

} // namespace hlsl_layout
