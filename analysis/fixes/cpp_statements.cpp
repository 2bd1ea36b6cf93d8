#include "analysis/fixes/cpp_statements.h"

#include "analysis/text/condition.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {

CppStatements::CppStatements(const SourceFile& file) {
  std::vector<cpp::Token> code;
  const cpp::DirectiveTree tree(file, &code);
  const std::vector<bool> isDead = cpp::deadCodeAfter(tree, cpp::macroInCpp);
  for (std::uint32_t line = 0; line <= tree.size(); ++line)
    if (line == 0 || !isDead[line - 1])
      tokens_.insert(tokens_.end(), code.begin() + (line == 0 ? 0 : tree[line - 1].codeBefore),
                     line == tree.size() ? code.end() : code.begin() + tree[line].codeBefore);
  link({0, size()});
  Index covered = 0;
  for (Index at = 0; at < size(); ++at) {
    if (at < covered ||
        !(is(at, "template") ? is(at + 1, "<") : is(at, "auto") && is(parentOf(at), "(")))
      continue;
    addGeneric(at);
    covered = statementAt(at).end;
  }
  for (const auto [index, line] : llvm::enumerate(tree.lines()))
    if (line.verb == cpp::Verb::Define && !line.operand.empty() && !isDead[index])
      addMacro(line.operand);
}

const cpp::Token& CppStatements::operator[](Index at) const {
  static const cpp::Token nothing;
  return at < size() ? tokens_[at] : nothing;
}

/// The branches of an `#if` need not balance, so a bracket that nothing closes holds nothing.
void CppStatements::link(Span span) {
  links_.resize(span.end);
  std::vector<Index> open;
  for (Index at = span.begin; at < span.end; ++at) {
    links_[at].closer = at;
    if (is(at, "}"))
      while (!open.empty() && !is(open.back(), "{"))
        open.pop_back();
    if (is(at, "(", "[", "{"))
      open.push_back(at);
    else if (!open.empty() && is(at, is(open.back(), "(")   ? ")"
                                     : is(open.back(), "[") ? "]"
                                                            : "}")) {
      links_[open.back()].closer = at;
      links_[open.back()].opensBlock = is(at, "}") && looksLikeBlock(open.back());
      open.pop_back();
    }
  }
  open.clear();
  for (Index at = span.begin; at < span.end; ++at) {
    links_[at].parent = open.empty() ? none : open.back();
    if (!open.empty() && links_[open.back()].closer == at)
      open.pop_back();
    else if (links_[at].closer != at)
      open.push_back(at);
  }
}

bool CppStatements::looksLikeBlock(Index open) const {
  Index outerName = open - 1;
  while (is(outerName - 1, "::"))
    outerName -= 2;
  if (is(outerName - 1, "namespace") ||
      is(open - 1, "namespace", "else", "do", "try", "const", "noexcept", "override") ||
      is(open - 2, "extern", "enum", "class"))
    return true;
  for (Index at = open + 1; at < links_[open].closer; at = after(at))
    if (is(at, ";", "if", "for", "while", "switch", "try", "namespace", "public", "private") ||
        (opensBlock(at) && after(at) == links_[open].closer && is(open - 1, ")") && at == open + 1))
      return true;
  // An empty body must end its function's statement.
  return links_[open].closer == open + 1 && is(open - 1, ")");
}

void CppStatements::addMacro(cpp::Tokens definition) {
  Generic macro{.name = definition.front().text, .isMacro = true};
  cpp::Tokens body = definition.drop_front();
  if (!body.empty() && body.front().is('(') && !body.front().followsBlank) {
    const std::size_t end = std::min(cpp::afterGroup(body, 0), body.size());
    for (const cpp::Token& token : body.take_front(end))
      if (token.isName() || token.text == "...")
        macro.parameters.push_back(token.isName() ? token.text : "__VA_ARGS__");
    body = body.drop_front(end);
  }
  cpp::Token separator = definition.front();
  separator.text = ";";
  separator.kind = cpp::TokenKind::Sign;
  const Index first = size();
  tokens_.push_back(separator);
  llvm::append_range(tokens_, body);
  link({first, size()});
  macro.body = {first + 1, size()};
  generics_.push_back(std::move(macro));
}

