#include "analysis/host/cpp/calls/tree.h"
#include "analysis/host/cpp/syntax/statement.h"
#include "analysis/text/operand.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout::calls {
namespace {

/// In tokens. Longer lists hold data.
constexpr std::size_t longestList = 4096;

template <typename... Parts>
Node nodeOf(Syntax syntax, const cpp::Token* token, Parts... parts) {
  Node node{syntax, token};
  node.parts.reserve(sizeof...(parts));
  (node.parts.push_back(std::move(parts)), ...);
  return node;
}

bool assigns(const cpp::Token& token) {
  return token.kind == cpp::TokenKind::Sign && token.text.ends_with("=") &&
         cpp::binaryOperatorOf(token).precedence == 0;
}

class ExpressionParser {
public:
  ExpressionParser(cpp::Tokens tokens, std::size_t depth) : rest_(tokens), depth_(depth) {}

  Node parse() {
    const cpp::Tokens all = rest_;
    Node node = assignment();
    if (hasFailed_ || !rest_.empty())
      return {Syntax::Unread, all.data(), all};
    return node;
  }

private:
  /// Each step makes the tree deeper.
  bool goesOn() {
    hasFailed_ |= ++depth_ > deepestTree;
    return !hasFailed_;
  }

  Node assignment() {
    Node left = binary(1);
    const cpp::Token* sign = rest_.data();
    if (!rest_.empty() && assigns(*sign) && goesOn()) {
      rest_ = rest_.drop_front();
      return nodeOf(Syntax::Assignment, sign, std::move(left), assignment());
    }
    if (!take(rest_, "?") || !goesOn())
      return left;
    Node then = assignment();
    hasFailed_ |= !take(rest_, ":");
    return nodeOf(Syntax::Conditional, sign, std::move(left), std::move(then), assignment());
  }

  Node binary(int least) {
    const std::size_t outer = depth_;
    Node left = prefixed();
    while (!rest_.empty()) {
      const int precedence = cpp::binaryOperatorOf(rest_.front()).precedence;
      if (precedence < least || !goesOn())
        break;
      const cpp::Token* sign = &rest_.consume_front();
      left = nodeOf(Syntax::Binary, sign, std::move(left), binary(precedence + 1));
    }
    depth_ = outer;
    return left;
  }

  Node prefixed() {
    hasFailed_ |= rest_.empty();
    if (!goesOn())
      return {};
    const cpp::Token* first = rest_.data();
    if (first->kind == cpp::TokenKind::Sign &&
        llvm::is_contained({"&", "*", "-", "+", "!", "~", "++", "--"}, first->text)) {
      rest_ = rest_.drop_front();
      return nodeOf(Syntax::Prefix, first, prefixed());
    }
    if (take(rest_, "sizeof"))
      return sizeOf(first);
    if (take(rest_, "new"))
      return allocation(first);
    if (std::optional<Name> type = takeCast()) {
      Node cast = nodeOf(Syntax::Cast, first, prefixed());
      cast.name = std::move(*type);
      return cast;
    }
    return postfixed(primary());
  }

  std::optional<Name> takeCast() {
    if (!startsWith(rest_, '('))
      return std::nullopt;
    cpp::Tokens after = rest_;
    cpp::Tokens inside = takeGroup(after);
    Name type = takeType(inside);
    if (type.words.empty() || !inside.empty() || after.empty())
      return std::nullopt;
    const cpp::Token& next = after.front();
    const bool isSurelyType = type.isPointer || type.isReference || type.last().ends_with("_t") ||
                              type.last().starts_with("UINT") || cpp::isBuiltInType(type.last());
    if (next.kind == cpp::TokenKind::Sign && !next.is('(') && !next.is('~') && !next.is('{') &&
        !(isSurelyType && (next.is('-') || next.is('&') || next.is('*'))))
      return std::nullopt;
    rest_ = after;
    return type;
  }

  Node sizeOf(const cpp::Token* keyword) {
    if (!startsWith(rest_, '('))
      return nodeOf(Syntax::SizeOf, keyword, prefixed());
    cpp::Tokens inside = takeGroup(rest_);
    Node node = nodeOf(Syntax::SizeOf, keyword, parseExpression(inside, depth_));
    node.tokens = {keyword, rest_.data()};
    if (Name type = takeType(inside); inside.empty())
      node.name = std::move(type);
    return node;
  }

