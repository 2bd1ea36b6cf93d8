#pragma once

#include "analysis/host/cpp/calls/declarations.h"
#include "analysis/host/cpp/calls/trace.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <deque>

namespace hlsl_layout::calls {

/// Follows each function of the source's own file that leads to the API.
Trace traceFile(const std::string& path, Declarations& declarations);

/// What an expression comes to.
struct Operand {
  Value value;
  TypeRef type;
  /// Set if it can be assigned to.
  std::optional<Place> place;
};
using Operands = std::vector<Operand>;

/// Follows one function in the order of its statements, and into the helpers that it calls. Where a
/// condition is not known both ways are taken, and only what they agree on remains. So each value
/// that it reports is that of some way through the code.
class Run {
public:
  using Files = llvm::DenseSet<const SourceFile*>;

  /// Adds to `followed` the files whose code it reads.
  Run(Declarations& declarations, Trace& trace, Files& followed);

  void follow(const Declared& function);
  /// Of a global or a static member that has a value.
  void readVariable(const Declared& variable);

private:
  enum class Flow : std::uint8_t { Next, Continue, Break, Return };
  struct Local {
    llvm::StringRef name;
    Place place;
    TypeRef type;
    /// It is no reference to another.
    bool isOwn = false;
  };
  struct Frame {
    Scope scope;
    const cpp::Statement* function = nullptr;
    /// Unset where following began, so that members stand for themselves.
    std::optional<Place> self;
    std::vector<Local> locals;
    std::vector<Operand> results;
    /// What its locals hold at their end is final.
    bool showsLocals = true;
    /// Other builds may lack a token with another doubt than this.
    cpp::Doubt doubt = 0;
    std::size_t number = 0;
  };
  struct Variable {
    Value value;
    /// Of a member or a global: its `Stored`.
    Value stored;
  };
  /// What is known of a function that is not entered.
  struct Callee {
    const Function* head = nullptr;
    bool mayUseApi = false;
    bool maySetState = false;
  };
  using Changes = std::map<std::size_t, Value>;

  Frame& frame() { return frames_.back(); }
  bool takeStep();
  Site siteAt(const cpp::Token* token) const;
  /// In a frame that has only that scope.
  Operand within(const Scope& scope, llvm::function_ref<Operand()> work);

  // run_memory.cpp
  Place allocate(Value value);
  Place storedAt(const cpp::Token& name, const Declared* declared);
  Value read(const Place& place) const;
  void write(const Place& place, Value value, const cpp::Token* token);
  void set(std::size_t variable, Value value);
  /// What it points to, or else itself.
  Operand pointee(Operand operand) const;
  /// Through all pointers.
  Operand object(Operand operand) const;
  static Operand addressOf(Operand operand);
  Value snapshot(const Value& value, std::size_t depth = 0);
  /// Runs it, and takes back and returns what it changed.
  Changes attempt(llvm::function_ref<void()> work);
  void join(const Changes& first, const Changes& second);
  void perhaps(llvm::function_ref<void()> work);

  // run_names.cpp
  Meanings lookUp(const Name& name, const Scope& scope);
  Meanings membersOf(const Type& type, llvm::StringRef name, std::size_t depth = 0);
  TypeRef typeNamed(const Name& name, const Scope& scope);
  TypeRef plainTypeNamed(const Name& name, const Scope& scope);
  TypeRef typeDeclaredBy(const Declared& declared);
  TypeRef typeOfArgument(cpp::Tokens argument, const Scope& scope);
  TypeRef typeOfVariable(const Node& variable);
  TypeRef typeOfVariable(const Declared& variable);
  /// With its class, if it is defined outside of that.
  Scope scopeInside(const Declared& declared);
  bool isLocal(const Name& name);
  Operand evaluateName(const Node& node);
  Operand valueOf(const Declared& variable);
  Value initialValueOf(const Declared& variable, const TypeRef& type);
  Value enumeratorOf(const Declared& enumerator);
  Value compiledShaderNamed(const cpp::Token& name);

  // run_expressions.cpp
  Operand evaluate(const Node& node);
  Operands evaluateAll(llvm::ArrayRef<Node> nodes);
  Value literalOf(const Node& node);
  Operand member(Operand whole, llvm::StringRef name);
  Operand element(Operand list, const Node& node);
  static Operand elementAt(const Operand& list, const std::string& key);
  Operand evaluatePrefix(const Node& node);
  Value offsetOf(const Name& type, std::string member, const cpp::Token& token);
  Operand evaluateAssignment(const Node& node);
  Operand evaluateConditional(const Node& node);
  Operand evaluateCast(const Node& node);
  Value evaluateSize(const Node& node);
  Value evaluateBraces(const Node& node);
  /// From a list of keys and values.
  Value mapOf(const Datum& pairs, const TypeRef& element);
  /// As a variable of that type holds it.
  Value converted(const Operand& operand, const TypeRef& type);