void CppStatements::addGeneric(Index at) {
  const Span head = statementAt(at);
  Generic generic{.body = {at, opensBlock(head.end) ? after(head.end) : head.end}};
  Index rest = head.begin;
  if (is(at, "template")) {
    rest = at + 1 + static_cast<Index>(cpp::afterAngles(tokensIn({at + 1, head.end}), 0));
    for (Index word = at + 2; word < rest; ++word)
      if ((*this)[word].isName() && is(word + 1, ",", ">", "=") && !is(word - 1, "=", "::"))
        generic.parameters.push_back((*this)[word].text);
    generic.body.begin = rest;
  }
  for (Index word = rest; word < head.end; ++word)
    if (is(word, "auto") && is(parentOf(word), "("))
      generic.parameters.push_back((*this)[word].text);
  for (Index word = rest; word < head.end && generic.name.empty(); word = after(word))
    if ((*this)[word].isName() && !is(word, "alignas", "decltype", "requires", "final") &&
        (word + 1 == head.end || is(word + 1, "(", "=", ":", "final") ||
         (is(word + 1, "<") && is(word - 1, "struct", "class"))))
      generic.name = (*this)[word].text;
  if (generic.name.empty() || is(head.begin, "for", "if", "while", "switch", "else"))
    return;
  generics_.push_back(generic);
  // A method that is defined outside its class template belongs to that too.
  for (Index word = rest; word < head.end && !is(word, "("); ++word) {
    if (!is(word + 1, "<"))
      continue;
    const auto length = static_cast<Index>(cpp::afterAngles(tokensIn({word + 1, head.end}), 0));
    if (is(word + 1 + length, "::") && is(word + 3 + length, "(")) {
      generic.name = (*this)[word].text;
      generics_.push_back(generic);
    }
  }
}

CppStatements::Index CppStatements::blockOf(Index at) const {
  do
    at = parentOf(at);
  while (at != none && !opensBlock(at));
  return at;
}

CppStatements::Span CppStatements::statementAt(Index at) const {
  while (parentOf(at) != none && !opensBlock(parentOf(at)))
    at = parentOf(at);
  Span span{at, at};
  while (span.begin > 0 && !is(span.begin - 1, ";") && !opensBlock(span.begin - 1)) {
    const Index previous = span.begin - 1;
    const bool closes = parentOf(previous) != none && after(parentOf(previous)) == span.begin;
    if (closes && opensBlock(parentOf(previous)))
      break;
    span.begin = closes ? parentOf(previous) : previous;
  }
  while (span.end < size() && !is(span.end, ";", "}") && !opensBlock(span.end))
    span.end = after(span.end);
  return span;
}

bool CppStatements::holdsCode(Index block) const {
  if (block == none)
    return false;
  const Span head = statementAt(block);
  Index last = block - 1;
  while (is(last, "const", "noexcept", "override", "final", "mutable"))
    --last;
  // A macro may open a struct.
  if (const cpp::Token& callee = (*this)[parentOf(last) - 1];
      is(last, ")") && !(callee.isName() && cpp::looksLikeMacro(callee.text)))
    return true;
  return llvm::none_of(tokensIn(head),
                       [](const cpp::Token& token) {
                         return llvm::is_contained({"struct", "class", "union"}, token.text);
                       }) &&
         (head.begin == block || is(last, "else", "do", "try", "]", ":"));
}

const CppStatements::Generic* CppStatements::macroAt(Index at) const {
  const auto macro = llvm::partition_point(generics_, [&](const Generic& generic) {
    return !generic.isMacro || generic.body.end <= at;
  });
  return macro != generics_.end() && macro->body.contains(at) ? &*macro : nullptr;
}

} // namespace hlsl_layout
