#pragma once

#include "analysis/model/source.h"

#include <clang/Basic/TokenKinds.h>

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <vector>

namespace hlsl_layout {

/// A header as Clang's lexer cuts it up, kept for all units that include it. Threads may share it.
class HeaderTokens {
public:
  struct Token {
    std::uint32_t offset = 0;
    /// Of `words`, if it is an identifier.
    std::uint32_t word = 0;
    /// `unknown` where only the preprocessor can tell what it comes to.
    clang::tok::TokenKind kind = clang::tok::unknown;
    std::uint8_t length = 0;
  };

  /// Null at the first request: a header that one unit includes is not worth lexing twice.
  static const HeaderTokens* of(const SourceFile& header);
  explicit HeaderTokens(const SourceFile& header) : header_(header) {}

  const std::string& text() const { return header_.text(); }
  /// The last one is `unknown`.
  const std::vector<Token>& tokens() const { return tokens_; }
  const std::vector<std::string_view>& words() const { return words_; }

private:
  void lex();

  const SourceFile& header_;
  std::atomic<bool> isRequested_ = false;
  std::once_flag isLexed_;
  std::vector<Token> tokens_;
  std::vector<std::string_view> words_;
};

} // namespace hlsl_layout
