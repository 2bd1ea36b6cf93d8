#include "analysis/frontend/preprocess/header_tokens.h"

#include "analysis/frontend/clang/clang_session.h"
#include "analysis/model/limits.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout {
namespace {

/// Clang reads the rest of a larger header itself.
constexpr std::size_t mostKeptTokens = 1U << 20;

/// It means the same with the preprocessor as without, unless it names a macro.
bool isPlainToken(const clang::Token& token, llvm::StringRef text, char next) {
  namespace tok = clang::tok;
  if (token.needsCleaning() || token.hasUCN() || text.size() >= limits::bytesPerToken ||
      !llvm::isASCII(text))
    return false;
  // Clang reports git's conflict markers, and `<#placeholders#>`.
  if (next == '#' || (token.isAtStartOfLine() && token.isOneOf(tok::lessless, tok::greatergreater,
                                                               tok::equalequal, tok::pipepipe)))
    return false;
  return token.isOneOf(tok::raw_identifier, tok::numeric_constant) ||
         (tok::getPunctuatorSpelling(token.getKind()) && token.isNot(tok::hash));
}

} // namespace

const HeaderTokens* HeaderTokens::of(const SourceFile& header) {
  auto& kept = header.derived<HeaderTokens>();
  if (!kept.isRequested_.exchange(true))
    return nullptr;
  std::call_once(kept.isLexed_, [&] { kept.lex(); });
  return &kept;
}

void HeaderTokens::lex() {
  const clang::LangOptions language = hlslLexingOptions();
  const char* const start = text().data();
  clang::Lexer lexer({}, language, start, start, start + text().size());
  llvm::DenseMap<llvm::StringRef, std::uint32_t> numbers;
  clang::Token token;
  for (lexer.LexFromRawLexer(token);
       token.isNot(clang::tok::eof) && tokens_.size() < mostKeptTokens;
       lexer.LexFromRawLexer(token)) {
    const llvm::StringRef spelling(lexer.getBufferLocation() - token.getLength(),
                                   token.getLength());
    Token& added = tokens_.emplace_back(Token{static_cast<std::uint32_t>(spelling.data() - start)});
    if (!isPlainToken(token, spelling, *spelling.end()))
      continue;
    added.kind = token.getKind();
    added.length = static_cast<std::uint8_t>(spelling.size());
    if (token.isNot(clang::tok::raw_identifier))
      continue;
    const auto [known, isNew] = numbers.try_emplace(spelling, words_.size());
    if (isNew)
      words_.emplace_back(spelling);
    added.word = known->second;
  }
  tokens_.push_back({static_cast<std::uint32_t>(text().size())});
  tokens_.shrink_to_fit();
}

} // namespace hlsl_layout