  Node allocation(const cpp::Token* keyword) {
    Node node{Syntax::Construct, keyword, {}, takeType(rest_)};
    if (startsWith(rest_, '(') || startsWith(rest_, '{'))
      node.parts = parseList(takeGroup(rest_), depth_);
    return node;
  }

  Node braces(const cpp::Token* first, Name type) {
    const cpp::Tokens inside = takeGroup(rest_);
    if (inside.size() > longestList)
      return {Syntax::Unread, first};
    return {Syntax::Braces, first, {}, std::move(type), parseList(inside, depth_)};
  }

  Node lambda(const cpp::Token* first) {
    skipGroup(rest_);
    Node node{Syntax::Lambda, first};
    if (startsWith(rest_, '('))
      node.parts = parseParameters(takeGroup(rest_), depth_);
    rest_ = rest_.drop_until([](const cpp::Token& token) { return token.is('{'); });
    hasFailed_ |= rest_.empty();
    node.parts.insert(node.parts.begin(),
                      hasFailed_ ? Node() : parseBlock(takeGroup(rest_), depth_));
    return node;
  }

  Node primary() {
    const cpp::Token* first = rest_.data();
    if (first->kind == cpp::TokenKind::Number || first->kind == cpp::TokenKind::String) {
      const std::size_t count =
          rest_.take_while([&](const cpp::Token& one) { return one.kind == first->kind; }).size();
      rest_ = rest_.drop_front(count);
      return {Syntax::Literal, first, {first, count}};
    }
    if (first->is('('))
      return parseExpression(takeGroup(rest_), depth_);
    if (first->is('{'))
      return braces(first, {});
    if (first->is('['))
      return lambda(first);
    Name name = takeName(rest_, false);
    hasFailed_ |= name.words.empty();
    if (startsWith(rest_, '{'))
      return braces(first, std::move(name));
    if (name.last().ends_with("_cast") && name.arguments.size() == 1 && startsWith(rest_, '(')) {
      Node cast = nodeOf(Syntax::Cast, first, parseExpression(takeGroup(rest_), depth_));
      cast.name = takeType(name.arguments.front());
      return cast;
    }
    if (name.last().ends_with("offsetof") && startsWith(rest_, '(')) {
      Node offset{Syntax::OffsetOf, first, takeGroup(rest_)};
      offset.name = takeType(offset.tokens);
      hasFailed_ |= !take(offset.tokens, ",");
      return offset;
    }
    return {Syntax::Name, first, {}, std::move(name)};
  }

  Node postfixed(Node node) {
    while (!rest_.empty() && rest_.front().kind == cpp::TokenKind::Sign && !hasFailed_) {
      const cpp::Token* sign = rest_.data();
      if (sign->is('(')) {
        const cpp::Token* callee = node.is(Syntax::Name) ? &node.name.tokens.back() : node.token;
        node =
            nodeOf(Syntax::Call, callee && callee->isName() ? callee : node.token, std::move(node));
        for (Node& argument : parseList(takeGroup(rest_), depth_))
          node.parts.push_back(std::move(argument));
      } else if (sign->is('[')) {
        const cpp::Tokens index = takeGroup(rest_);
        node = nodeOf(Syntax::Index, sign, std::move(node), parseExpression(index, depth_));
        node.tokens = index;
      } else if (take(rest_, ".") || take(rest_, "->")) {
        take(rest_, "template");
        node = nodeOf(Syntax::Member, rest_.data(), std::move(node));
        node.name = takeName(rest_, false);
        hasFailed_ |= node.name.words.empty();
      } else if (take(rest_, "++") || take(rest_, "--")) {
        node = nodeOf(Syntax::Postfix, sign, std::move(node));
      } else {
        break;
      }
      goesOn();
    }
    return node;
  }

  cpp::Tokens rest_;
  std::size_t depth_;
  bool hasFailed_ = false;
};

} // namespace

Node parseExpression(cpp::Tokens tokens, std::size_t depth) {
  return tokens.empty() ? Node() : ExpressionParser(tokens, depth).parse();
}

std::vector<Node> parseList(cpp::Tokens tokens, std::size_t depth) {
  std::vector<Node> values;
  for (cpp::Tokens value : cpp::splitAtCommas(tokens)) {
    if (value.size() < 3 || !take(value, ".")) {
      values.push_back(parseExpression(value, depth));
      continue;
    }
    const cpp::Token* field = &value.consume_front();
    take(value, "=");
    values.push_back(nodeOf(Syntax::Designated, field, parseExpression(value, depth)));
  }
  return values;
}

} // namespace hlsl_layout::calls
