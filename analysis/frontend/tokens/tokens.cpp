#include "analysis/frontend/tokens/tokens.h"

#include "analysis/model/limits.h"

#include <span>

namespace hlsl_layout {

void Tokens::reserve() {
  tokens_.reserve(1U << 16);
  symbols_.reserve(1U << 13);
}

SymbolId Tokens::addSymbol(const Symbol& symbol) {
  symbols_.push_back(symbol);
  return static_cast<SymbolId>(symbols_.size() - 1);
}

void Tokens::replace(SymbolId old, SymbolId symbol) {
  for (Token& token : tokens_)
    if (token.symbol == old)
      token.symbol = symbol;
}

SymbolId Tokens::findSymbol(std::string_view word) const {
  return static_cast<SymbolId>(std::ranges::find(symbols_, word, &Symbol::text) - symbols_.begin());
}

std::optional<TokenIndex> Tokens::finish(const Locator& locator) {
  locator_ = &locator;
  std::vector<char> brackets(symbols_.size());
  for (std::size_t index = 0; index < symbols_.size(); ++index)
    if (const Symbol& symbol = symbols_[index];
        symbol.kind == TokenKind::Punctuation && std::strchr("()[]{}", symbol.text[0]))
      brackets[index] = symbol.text[0];
  // Gathered without a branch, since no processor can guess which token is a bracket.
  const auto places = std::make_unique_for_overwrite<TokenIndex[]>(tokens_.size() + 1);
  std::size_t count = 0;
  for (TokenIndex at = 0; at < size(); ++at) {
    places[count] = at;
    count += brackets[tokens_[at].symbol] != 0 ? 1 : 0;
  }

  std::vector<TokenIndex> open;
  for (const TokenIndex at : std::span(places.get(), count)) {
    const char bracket = brackets[tokens_[at].symbol];
    tokens_[at].partner = noToken;
    if (bracket == '(' || bracket == '[' || bracket == '{') {
      if (open.size() == limits::nesting)
        return at;
      open.push_back(at);
      continue;
    }
    // Braces win, so that a half-typed call cannot undo the function around it.
    const char wanted = bracket == ')' ? '(' : bracket == ']' ? '[' : '{';
    const auto found = std::find_if(open.rbegin(), open.rend(), [&](TokenIndex other) {
      return brackets[tokens_[other].symbol] == wanted || brackets[tokens_[other].symbol] == '{';
    });
    if (found == open.rend() || brackets[tokens_[*found].symbol] != wanted)
      continue;
    tokens_[at].partner = *found;
    tokens_[*found].partner = at;
    open.erase(std::prev(found.base()), open.end());
  }
  return std::nullopt;
}

TokenIndex Tokens::afterAngles(TokenIndex open) const {
  if (!is(open, "<"))
    return noToken;
  std::size_t depth = 1;
  for (TokenIndex at = open + 1; at < size() && depth <= limits::nesting; at = after(at)) {
    if (is(at, ";", "{", "}", ")", "]"))
      break;
    if (is(at, "<") && isWord(at - 1))
      ++depth;
    const std::size_t closes = is(at, ">") ? 1 : is(at, ">>") ? 2 : 0;
    if (closes >= depth)
      return at + 1;
    depth -= closes;
  }
  return noToken;
}

TokenIndex Tokens::afterType(TokenIndex at) const {
  const TokenIndex start = at;
  while (is(at, "unsigned", "signed", "long", "short"))
    ++at;
  if (at != start)
    return parseNumericName(text(at)) ? at + 1 : at;
  if (is(at, "typename", "struct", "class", "enum"))
    ++at;
  if (is(at, "decltype", "__decltype", "__typeof__") && is(at + 1, "("))
    return after(at + 1);
  if (is(at, "::"))
    ++at;
  while (isName(at)) {
    ++at;
    if (is(at, "<"))
      at = afterAngles(at);
    if (at == noToken)
      break;
    if (!is(at, "::") || is(at + 1, "operator"))
      return at;
    at += is(at + 1, "template") ? 2 : 1;
  }
  return start;
}

TokenIndex Tokens::lastNameOf(TokenSpan type) const {
  TokenIndex name = type.begin;
  for (TokenIndex at = type.begin; at < type.end; at = is(at, "<") ? afterAngles(at) : after(at))
    if (isName(at) && !is(at, "const"))
      name = at;
  return name;
}

TokenIndex Tokens::expressionEnd(TokenIndex at, TokenIndex limit) const {
  for (; at < limit && !is(at, ",", ";", ")", "]", "}"); at = after(at)) {
    // Only what follows tells `make<a, b>(c)` from two comparisons.
    const TokenIndex next = is(at, "<") && isName(at - 1) ? afterAngles(at) : noToken;
    if (is(next, "(", "::"))
      at = next - 1;
  }
  return std::min(at, limit);
}

std::vector<TokenSpan> Tokens::splitList(TokenSpan list) const {
  std::vector<TokenSpan> items;
  for (TokenIndex at = list.begin; at < list.end; at = items.back().end + 1)
    items.push_back({at, expressionEnd(at, list.end)});
  return items;
}

SourceRange Tokens::rangeOf(TokenIndex at) const {
  return at < size() ? locator_->rangeOf(tokens_[at].location, text(at).size()) : SourceRange{};
}

SourceRange Tokens::rangeOf(TokenSpan span) const {
  SourceRange range = rangeOf(span.begin);
  if (const SourceRange last = rangeOf(span.end - 1);
      last.file == range.file && last.end > range.end)
    range.end = last.end;
  return range;
}

std::optional<std::size_t> Tokens::indentation(TokenIndex at) const {
  const SourceRange range = rangeOf(at);
  if (!range || range == rangeOf(at - 1))
    return std::nullopt;
  const std::size_t column = range.begin - range.file->lineStart(range.line());
  return column == range.file->indentationAt(range.begin).size() ? std::optional(column)
                                                                 : std::nullopt;
}

std::string Tokens::spelling(TokenSpan span) const {
  std::string result;
  for (TokenIndex at = span.begin; at < span.end; ++at) {
    if (at != span.begin && (is(at - 1, ",") || (isWord(at - 1) && isWord(at))))
      result += ' ';
    result += text(at);
  }
  return result;
}

} // namespace hlsl_layout
