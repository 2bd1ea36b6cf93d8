#include "analysis/fixes/member_text.h"

#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout {
namespace {

using RawTokens = llvm::ArrayRef<RawToken>;

bool isAnyOf(const RawToken& token, std::initializer_list<llvm::StringRef> texts) {
  return llvm::is_contained(texts, token.text);
}

bool isAccessWord(const RawToken& token) {
  return isAnyOf(token, {"public", "private", "protected", "internal"});
}

/// How many brackets it opens, or below zero closes.
int nestingOf(const RawToken& token) {
  return isAnyOf(token, {"(", "[", "{"}) ? 1 : isAnyOf(token, {")", "]", "}"}) ? -1 : 0;
}

int anglesOf(const RawToken& token) {
  return token.text == "<" ? 1 : token.text == ">" ? -1 : token.text == ">>" ? -2 : 0;
}

/// Past the token, or past all that it opens.
std::size_t pastGroup(RawTokens code, std::size_t at) {
  int depth = 0;
  do
    depth += nestingOf(code[at++]);
  while (at < code.size() && depth > 0);
  return at;
}

/// `code` has no comments.
std::size_t statementStart(RawTokens code, std::size_t name, const SourceFile& file) {
  std::size_t at = name;
  for (int depth = 0; at > 0; --at) {
    const RawToken& before = code[at - 1];
    // A brace may end an initialiser or the member's own type, and a macro needs no semicolon.
    const bool endsAnother = before.isInDirective || isAnyOf(before, {";", "{"}) ||
                             (before.text == "}" && at != name && code[at].text != ",") ||
                             (before.text == ":" && at > 1 && isAccessWord(code[at - 2])) ||
                             (before.text == ")" && at != name && startsLine(file, code[at].begin));
    if (depth == 0 && endsAnother)
      break;
    depth -= nestingOf(before);
  }
  return at;
}

/// Of the first declarator. `code` is a statement with its semicolon.
std::size_t firstNameIn(RawTokens code) {
  bool definesType = false;
  int angles = 0;
  for (std::size_t at = 0; at + 1 < code.size(); at = pastGroup(code, at)) {
    angles += anglesOf(code[at]);
    definesType = (definesType && code[at].text != "{") ||
                  isAnyOf(code[at], {"struct", "union", "class", "enum"});
    if (angles == 0 && code[at].kind == RawToken::Kind::Word &&
        (isAnyOf(code[at + 1], {"[", "=", ",", ";"}) ||
         (!definesType && isAnyOf(code[at + 1], {"{", ":"}))))
      return at;
  }
  return code.size();
}

/// `name` itself if no plain type stands before it.
std::size_t typeStart(RawTokens code, std::size_t name) {
  std::size_t at = name;
  for (int angles = 0; at > 0 && (angles != 0 || anglesOf(code[at - 1]) < 0);)
    angles += anglesOf(code[--at]);
  if (at == 0 || code[at - 1].kind != RawToken::Kind::Word)
    return name;
  --at;
  while (at > 1 && isAnyOf(code[at - 1], {"::", "."}) && code[at - 2].kind == RawToken::Kind::Word)
    at -= 2;
  while (at > 0 && isAnyOf(code[at - 1], {"::", "unsigned", "signed", "long", "short"}))
    --at;
  return at;
}

} // namespace

std::optional<MemberText> MemberText::at(const SourceRange& name, std::string_view expected) {
  if (!name || name.text() != expected)
    return std::nullopt;
  const SourceFile& file = *name.file;
  const std::vector<RawToken> all = rawTokensOf(file);
  std::vector<RawToken> code = all;
  std::erase_if(code, std::mem_fn(&RawToken::isComment));
  const RawTokens own = tokensIn(name, code);
  if (own.size() != 1 || own.front().begin != name.begin)
    return std::nullopt;
  const std::size_t first = statementStart(code, own.data() - code.data(), file);
  std::size_t last = first;
  while (last < code.size() && code[last].text != ";" && nestingOf(code[last]) >= 0)
    last = pastGroup(code, last);
  if (last == code.size() || code[last].text != ";")
    return std::nullopt;
  const RawTokens statement = RawTokens(code).slice(first, last + 1 - first);
  MemberText text;
  text.statement_ = {&file, statement.front().begin, statement.back().end()};
  text.chunk_ = chunkOf(text.statement_, all);
  if (llvm::any_of(statement, std::mem_fn(&RawToken::isInDirective)) || !text.read(statement, name))
    return std::nullopt;
  return text;
}

