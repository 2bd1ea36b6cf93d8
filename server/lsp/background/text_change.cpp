#include "server/lsp/background/text_change.h"

#include "analysis/files/directives.h"
#include "analysis/files/file_kinds.h"
#include "analysis/input/dxc_arguments.h"
#include "analysis/text/raw_lexer.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace hlsl_layout::lsp {
namespace {

/// Shaders include files of any suffix.
constexpr FileKinds sourceCode =
    kinds::possibleShaders | kinds::cpp |
    FileKinds{FileKind::ShaderHeader, FileKind::CSharp, FileKind::Other};

/// A backslash may join it to code, and behind a verbatim string of C# it may be none at all.
bool mayHideCode(const cpp::Token& comment) {
  const llvm::StringRef text = comment.text;
  const std::size_t end = text.find_first_of("\r\n");
  if (text.starts_with("//") && end != llvm::StringRef::npos)
    return true;
  if (fileKindOf(comment.file->path()) != FileKind::CSharp)
    return false;
  const llvm::StringRef before = comment.file->line(comment.file->lineOf(comment.offset));
  return before.contains("@\"") || before.contains("$\"");
}

/// What stands before the brace of a function that runs only in the program.
bool isPlainFunctionHead(cpp::Tokens head) {
  const auto isOneOf = [](std::initializer_list<llvm::StringRef> words) {
    return [words](const cpp::Token& token) { return llvm::is_contained(words, token.text); };
  };
  while (!head.empty() && isOneOf({"const", "noexcept", "override", "final"})(head.back()))
    head = head.drop_back();
  const cpp::Tokens start = head.take_until([](const cpp::Token& token) { return token.is('('); });
  return !start.empty() && head.back().is(')') && !cpp::looksLikeMacro(start.back().text) &&
         llvm::none_of(head, isOneOf({"struct", "class", "union", "enum", "record", "namespace",
                                      "constexpr", "consteval", "auto", "decltype"}));
}

} // namespace

TextChange::TextChange(std::shared_ptr<const SourceFile> before,
                       std::shared_ptr<const SourceFile> after)
    : before_(std::move(before)), after_(std::move(after)) {
  if (isOfKind(after_->path(), sourceCode) &&
      argumentsInFirstLine(*before_) == argumentsInFirstLine(*after_))
    reach_ = findReach();
}

bool TextChange::Word::operator==(const Word& other) const {
  return token.text == other.token.text && isInDirective == other.isInDirective &&
         (!isInDirective || (token.startsLine == other.token.startsLine &&
                             (token.startsLine || token.followsBlank == other.token.followsBlank)));
}

TextChange::Words TextChange::wordsIn(const SourceFile& file) {
  const llvm::StringRef text = file.text();
  Words words;
  std::uint32_t lexed = 0;
  bool isInDirective = false;
  bool startsLine = false;
  // Our own comments bear on the lines around them, so those count as they are written.
  std::optional<std::uint32_t> ownCommentLine;
  for (cpp::RawLexer lexer(file, cpp::Comments::Kept); !lexer.isDone();) {
    Word word{lexer.take()};
    lexed = word.end();
    startsLine |= word.token.startsLine;
    if (word.token.kind == cpp::TokenKind::Comment) {
      if (!ownCommentLine && word.token.text.contains(directivePrefix))
        ownCommentLine = file.lineOf(word.token.offset);
      if (mayHideCode(word.token))
        words.push_back({word.token, true});
      continue;
    }
    word.token.startsLine = std::exchange(startsLine, false);
    if (word.token.startsLine)
      isInDirective = word.token.is('#');
    word.isInDirective = isInDirective;
    if (const auto first = std::exchange(ownCommentLine, std::nullopt)) {
      cpp::Token lines{.file = &file, .offset = word.token.offset};
      lines.text = text.slice(file.lineStart(*first), file.lineStart(file.lineOf(lexed) + 1));
      words.push_back({lines, true});
    }
    words.push_back(word);
  }
  // A comment that is never closed gives no token.
  const std::uint32_t rest = ownCommentLine ? file.lineStart(*ownCommentLine) : lexed;
  if (!text.substr(rest).trim().empty())
    words.push_back({{.text = text.substr(rest), .file = &file, .offset = lexed}, true});
  return words;
}

