#pragma once

#include "analysis/frontend/preprocess/header_tokens.h"
#include "analysis/frontend/preprocess/symbol_interner.h"

#include <map>
#include <span>

namespace hlsl_layout {

/// Most of an engine's shader is headers, and most of those is neither a directive nor a macro.
/// This copies such stretches from `HeaderTokens`, and moves Clang's lexer past them.
class HeaderCopier {
public:
  HeaderCopier(clang::Preprocessor& preprocessor, SymbolInterner& symbols, Tokens& tokens)
      : pp_(preprocessor), symbols_(symbols), tokens_(tokens) {}

  /// Clang reads the header's own text under that ID.
  void add(clang::FileID id, const SourceFile& header);
  /// Appends at most so many of the tokens after the one that Clang has just given, and returns how
  /// many.
  std::uint64_t copyAfter(const clang::Token& token, std::uint64_t most);

private:
  struct Inclusion {
    const HeaderTokens* header = nullptr;
    clang::SourceLocation start;
    /// Those that the lexer has not passed.
    std::span<const HeaderTokens::Token> rest;
    /// For each of the header's words, once it is met.
    std::vector<clang::IdentifierInfo*> words;
  };

  /// 0 for a macro.
  SymbolId symbolOf(const HeaderTokens::Token& token, Inclusion& inclusion);

  clang::Preprocessor& pp_;
  SymbolInterner& symbols_;
  Tokens& tokens_;
  std::map<clang::FileID, Inclusion> inclusions_;
  clang::FileID currentId_;
  Inclusion* current_ = nullptr;
};

} // namespace hlsl_layout
