#include "analysis/frontend/preprocess/header_copier.h"

#include <algorithm>

namespace hlsl_layout {

void HeaderCopier::add(clang::FileID id, const SourceFile& header) {
  if (const HeaderTokens* lexed = HeaderTokens::of(header))
    inclusions_[id] = {lexed, pp_.getSourceManager().getLocForStartOfFile(id), lexed->tokens()};
}

SymbolId HeaderCopier::symbolOf(const HeaderTokens::Token& token, Inclusion& inclusion) {
  if (token.kind == clang::tok::numeric_constant)
    return symbols_.ofNumber({&inclusion.header->text()[token.offset], token.length});
  if (token.kind != clang::tok::raw_identifier)
    return symbols_.ofPunctuation(token.kind);
  clang::IdentifierInfo*& word = inclusion.words[token.word];
  if (!word)
    word = pp_.getIdentifierInfo(inclusion.header->words()[token.word]);
  return word->isHandleIdentifierCase() ? 0 : symbols_.ofWord(*word);
}

std::uint64_t HeaderCopier::copyAfter(const clang::Token& token, std::uint64_t most) {
  // NOLINTNEXTLINE(*-static-cast-downcast): Clang has only this kind of lexer for a file.
  auto* lexer = static_cast<clang::Lexer*>(pp_.getCurrentLexer());
  if (!lexer || !token.getLocation().isFileID())
    return 0;
  if (std::exchange(currentId_, lexer->getFileID()) != lexer->getFileID()) {
    const auto found = inclusions_.find(currentId_);
    current_ = found == inclusions_.end() ? nullptr : &found->second;
  }
  if (!current_)
    return 0;
  // Both lexers have cut out the same token, so they agree on all that follows.
  auto& rest = current_->rest;
  const std::uint32_t start = current_->start.getRawEncoding();
  const std::uint32_t offset = token.getLocation().getRawEncoding() - start;
  const auto end = [](const HeaderTokens::Token& one) { return one.offset + one.length; };
  if (offset + token.getLength() != lexer->getCurrentBufferOffset())
    return 0;
  while (rest.front().offset < offset)
    rest = rest.subspan(1);
  if (rest.front().offset != offset || end(rest.front()) != lexer->getCurrentBufferOffset())
    return 0;

  current_->words.resize(current_->header->words().size());
  std::uint64_t count = 0;
  for (; count < most && rest[count + 1].kind != clang::tok::unknown; ++count) {
    const SymbolId symbol = symbolOf(rest[count + 1], *current_);
    if (symbol == 0)
      break;
    tokens_.append(symbol, start + rest[count + 1].offset);
  }
  rest = rest.subspan(count);
  if (count > 0)
    lexer->seek(end(rest.front()), /*IsAtStartOfLine=*/false);
  return count;
}

} // namespace hlsl_layout
