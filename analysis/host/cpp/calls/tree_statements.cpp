#include "analysis/host/cpp/calls/tree.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout::calls {
namespace {

/// Takes off all before the first `sign` outside brackets, and that sign.
cpp::Tokens takeUpTo(cpp::Tokens& tokens, char sign) {
  const cpp::Token* begin = tokens.data();
  while (!tokens.empty() && !tokens.front().is(sign))
    if (tokens.front().is('(') || tokens.front().is('[') || tokens.front().is('{'))
      skipGroup(tokens);
    else
      tokens = tokens.drop_front();
  const cpp::Tokens before(begin, tokens.data());
  tokens = tokens.drop_front(tokens.empty() ? 0 : 1);
  return before;
}

/// `tokens` start after the type. Unset if they declare nothing.
std::optional<Node> declaratorOf(Name type, cpp::Tokens tokens, std::size_t depth) {
  Node variable{Syntax::Variable, nullptr, tokens, std::move(type), std::vector<Node>(1)};
  // A reference to an array: `T (&values)[N]`.
  if (tokens.size() > 4 && tokens[0].is('(') && tokens[1].is('&') && tokens[4].is('[')) {
    variable.token = &tokens[2];
    variable.name.isReference = true;
    skipGroup(tokens);
  } else if (const Name name = takeName(tokens, false); !name.words.empty()) {
    variable.token = &name.tokens.back();
  }
  while (startsWith(tokens, '['))
    variable.parts.push_back(parseExpression(takeGroup(tokens), depth));
  if (startsWith(tokens, '('))
    variable.parts[0] = {
        Syntax::Construct, variable.token, {}, {}, parseList(takeGroup(tokens), depth)};
  else if (take(tokens, "=") || startsWith(tokens, '{'))
    variable.parts[0] = parseExpression(std::exchange(tokens, {}), depth);
  return tokens.empty() ? std::optional(std::move(variable)) : std::nullopt;
}

bool declaresType(cpp::Tokens statement) {
  const cpp::Tokens head = statement.drop_while([](const cpp::Token& token) {
    return token.text == "static" || token.text == "const" || token.text == "constexpr";
  });
  if (head.empty())
    return false;
  const llvm::StringRef word = head.front().text;
  const auto isInHead = [](const cpp::Token& token) { return !token.is('{') && !token.is('='); };
  return word == "typedef" || word == "using" ||
         (llvm::is_contained({"struct", "class", "union", "enum"}, word) &&
          startsWith(head.drop_while(isInHead), '{'));
}

/// A declaration, or expressions with commas between them.
Node simpleStatementOf(cpp::Tokens tokens, std::size_t depth) {
  Node sequence{Syntax::Sequence, tokens.data(), tokens, {}, parseVariables(tokens, depth)};
  if (sequence.parts.empty())
    sequence.parts = parseList(tokens, depth);
  return sequence;
}

class StatementParser {
public:
  explicit StatementParser(cpp::Tokens tokens) : rest_(tokens) {}

  bool isDone() const { return rest_.empty(); }

  Node statement(std::size_t depth) {
    if (rest_.empty())
      return {};
    const cpp::Token* first = rest_.data();
    Node node = depth > deepestTree ? Node{Syntax::Unread, first, std::exchange(rest_, {})}
                                    : withoutPlace(depth + 1);
    node.tokens = {first, rest_.empty() ? end_ : rest_.data()};
    return node;
  }

private:
  cpp::Tokens head() { return startsWith(rest_, '(') ? takeGroup(rest_) : cpp::Tokens(); }

  Node withoutPlace(std::size_t depth) {
    const cpp::Token* first = rest_.data();
    if (first->is('{'))
      return parseBlock(takeGroup(rest_), depth);
    if (take(rest_, "if"))
      return branch(depth);
    if (take(rest_, "for"))
      return forLoop(depth);
    Node node{.token = first};
    if (take(rest_, "while")) {
      node.syntax = Syntax::Loop;
      node.parts.resize(3);
      node.parts[1] = parseExpression(head(), depth);
      node.parts.push_back(statement(depth));
    } else if (take(rest_, "switch")) {
      node.syntax = Syntax::Switch;
      node.parts.push_back(parseExpression(head(), depth));
      node.parts.push_back(statement(depth));
    } else if (take(rest_, "do") || take(rest_, "try")) {
      // The body runs at least once, and the `while` after it reads as a loop of its own.
      node.syntax = Syntax::Switch;
      node.parts.resize(1);
      node.parts.push_back(statement(depth));
    } else if (take(rest_, "catch")) {
      static_cast<void>(head());
      statement(depth);
    } else if (take(rest_, "case") || take(rest_, "default")) {
      node.syntax = Syntax::Case;
      node.parts = parseList(takeUpTo(rest_, ':'), depth);
    } else {
      return simple(depth);
    }
    return node;
  }