  // run_statements.cpp
  Flow execute(const Node& node);
  Flow executeAll(llvm::ArrayRef<Node> statements);
  Flow inScope(llvm::function_ref<Flow()> work);
  Flow executeIf(const Node& node);
  Flow executeLoop(const Node& node);
  Flow executeRangeLoop(const Node& node);
  Flow executeSwitch(const Node& node);
  void declare(const Node& variable);
  void declareTypes(const Node& node);
  void bind(const Node& variable, const Operand& value, const TypeRef& type);
  void forget(cpp::Tokens tokens);

  // run_calls.cpp
  std::vector<Value> objectsOf(const Operands& arguments) const;
  Operand call(const Node& node);
  Operand callFunction(const Node& node, Operands& arguments);
  Operand callMethod(const Node& node, Operand receiver, Operands& arguments);
  /// A plain struct of the project, whose vectors of the API's structs start out empty; or null.
  Value emptyListsOf(const TypeRef& type);
  Operand construct(const TypeRef& type, Operands arguments, const cpp::Token* token,
                    std::optional<Place> place = std::nullopt);
  const Declared* overloadFor(const Meanings& functions, const Operands& arguments,
                              const Name& name);
  Callee calleeOf(const Declared& declared, const Meanings& definitions);
  Operand callDeclared(const Meanings& functions, const Name& name, const cpp::Token* token,
                       const Operand* receiver, Operands& arguments);
  bool isWorthFollowing(const Declared& definition, const Name& name, const Operand* receiver,
                        const Operands& arguments);
  Operand enter(const Declared& definition, const Name& name, const Operand* receiver,
                const Operands& arguments, const cpp::Token* token);
  void addTemplateArguments(const Declared& definition, const Name& name, const Operands& arguments,
                            Scope& scope);
  void initialiseMembers(const Function& constructor);
  Operand callLambda(const Node& lambda, const Operands& arguments);
  bool mayBindByName(llvm::StringRef function) const;
  Operand callUnknown(const cpp::Token* token, const Operand* receiver, const Operands& arguments,
                      std::optional<Callee> callee = std::nullopt);

  // run_library.cpp
  std::optional<Operand> callLibrary(const Node& node, Operands& arguments);
  std::optional<Operand> callLibraryMethod(const Node& node, const Operand& receiver,
                                           Operands& arguments);
  std::optional<Operand> callListMethod(const Node& node, const Operand& list, Operands& arguments);

  // run_api.cpp
  std::optional<Operand> callApiMethod(const Node& node, Operand receiver, Operands& arguments);
  Operand callApi(const ApiRow& row, const cpp::Token* token, const Operand* receiver,
                  const Operands& arguments);
  Value recordOf(const ApiRow& row, const Operands& arguments, const cpp::Token* token);
  Value dataOf(const Operand& source);
  void setState(const Datum& call, const Operand* receiver, const Operands& arguments);
  /// Another object that draws may bring its own vertices.
  void noteDraw(const Value& state, bool takesVertices = true);
  void noteCopy(const Operand& destination, const Operand& source);
  void noteStride(llvm::StringRef variable, const Value& value);
  void noteDescriptors(const Value& value, const Value& holder = nullptr);
  void notePipeline(const Operands& arguments);
  void finish();

  /// It holds what each context or command list has been told to draw with.
  static constexpr std::size_t drawState = 0;

  Declarations& declarations_;
  Trace& trace_;
  Files& followed_;
  std::deque<Frame> frames_;
  std::vector<Variable> variables_;
  std::map<std::string, std::size_t> storedVariables_;
  /// The earlier values of what the attempts under way have changed.
  std::vector<std::pair<std::size_t, Value>> journal_;
  /// Where the function in which following began has got to.
  Site origin_;
  std::set<std::pair<Value, std::uint32_t>> noted_;
  Value lastDraw_;
  std::size_t steps_ = 0;
  std::size_t stepsAtCall_ = 0;
  std::size_t nesting_ = 0;
  std::size_t callDepth_ = 0;
  std::size_t serial_ = 0;
};

} // namespace hlsl_layout::calls