bool MemberText::read(RawTokens code, const SourceRange& name) {
  const auto rangeOf = [&](std::size_t begin, std::size_t end) {
    return SourceRange{name.file, code[begin].begin, code[end - 1].end()};
  };
  const std::size_t first = firstNameIn(code);
  if (first == 0 || first == code.size())
    return false;
  prefix_ = rangeOf(0, first);
  if (const std::size_t type = typeStart(code, first); type < first)
    type_ = rangeOf(type, first);
  for (const RawToken& token : code.take_front(first)) {
    words_.push_back(token.text);
    if (isAccessWord(token))
      access_ += token.text.str() + ' ';
  }
  isPinned_ = llvm::any_of(code,
                           [](const RawToken& token) {
                             return isAnyOf(token, {"packoffset", "register", "FieldOffset"});
                           }) ||
              (hasWord("vk") && hasWord("offset"));

  for (std::size_t at = first; at < code.size(); ++at) {
    Declarator& declarator = declarators_.emplace_back(Declarator{.name = rangeOf(at, at + 1)});
    if (at != first) {
      declarator.comma = {name.file, code[at - 1].begin, code[at].begin};
      if (llvm::StringRef(declarator.comma.text()).rtrim() != ",")
        declarator.comma.end = code[at - 1].end();
    }
    declarator.lengths = {name.file, code[at].end(), code[at].end()};
    for (++at; at < code.size() && code[at].text == "["; at = pastGroup(code, at)) {
      declarator.lengths.end = code[pastGroup(code, at) - 1].end();
      if (!declarator.outerLength)
        declarator.outerLength = rangeOf(at, pastGroup(code, at));
    }
    hasInitializer_ |= at < code.size() && isAnyOf(code[at], {"=", "{"});
    while (at < code.size() && !isAnyOf(code[at], {",", ";"}))
      at = pastGroup(code, at);
  }
  own_ = std::ranges::find(declarators_, name, &Declarator::name) - declarators_.begin();
  return own_ < declarators_.size();
}

bool MemberText::hasWord(llvm::StringRef word) const {
  return llvm::is_contained(words_, word);
}

std::string MemberText::separator(llvm::ArrayRef<std::string> statements) const {
  const bool hasRemark =
      llvm::any_of(statements, [](llvm::StringRef statement) { return statement.contains("//"); });
  return hasRemark || (startsLine(file(), statement_.begin) && endsLine(file(), chunk_.range.end))
             ? lineBreakAt(file(), statement_.begin)
             : " ";
}

std::vector<TextEdit> MemberText::split() const {
  std::vector<TextEdit> edits;
  if (hasWord("{"))
    return edits;
  for (const Declarator& declarator : llvm::drop_begin(declarators_)) {
    const std::string lead = std::string(prefix_.text()) + ' ';
    const std::uint32_t name = declarator.name.begin;
    if (declarator.comma.end == name) {
      edits.push_back({declarator.comma, ';' + separator({}) + lead});
    } else {
      edits.push_back({declarator.comma, ";"});
      edits.push_back({{&file(), name, name}, lead});
    }
  }
  return edits;
}

TextEdit MemberText::insertBefore(llvm::ArrayRef<std::string> statements) const {
  const std::string gap = separator(statements);
  const std::uint32_t at = chunk_.range.begin;
  return {{&file(), at, at}, llvm::join(statements, gap) + gap};
}

TextEdit MemberText::insertAfter(llvm::ArrayRef<std::string> statements) const {
  const std::string gap =
      chunk_.needsLineEnd ? lineBreakAt(file(), statement_.begin) : separator(statements);
  const std::uint32_t at = chunk_.range.end;
  return {{&file(), at, at},
          gap + llvm::join(statements, gap) + (gap == " " || endsLine(file(), at) ? "" : gap)};
}

TextEdit MemberText::prefixWith(const std::string& word) const {
  return {{&file(), statement_.begin, statement_.begin}, word + ' '};
}

TextEdit MemberText::replaceWith(llvm::ArrayRef<std::string> statements) const {
  return {statement_, llvm::join(statements, separator(statements))};
}

TextEdit MemberText::remove(bool takesCommentsAbove) const {
  SourceRange gone{&file(), takesCommentsAbove ? chunk_.range.begin : statement_.begin,
                   chunk_.range.end};
  if (startsLine(file(), gone.begin) && endsLine(file(), gone.end))
    return {
        {&file(), file().lineStart(gone.line()), file().lineStart(file().lineOf(gone.end) + 1)}};
  if (file().text()[gone.end] == ' ')
    ++gone.end;
  return {gone};
}

std::vector<TextEdit> MemberText::retype(llvm::StringRef type, bool keepsOuterLength) const {
  if (!type_)
    return {};
  const std::size_t lengths = type.find('[');
  const Declarator& own = declarators_.front();
  // It may be written as a constant's name.
  const bool isKept = keepsOuterLength && own.outerLength;
  return {{type_, type.take_front(lengths).str()},
          {{&file(), isKept ? own.outerLength.end : own.lengths.begin, own.lengths.end},
           (isKept ? type.split(']').second : type.substr(lengths)).str()}};
}

std::optional<TextEdit> MemberText::resize(std::uint64_t length) const {
  if (const SourceRange& written = declarators_[own_].outerLength)
    return TextEdit{written, format("[{0}]", length)};
  return std::nullopt;
}

std::string memberStatement(llvm::StringRef type, std::string_view name,
                            std::string_view initializer) {
  const std::size_t lengths = type.find('[');
  return format("{0} {1}{2}{3};", type.take_front(lengths), name, type.substr(lengths),
                initializer);
}

} // namespace hlsl_layout
