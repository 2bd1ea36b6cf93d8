#include "analysis/fixes/raw_text.h"

#include "analysis/text/raw_lexer.h"

#include <algorithm>

namespace hlsl_layout {
namespace {

/// Between the parentheses of a raw string literal; unset for any other token.
SourceRange rawStringIn(const cpp::Token& token) {
  const std::size_t quote = token.text.find('"');
  const std::size_t open = token.text.find('(');
  const std::size_t close = token.text.rfind(')');
  if (token.kind != cpp::TokenKind::String || !token.text.take_front(quote).ends_with('R') ||
      close == llvm::StringRef::npos || open > close)
    return {};
  return {token.file, token.offset + static_cast<std::uint32_t>(open) + 1,
          token.offset + static_cast<std::uint32_t>(close)};
}

void addRawTokens(const SourceRange& range, bool isInString, std::vector<RawToken>& tokens) {
  using Kind = RawToken::Kind;
  bool isInDirective = false;
  bool lineHasCode = false;
  for (const cpp::Token& token : cpp::allTokensIn(range, cpp::Comments::Kept)) {
    // It may be a shader.
    if (const SourceRange inside = isInString ? SourceRange() : rawStringIn(token)) {
      addRawTokens(inside, true, tokens);
      continue;
    }
    if (token.startsLine)
      isInDirective = lineHasCode = false;
    const bool isComment = token.kind == cpp::TokenKind::Comment;
    const bool opensDirective = token.is('#') && !lineHasCode;
    isInDirective |= opensDirective;
    lineHasCode |= !isComment;
    tokens.push_back({isComment        ? Kind::Comment
                      : token.isName() ? Kind::Word
                                       : Kind::Other,
                      isInDirective, opensDirective, token.offset,
                      token.text.take_front(range.end - token.offset)});
  }
}

} // namespace

std::vector<RawToken> rawTokensOf(const SourceFile& file) {
  std::vector<RawToken> tokens;
  addRawTokens({&file, 0, static_cast<std::uint32_t>(file.text().size())}, false, tokens);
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
