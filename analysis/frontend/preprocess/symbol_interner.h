#pragma once

#include "analysis/frontend/clang/clang_session.h"
#include "analysis/frontend/tokens/tokens.h"

#include <llvm/ADT/StringExtras.h>

#include <array>

namespace hlsl_layout {

/// Gives Clang's tokens their symbols. It runs for every token, so it is all inline.
class SymbolInterner {
public:
  SymbolInterner(ClangSession& session, Tokens& tokens)
      : sources_(session.sources), tokens_(tokens) {
    tokens.reserve();
    forEachKnownWord([&](std::string_view word, WordRole role) {
      addWord(*session.preprocessor.getIdentifierInfo(word), role);
    });
  }

  /// 0 for what is no part of the program.
  SymbolId symbolOf(const clang::Token& token) {
    if (const SymbolId punctuation = punctuation_[token.getKind()])
      return punctuation;
    if (token.isNot(clang::tok::identifier) && token.isAnnotation())
      return 0;
    if (clang::IdentifierInfo* word = token.getIdentifierInfo())
      return ofWord(*word);
    if (clang::tok::getPunctuatorSpelling(token.getKind()))
      return ofPunctuation(token.getKind());
    const char* data = token.isLiteral() ? token.getLiteralData() : nullptr;
    const std::string_view text(data ? data : sources_.getCharacterData(token.getLocation()),
                                token.getLength());
    // Old Windows editors end a file with Ctrl+Z.
    if (text == "\x1A")
      return 0;
    return token.is(clang::tok::numeric_constant) ? ofNumber(text)
                                                  : tokens_.addSymbol({text, TokenKind::Text});
  }

  SymbolId ofWord(clang::IdentifierInfo& word) {
    const auto known =
        static_cast<SymbolId>(reinterpret_cast<std::uintptr_t>(word.getFETokenInfo()));
    return known != 0 ? known : addWord(word, WordRole::Plain);
  }

  SymbolId ofPunctuation(clang::tok::TokenKind kind) {
    SymbolId& known = punctuation_[kind];
    if (known == 0)
      known = tokens_.addSymbol({clang::tok::getPunctuatorSpelling(kind), TokenKind::Punctuation});
    return known;
  }

  SymbolId ofNumber(std::string_view text) {
    // Most numbers are one digit, and every table by symbol grows with the symbols.
    if (text.size() > 1)
      return tokens_.addSymbol({text, TokenKind::Number});
    SymbolId& digit = digits_.at(llvm::hexDigitValue(text.front()));
    return digit != 0 ? digit : digit = tokens_.addSymbol({text, TokenKind::Number});
  }

private:
  SymbolId addWord(clang::IdentifierInfo& word, WordRole role) {
    const SymbolId symbol = tokens_.addSymbol({word.getName(), TokenKind::Word, role});
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the slot is Clang's gift to its client.
    word.setFETokenInfo(reinterpret_cast<void*>(std::uintptr_t{symbol}));
    return symbol;
  }

  const clang::SourceManager& sources_;
  Tokens& tokens_;
  std::array<SymbolId, clang::tok::NUM_TOKENS> punctuation_{};
  std::array<SymbolId, 10> digits_{};
};

} // namespace hlsl_layout
