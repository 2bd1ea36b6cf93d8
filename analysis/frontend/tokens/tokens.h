#pragma once

#include "analysis/frontend/tokens/dialect.h"
#include "analysis/model/source.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hlsl_layout {

using TokenIndex = std::uint32_t;
/// Equal words have equal symbols.
using SymbolId = std::uint32_t;
inline constexpr TokenIndex noToken = std::numeric_limits<TokenIndex>::max();

struct TokenSpan {
  TokenIndex begin = 0;
  TokenIndex end = 0;

  bool empty() const { return end <= begin; }
  bool contains(TokenIndex token) const { return begin <= token && token < end; }
};

enum class TokenKind : std::uint8_t { End, Word, Number, Text, Punctuation };

struct Symbol {
  std::string_view text;
  TokenKind kind = TokenKind::End;
  WordRole role = WordRole::Plain;
};

/// Turns the preprocessor's locations into ranges on demand.
class Locator {
public:
  virtual ~Locator() = default;
  virtual SourceRange rangeOf(std::uint32_t location, std::size_t length) const = 0;
  virtual bool isInMacro(std::uint32_t location) const = 0;
};

/// A unit's tokens after preprocessing. Any index is valid: those out of range give an empty token.
class Tokens {
public:
  /// Makes room for an engine's shader, which costs nothing until it is used.
  void reserve();
  SymbolId addSymbol(const Symbol& symbol);
  void append(SymbolId symbol, std::uint32_t location) {
    tokens_.push_back({symbol, location, noToken});
  }
  void replace(SymbolId old, SymbolId symbol);
  /// Keeps the first tokens, for others to be appended.
  void truncate(TokenIndex count) { tokens_.resize(count); }
  /// Pairs the brackets. Returns the first one that is nested too deeply, if any.
  std::optional<TokenIndex> finish(const Locator& locator);

  TokenIndex size() const { return static_cast<TokenIndex>(tokens_.size()); }
  std::size_t symbolCount() const { return symbols_.size(); }
  SymbolId symbol(TokenIndex at) const { return at < size() ? tokens_[at].symbol : 0; }
  /// That of a word that HLSL knows.
  SymbolId findSymbol(std::string_view word) const;
  const Symbol& describe(SymbolId symbol) const { return symbols_[symbol]; }
  std::string_view text(TokenIndex at) const { return symbols_[symbol(at)].text; }
  TokenKind kind(TokenIndex at) const { return symbols_[symbol(at)].kind; }
  WordRole role(TokenIndex at) const { return symbols_[symbol(at)].role; }

  template <typename... Texts>
  bool is(TokenIndex at, const Texts&... texts) const {
    const std::string_view own = text(at);
    // Literals only: their lengths are known, so the comparisons need no calls.
    return ((own.size() == std::size(texts) - 1 &&
             std::memcmp(&own.front(), texts, std::size(texts) - 1) == 0) ||
            ...);
  }
  bool isWord(TokenIndex at) const { return kind(at) == TokenKind::Word; }
  bool isName(TokenIndex at) const { return isWord(at) && role(at) != WordRole::Reserved; }
  bool isModifier(TokenIndex at) const {
    return role(at) == WordRole::Modifier &&
           (isWord(at + 1) || (is(at + 1, "[") && is(at + 2, "[")) ||
            (is(at + 1, "::") && is(at, "const", "static", "typedef", "groupshared")));
  }
  /// The other bracket of a pair, or `noToken`.
  TokenIndex partner(TokenIndex at) const { return at < size() ? tokens_[at].partner : noToken; }
  /// The token after this one, or after the brackets that it opens.
  TokenIndex after(TokenIndex at) const {
    const TokenIndex other = partner(at);
    return other != noToken && other > at ? other + 1 : at + 1;
  }
  /// What the brackets opened at `open` hold.
  TokenSpan inside(TokenIndex open) const {
    return {open + 1, std::max(open + 1, after(open) - 1)};
  }

  /// The token after the `<…>` opened at `open`, or `noToken` if these are no template brackets.
  TokenIndex afterAngles(TokenIndex open) const;
  /// The token after a type such as `unsigned int` or `a::B<c>::D`; `at` itself if there is none.
  TokenIndex afterType(TokenIndex at) const;
  /// The `D` of `a::B<c>::D<e>`; the first token where there is no name.
  TokenIndex lastNameOf(TokenSpan type) const;
  /// The comma, semicolon or closing bracket that ends the expression starting at `at`.
  TokenIndex expressionEnd(TokenIndex at, TokenIndex limit) const;
  /// Splits at commas outside brackets.
  std::vector<TokenSpan> splitList(TokenSpan list) const;

  SourceRange rangeOf(TokenIndex at) const;
  SourceRange rangeOf(TokenSpan span) const;
  bool isInMacro(TokenIndex at) const {
    return at >= size() || locator_->isInMacro(tokens_[at].location);
  }
  /// How far the token is indented, if it is the first on its line.
  std::optional<std::size_t> indentation(TokenIndex at) const;
  std::string spelling(TokenSpan span) const;

private:
  struct Token {
    SymbolId symbol;
    std::uint32_t location;
    TokenIndex partner;
  };

  std::vector<Token> tokens_;
  std::vector<Symbol> symbols_{Symbol{}};
  const Locator* locator_ = nullptr;
};

} // namespace hlsl_layout
