#include "analysis/fixes/raw_text.h"

#include "analysis/text/raw_lexer.h"

#include <algorithm>

namespace hlsl_layout {

std::vector<RawToken> rawTokensOf(const SourceFile& file) {
  using Kind = RawToken::Kind;
  std::vector<RawToken> tokens;
  bool isInDirective = false;
  bool lineHasCode = false;
  const SourceRange whole{&file, 0, static_cast<std::uint32_t>(file.text().size())};
  for (const cpp::Token& token : cpp::allTokensIn(whole, cpp::Comments::Kept)) {
    if (token.startsLine)
      isInDirective = lineHasCode = false;
    const bool isComment = token.kind == cpp::TokenKind::Comment;
    const bool opensDirective = token.is('#') && !lineHasCode;
    isInDirective |= opensDirective;
    lineHasCode |= !isComment;
    tokens.push_back({isComment        ? Kind::Comment
                      : token.isName() ? Kind::Word
                                       : Kind::Other,
                      isInDirective, opensDirective, token.offset, token.text});
  }
  return tokens;
}

llvm::ArrayRef<RawToken> tokensIn(const SourceRange& range, llvm::ArrayRef<RawToken> all) {
  return {std::ranges::lower_bound(all, range.begin, {}, &RawToken::begin),
          std::ranges::lower_bound(all, range.end, {}, &RawToken::begin)};
}

bool startsLine(const SourceFile& file, std::uint32_t offset) {
  return file.lineStart(file.lineOf(offset)) + file.indentationAt(offset).size() == offset;
}

bool endsLine(const SourceFile& file, std::uint32_t offset) {
  const std::uint32_t line = file.lineOf(offset);
  return llvm::StringRef(file.line(line)).substr(offset - file.lineStart(line)).trim().empty();
}

std::string lineBreakAt(const SourceFile& file, std::uint32_t offset) {
  return std::string(file.newline()).append(file.indentationAt(offset));
}

Chunk chunkOf(const SourceRange& statement, llvm::ArrayRef<RawToken> all) {
  const SourceFile& file = *statement.file;
  const llvm::ArrayRef<RawToken> own = tokensIn(statement, all);
  Chunk chunk{statement};
  std::uint32_t reach = statement.begin;
  for (const RawToken* token = own.begin(); token != all.begin() && token[-1].isComment();) {
    --token;
    if (file.lineOf(token->end()) + 1 < file.lineOf(reach))
      break;
    reach = token->begin;
    if (startsLine(file, reach))
      chunk.range.begin = reach;
  }
  chunk.needsLineStart = chunk.range.begin != statement.begin;
  for (const RawToken* token = own.end(); token != all.end() && token->isComment(); ++token) {
    // A remark may go on over several lines, if they line up with its start.
    const auto at = file.positionOf(token->begin, ColumnUnit::Byte);
    const auto previous = file.positionOf(std::prev(token)->begin, ColumnUnit::Byte);
    const bool continues = token != own.end() && at.line == previous.line + 1 &&
                           at.column == previous.column &&
                           at.column > file.indentationAt(statement.begin).size();
    if (at.line != file.lineOf(chunk.range.end) && !continues)
      break;
    chunk.range.end = token->end();
    chunk.needsLineEnd = token->text.starts_with("//");
  }
  return chunk;
}

} // namespace hlsl_layout
