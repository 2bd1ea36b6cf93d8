#include "analysis/host/cpp/calls/tree.h"
#include "analysis/host/cpp/syntax/statement.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout::calls {
namespace {

/// A word that says nothing of the type, such as `static` or SAL's `_In_`.
bool isSpecifier(llvm::StringRef word) {
  return llvm::is_contained({"const", "constexpr", "static", "inline", "extern", "volatile",
                             "mutable", "typename", "struct", "class", "enum", "virtual",
                             "explicit", "thread_local", "__forceinline", "__restrict", "alignas",
                             "__declspec"},
                            word) ||
         (word.size() > 3 && word[0] == '_' && llvm::isUpper(word[1]) && word.back() == '_');
}

void takeSpecifiers(cpp::Tokens& tokens, Name& type) {
  while (!tokens.empty()) {
    const llvm::StringRef word = tokens.front().text;
    if (tokens.size() > 1 && tokens[0].is('[') && tokens[1].is('[')) {
      skipGroup(tokens);
      continue;
    }
    if (!tokens.front().isName() || !isSpecifier(word))
      return;
    type.isConst |= word.starts_with("const");
    type.isStatic |= word == "static";
    tokens = tokens.drop_front();
    if ((word == "alignas" || word.front() == '_') && startsWith(tokens, '('))
      skipGroup(tokens);
  }
}

/// 0 if the `<` at the front compares.
std::size_t lengthOfArguments(cpp::Tokens tokens, bool isType) {
  const std::size_t end = startsWith(tokens, '<') ? cpp::afterAngles(tokens, 0) : 0;
  if (end == 0 || end > tokens.size() ||
      llvm::any_of(tokens.take_front(end),
                   [](const cpp::Token& one) { return one.text == "&&" || one.text == "||"; }))
    return 0;
  const bool isUsed = end < tokens.size() &&
                      (tokens[end].is('(') || tokens[end].is('{') || tokens[end].text == "::");
  return isType || isUsed ? end : 0;
}

} // namespace

cpp::Tokens takeGroup(cpp::Tokens& tokens) {
  const std::size_t end = cpp::afterGroup(tokens, 0);
  const cpp::Tokens inside = end > tokens.size() ? cpp::Tokens() : tokens.slice(1, end - 2);
  tokens = tokens.drop_front(std::min(end, tokens.size()));
  return inside;
}

bool take(cpp::Tokens& tokens, llvm::StringRef text) {
  const bool isThere = !tokens.empty() && tokens.front().text == text;
  tokens = tokens.drop_front(isThere ? 1 : 0);
  return isThere;
}

Name takeName(cpp::Tokens& tokens, bool isType) {
  Name name;
  const cpp::Tokens all = tokens;
  take(tokens, "::");
  while (!tokens.empty() && tokens.front().isName()) {
    name.words.push_back(tokens.consume_front().text);
    if (const std::size_t end = lengthOfArguments(tokens, isType)) {
      const cpp::Tokens inside = tokens.slice(1, end - 2);
      // The last argument needs its half of a `>>`.
      const bool isShared = tokens[end - 1].text == ">>" &&
                            llvm::any_of(inside, [](const cpp::Token& one) { return one.is('<'); });
      name.arguments = cpp::splitAtCommas(isShared ? tokens.slice(1, end - 1) : inside);
      name.templated = name.words.size() - 1;
      tokens = tokens.drop_front(end);
    }
    if (tokens.size() < 2 || !tokens[1].isName() || !take(tokens, "::"))
      break;
  }
  name.tokens = all.drop_back(tokens.size());
  return name;
}

Name takeType(cpp::Tokens& tokens) {
  Name before;
  takeSpecifiers(tokens, before);
  const cpp::Tokens all = tokens;
  Name type = takeName(tokens, true);
  while (cpp::isBuiltInType(type.last()) && !tokens.empty() &&
         cpp::isBuiltInType(tokens.front().text)) {
    const llvm::StringRef next = tokens.consume_front().text;
    if (next != "int")
      type.words.back() = type.last() == "long" && next == "long" ? "__int64" : next;
    type.tokens = all.drop_back(tokens.size());
  }
  type.isConst = before.isConst;
  type.isStatic = before.isStatic;
  while (!type.words.empty()) {
    takeSpecifiers(tokens, type);
    if (take(tokens, "*"))
      type.isPointer = true;
    else if (take(tokens, "&") || take(tokens, "&&"))
      type.isReference = true;
    else
      break;
  }
  return type;
}

} // namespace hlsl_layout::calls
