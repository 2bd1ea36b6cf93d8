#include "analysis/text/spliced_comments.h"

#include "analysis/text/raw_lexer.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

namespace hlsl_layout {
namespace {

/// The last byte of the line end, which may be a lone carriage return.
std::size_t lineEndFrom(llvm::StringRef text, std::size_t at) {
  const std::size_t end = std::min(text.find_first_of("\r\n", at), text.size());
  return text.substr(end).starts_with("\r\n") ? end + 1 : end;
}

/// Clang joins lines across blanks behind the backslash, too.
bool continuesOnNextLine(llvm::StringRef line) {
  return line.rtrim(" \t\r").ends_with('\\');
}

bool hasCommentBeforeBackslash(llvm::StringRef text) {
  for (std::size_t at = 0; (at = text.find('\\', at)) != llvm::StringRef::npos;) {
    const std::size_t end = lineEndFrom(text, at);
    const llvm::StringRef line = text.slice(text.find_last_of("\r\n", at) + 1, end);
    if (continuesOnNextLine(line) && line.contains("//"))
      return true;
    at = end;
  }
  return false;
}

/// Its loss moves no data in silence.
bool isHarmless(llvm::StringRef line) {
  return line.rtrim(';') == "#pragma once" || line == "break;";
}

bool endsInWideCharacter(llvm::StringRef line) {
  line = line.rtrim(" \t\r").drop_back();
  const llvm::UTF8* bytes = line.bytes_begin();
  return !llvm::isASCII(line.back()) && !llvm::isLegalUTF8String(&bytes, line.bytes_end());
}

} // namespace

SplicedComments::SplicedComments(const SourceFile& file) {
  const llvm::StringRef text = file.text();
  // Lexing each file would cost far more than this look.
  if (!hasCommentBeforeBackslash(text))
    return;
  const auto rangeOf = [&](llvm::StringRef part) {
    return SourceRange{&file, static_cast<std::uint32_t>(part.begin() - text.begin()),
                       static_cast<std::uint32_t>(part.end() - text.begin())};
  };
  for (cpp::RawLexer lexer(file, cpp::Comments::Kept); !lexer.isDone();) {
    const cpp::Token token = lexer.take();
    if (token.kind != cpp::TokenKind::Comment || !token.text.starts_with("//"))
      continue;
    llvm::StringRef comment;
    for (auto [raw, rest] = llvm::getToken(token.text, "\r\n"); !raw.empty();
         std::tie(raw, rest) = llvm::getToken(rest, "\r\n")) {
      const llvm::StringRef line = raw.trim(" \t");
      if (line.starts_with("//")) {
        comment = line;
      } else if (!line.empty() && line != "\\" && !line.starts_with("/*")) {
        const bool isWide = endsInWideCharacter(comment);
        if (!isHarmless(line) && (isWide || !token.text.ltrim("/ \t").starts_with('#')))
          all.push_back({rangeOf(comment), rangeOf(line), isWide});
        break;
      }
    }
  }
}

} // namespace hlsl_layout