SourceRange TextChange::bodyAround(const Words& words, std::size_t first, std::size_t end) {
  std::vector<cpp::Token> head;
  const Word* open = nullptr;
  std::size_t depth = 0;
  bool isPlain = true;
  for (const auto [index, word] : llvm::enumerate(words)) {
    const cpp::Token& token = word.token;
    if (!open && index >= first)
      return {};
    if (word.isInDirective) {
      // The branches may each open a brace.
      isPlain &= token.text != "else" && token.text != "elif";
    } else if (open) {
      isPlain &= token.text != "struct" && token.text != "class" && token.text != "union";
      depth += token.is('{') ? 1 : 0;
      if (!token.is('}') || --depth > 0)
        continue;
      if (index >= first)
        return isPlain && index >= end ? SourceRange{token.file, open->token.offset, word.end()}
                                       : SourceRange();
      open = nullptr;
    } else if (token.is('{') || token.is('}') || token.is(';')) {
      open = token.is('{') && isPlainFunctionHead(head) ? &word : nullptr;
      depth = 1;
      isPlain = true;
      head.clear();
    } else {
      head.push_back(token);
    }
  }
  return {};
}

TextChange::Reach TextChange::findReach() {
  old_ = wordsIn(*before_);
  new_ = wordsIn(*after_);
  head_ = std::ranges::mismatch(old_, new_).in1 - old_.begin();
  while (head_ + tail_ < std::min(old_.size(), new_.size()) &&
         old_[old_.size() - 1 - tail_] == new_[new_.size() - 1 - tail_])
    ++tail_;
  if (head_ == old_.size() && head_ == new_.size())
    return Reach::Cosmetic;
  for (const Words* words : {&old_, &new_})
    if (llvm::any_of(llvm::ArrayRef(*words).drop_front(head_).drop_back(tail_),
                     std::mem_fn(&Word::isInDirective)))
      return Reach::Anything;
  bodyBefore_ = bodyAround(old_, head_, old_.size() - tail_);
  bodyAfter_ = bodyAround(new_, head_, new_.size() - tail_);
  return bodyBefore_ && moved(bodyBefore_) == bodyAfter_ ? Reach::Body : Reach::Anything;
}

const TextChange::Word* TextChange::successorOf(Words::const_iterator word) const {
  const std::size_t index = word - old_.begin();
  const std::size_t fromEnd = old_.end() - word;
  return index < head_ ? &new_[index] : fromEnd <= tail_ ? &new_[new_.size() - fromEnd] : nullptr;
}

std::optional<SourceRange> TextChange::moved(const SourceRange& range) const {
  // `byte` is one of the token's own, which tells it from a neighbour that it touches.
  const auto movedOffset = [&](std::uint32_t offset, std::uint32_t byte) {
    const auto behind =
        llvm::partition_point(old_, [&](const Word& word) { return word.token.offset <= byte; });
    const Word* now =
        behind != old_.begin() && byte < behind[-1].end() ? successorOf(behind - 1) : nullptr;
    return now ? std::optional(now->token.offset + offset - behind[-1].token.offset) : std::nullopt;
  };
  const auto begin = movedOffset(range.begin, range.begin);
  const auto end = range.end > range.begin ? movedOffset(range.end, range.end - 1) : begin;
  return begin && end ? std::optional(SourceRange{after_.get(), *begin, *end}) : std::nullopt;
}

std::optional<std::uint32_t> TextChange::movedLine(std::uint32_t line) const {
  const auto firstFrom = [&](std::uint32_t offset) {
    return llvm::partition_point(old_,
                                 [&](const Word& word) { return word.token.offset < offset; });
  };
  const auto first = firstFrom(before_->lineStart(line));
  const auto end = firstFrom(before_->lineStart(line + 1));
  const Word* start = first == end ? nullptr : successorOf(first);
  const Word* last = start ? successorOf(end - 1) : nullptr;
  if (!last || after_->lineOf(start->token.offset) != after_->lineOf(last->token.offset))
    return std::nullopt;
  return after_->lineOf(start->token.offset);
}

} // namespace hlsl_layout::lsp
