#pragma once

#include "analysis/host/cpp/calls/outline.h"
#include "analysis/host/cpp/calls/tree.h"
#include "analysis/host/cpp/calls/value.h"
#include "analysis/host/cpp/cpp_contexts.h"

#include <deque>
#include <map>

namespace hlsl_layout::calls {

/// A file with all that it includes.
struct Source {
  std::shared_ptr<const CppContext> context;

  const cpp::Translation& translation() const { return context->translation; }
};

struct Class;
struct Type;
/// Null is unknown.
using TypeRef = std::shared_ptr<const Type>;

struct Type {
  /// As written, where it is none of the others.
  TypeKey key;
  const Class* record = nullptr;
  const ApiRow* api = nullptr;
  /// An array, a vector or the like, whose `element` may be unknown.
  bool isList = false;
  /// Its `element` is what a key gives.
  bool isMap = false;
  TypeRef element;
  std::optional<std::size_t> length;
  bool isPointer = false;
  /// Of a template.
  std::vector<TypeRef> arguments;
  /// Where it stands for an argument that is no type.
  Value constant;
};

/// Where names are looked up.
struct Scope {
  const Source* source = nullptr;
  const cpp::Namespace* space = nullptr;
  const Class* owner = nullptr;
  /// Of the templates around. A null type is a parameter that no caller has given.
  std::vector<std::pair<llvm::StringRef, TypeRef>> arguments;
};

/// A class, a scoped enum's holder, or the types that one statement of a function declares.
struct Class {
  llvm::StringRef name;
  /// Null for the last of those.
  const cpp::Statement* statement = nullptr;
  /// Around it.
  Scope scope;
  std::vector<Name> bases;
  std::vector<cpp::Statement> members;
  llvm::StringMap<llvm::SmallVector<const cpp::Statement*, 1>> byName;
  /// In order.
  std::vector<llvm::StringRef> fields;
};

struct Declared {
  enum class Kind : std::uint8_t { Class, Enum, Alias, Variable, Enumerator, Function };

  Kind kind = Kind::Variable;
  const cpp::Statement* statement = nullptr;
  const cpp::Token* name = nullptr;
  Scope scope;
};
using Meanings = llvm::SmallVector<Declared, 1>;

struct Function {
  Name result;
  std::vector<Node> parameters;
  /// A `Braces` for each member or base that a constructor initialises.
  std::vector<Node> initialisers;
  Node body;
};

/// The declarations that following one file needs, each read when it is first asked for.
class Declarations {
public:
  /// Null for a file that cannot be read.
  using ContextFinder = std::function<std::shared_ptr<const CppContext>(const std::string& path)>;

  Declarations(const ApiOutline& outline, ContextFinder contextOf)
      : outline_(outline), contextOf_(std::move(contextOf)) {}

  const ApiOutline& outline() const { return outline_; }
  /// Null if it cannot be read.
  const Source* sourceAt(const std::string& path);
  const std::map<std::string, Source>& sources() const { return sources_; }

  /// What one statement declares by that name.
  static Meanings declaredBy(const cpp::Statement& statement, llvm::StringRef name,
                             const Scope& scope);
  /// `qualifier` may name namespaces.
  static Meanings globalsNamed(llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> qualifier,
                               const Scope& scope);
  /// Of a function or a variable that is only declared: in `source`, or else in other files.
  Meanings definitionsOf(const Declared& declared, const Source& source);

  const Class& classOf(const cpp::Statement& statement, const Scope& scope);
  const Class& localTypesIn(cpp::Tokens statement, const Scope& scope);
  /// Without the body.
  const Function& headOf(const cpp::Statement& function);
  const Function& wholeOf(const cpp::Statement& function);
  /// Null if its declaration cannot be read.
  const Node* variableOf(const Declared& variable);
  bool leadsToApi(const cpp::Statement& statement);

private:
  Meanings searchDefinitions(const Declared& declared, const Source& source);
  void addDefinitions(const Declared& declared, const Source& source, Meanings& found);

  const ApiOutline& outline_;
  ContextFinder contextOf_;
  std::map<std::string, Source> sources_;
  /// These by their first token.
  std::map<const cpp::Token*, Class> classes_;
  std::map<const cpp::Token*, Class> localTypes_;
  std::map<const cpp::Token*, Function> functions_;
  std::map<const cpp::Token*, std::vector<Node>> variables_;
  llvm::DenseMap<const cpp::Token*, bool> leads_;
  /// By the declaration's name, and the source that it is asked from.
  std::map<std::pair<const cpp::Token*, const Source*>, Meanings> definitions_;
};

/// The names of its template's parameters.
std::vector<llvm::StringRef> templateParametersOf(const cpp::Statement& statement);
/// The `A::B` before the name that it defines.
Name qualifierOf(const Declared& declared);

} // namespace hlsl_layout::calls
