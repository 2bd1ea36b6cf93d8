#pragma once

#include "analysis/text/token.h"

#include <llvm/ADT/SmallVector.h>

#include <vector>

// Preprocessed C++ as a tree, told by its shape alone. It points into the tokens.
namespace hlsl_layout::calls {

/// A type, or any other name that may be qualified.
struct Name {
  /// "a", "B" and "c" for `a::B<T>::c`. Empty for what is no name.
  llvm::SmallVector<llvm::StringRef, 2> words;
  /// Those of the last word that has any, which `templated` counts from 0.
  std::vector<cpp::Tokens> arguments;
  std::size_t templated = 0;
  /// Without qualifiers and signs.
  cpp::Tokens tokens;
  bool isConst = false;
  bool isStatic = false;
  bool isPointer = false;
  bool isReference = false;

  llvm::StringRef last() const { return words.empty() ? "" : words.back(); }
};

/// Each says what its `parts` are.
enum class Syntax : std::uint8_t {
  Nothing,
  /// Its `tokens` could not be read.
  Unread,
  Literal,
  Name,
  /// The object; `name` is the member.
  Member,
  /// The object and the index.
  Index,
  /// The callee, and the arguments.
  Call,
  /// The values. `name` is the type, if one is written.
  Braces,
  /// The value, in braces, of the field `token`.
  Designated,
  /// The arguments with which a variable or `new` constructs `name`.
  Construct,
  /// The operands of `token`.
  Prefix,
  Postfix,
  Binary,
  Assignment,
  Conditional,
  /// The operand.
  Cast,
  /// The operand as an expression, which `name` has as a type where it may be one.
  SizeOf,
  /// `name`, and the member as `tokens`.
  OffsetOf,
  /// The body, and the parameters.
  Lambda,

  /// Statements, with and without a scope of their own.
  Block,
  Sequence,
  /// Of `token`, whose type is `name`: the initialiser, and the lengths.
  Variable,
  /// `tokens` declare a type.
  LocalType,
  /// The condition and two branches.
  If,
  /// The start, the condition, the step and the body.
  Loop,
  /// The variable, the range and the body.
  RangeLoop,
  /// The selector and the body.
  Switch,
  /// The value; none for `default`.
  Case,
  /// The value.
  Return,
  Break,
  Continue,
};

struct Node {
  Syntax syntax = Syntax::Nothing;
  const cpp::Token* token = nullptr;
  cpp::Tokens tokens;
  Name name;
  std::vector<Node> parts;

  bool is(Syntax other) const { return syntax == other; }
};

/// Takes the name off the front of `tokens`. In a type, `<` always opens arguments.
Name takeName(cpp::Tokens& tokens, bool isType);
/// The same with the qualifiers and signs around it. Its `words` are empty if there is none.
Name takeType(cpp::Tokens& tokens);

/// `depth` is how deeply the tokens are nested already; too deep, they are `Unread`.
Node parseExpression(cpp::Tokens tokens, std::size_t depth = 0);
/// The values between two brackets.
std::vector<Node> parseList(cpp::Tokens tokens, std::size_t depth = 0);
/// `tokens` lie between the braces.
Node parseBlock(cpp::Tokens tokens, std::size_t depth = 0);
/// The `Variable`s of a declaration without its semicolon; none if it is something else.
std::vector<Node> parseVariables(cpp::Tokens tokens, std::size_t depth = 0);
/// A `Variable` for each, whose `token` is null if it has no name.
std::vector<Node> parseParameters(cpp::Tokens tokens, std::size_t depth = 0);

inline constexpr std::size_t deepestTree = 64;

/// What the bracket at the front of `tokens` holds. They go on after its partner, or else are
/// empty.
cpp::Tokens takeGroup(cpp::Tokens& tokens);
inline void skipGroup(cpp::Tokens& tokens) {
  static_cast<void>(takeGroup(tokens));
}
/// Takes off the first token if it has this text.
bool take(cpp::Tokens& tokens, llvm::StringRef text);
inline bool startsWith(cpp::Tokens tokens, char sign) {
  return !tokens.empty() && tokens.front().is(sign);
}

} // namespace hlsl_layout::calls