  Node simple(std::size_t depth) {
    const cpp::Token* first = rest_.data();
    cpp::Tokens tokens = takeUpTo(rest_, ';');
    if (take(tokens, "return"))
      return {Syntax::Return, first, {}, {}, {parseExpression(tokens, depth)}};
    if (first->text == "throw" || first->text == "goto")
      return {Syntax::Return, first};
    if (first->text == "break" || first->text == "continue")
      return {first->text == "break" ? Syntax::Break : Syntax::Continue, first};
    if (declaresType(tokens))
      return {Syntax::LocalType, first};
    // A macro that we lack the definition of may stand without a semicolon.
    cpp::Tokens after = tokens.drop_front(std::min<std::size_t>(1, tokens.size()));
    const bool isCall = first->isName() && startsWith(after, '(');
    if (isCall)
      skipGroup(after);
    if (isCall && !after.empty() && (after.front().isName() || after.front().is('{'))) {
      rest_ = {after.data(), end_};
      tokens = tokens.drop_back(after.size());
    }
    return simpleStatementOf(tokens, depth);
  }

  Node branch(std::size_t depth) {
    take(rest_, "constexpr");
    cpp::Tokens rest = head();
    Node block{Syntax::Block};
    cpp::Tokens condition = takeUpTo(rest, ';');
    if (!rest.empty())
      block.parts.push_back(simpleStatementOf(std::exchange(condition, rest), depth));
    Node node{Syntax::If};
    if (std::vector<Node> variables = parseVariables(condition, depth);
        variables.size() == 1 && !variables[0].parts[0].is(Syntax::Nothing) &&
        !variables[0].parts[0].is(Syntax::Construct)) {
      block.parts.push_back(std::move(variables[0]));
      node.parts.emplace_back();
    } else {
      node.parts.push_back(parseExpression(condition, depth));
    }
    node.tokens = condition;
    node.parts.push_back(statement(depth));
    node.parts.push_back(take(rest_, "else") ? statement(depth) : Node());
    block.parts.push_back(std::move(node));
    return block;
  }

  Node forLoop(std::size_t depth) {
    const cpp::Tokens all = head();
    cpp::Tokens rest = all;
    const cpp::Tokens start = takeUpTo(rest, ';');
    Node node{start.size() == all.size() ? Syntax::RangeLoop : Syntax::Loop};
    if (node.is(Syntax::RangeLoop)) {
      rest = all;
      node.parts = parseVariables(takeUpTo(rest, ':'), depth);
      node.parts.resize(1);
      node.parts.push_back(parseExpression(rest, depth));
    } else {
      node.parts.push_back(simpleStatementOf(start, depth));
      node.parts.push_back(parseExpression(takeUpTo(rest, ';'), depth));
      node.parts.push_back(simpleStatementOf(rest, depth));
    }
    node.parts.push_back(statement(depth));
    return node;
  }

  cpp::Tokens rest_;
  const cpp::Token* end_ = rest_.end();
};

} // namespace

Node parseBlock(cpp::Tokens tokens, std::size_t depth) {
  Node block{Syntax::Block, tokens.data(), tokens};
  for (StatementParser parser(tokens); !parser.isDone();)
    block.parts.push_back(parser.statement(depth));
  return block;
}

std::vector<Node> parseVariables(cpp::Tokens tokens, std::size_t depth) {
  Name type = takeType(tokens);
  if (type.words.empty() || tokens.empty() || !tokens.front().isName() || type.last() == "delete" ||
      type.last() == "new")
    return {};
  std::vector<Node> variables;
  for (cpp::Tokens declarator : cpp::splitAtCommas(tokens)) {
    if (!variables.empty())
      type.isPointer = take(declarator, "*");
    std::optional<Node> variable = declaratorOf(type, declarator, depth);
    if (!variable || !variable->token)
      return {};
    variables.push_back(std::move(*variable));
  }
  return variables;
}

std::vector<Node> parseParameters(cpp::Tokens tokens, std::size_t depth) {
  std::vector<Node> parameters;
  if (tokens.size() == 1 && tokens.front().text == "void")
    return parameters;
  for (cpp::Tokens parameter : cpp::splitAtCommas(tokens)) {
    Name type = takeType(parameter);
    parameters.push_back(
        declaratorOf(std::move(type), parameter, depth)
            .value_or(Node{Syntax::Variable, nullptr, {}, {}, std::vector<Node>(1)}));
  }
  return parameters;
}

} // namespace hlsl_layout::calls
