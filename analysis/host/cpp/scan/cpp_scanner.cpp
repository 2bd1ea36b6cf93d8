#include "analysis/host/cpp/scan/cpp_scanner.h"

#include "analysis/host/cpp/calls/api.h"
#include "analysis/host/cpp/syntax/statement.h"
#include "analysis/text/condition.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <array>

namespace hlsl_layout {
namespace {

using cpp::Form;
using cpp::Level;
using cpp::Statement;
using cpp::Token;
using cpp::TokenKind;
using cpp::Tokens;

/// Each level reads the text within it once more.
constexpr std::size_t deepestScope = 48;
constexpr std::size_t longestString = 260;
/// In tokens. Longer ones hold lambdas or tables.
constexpr std::size_t longestCall = 256;
constexpr std::size_t longestType = 64;

SourceRange rangeOf(const Token& first, const Token& last) {
  return {first.file, first.offset, last.offset + static_cast<std::uint32_t>(last.text.size())};
}

HostString stringOf(const Token& token, llvm::StringRef text) {
  HostString found{.where = rangeOf(token, token)};
  for (const char byte : text)
    if (byte != '\\' || !found.text.ends_with('/'))
      found.text += byte == '\\' ? '/' : byte;
  return found;
}

std::int64_t bracketsOpenedBy(Tokens tokens) {
  std::int64_t depth = 0;
  for (const Token& token : tokens)
    if (token.kind == TokenKind::Sign)
      depth += token.is('{') || token.is('(') ? 1 : token.is('}') || token.is(')') ? -1 : 0;
  return depth;
}

/// Keeps the code of all branches that C++ may take, as far as they can stand side by side. Gives
/// the directives among it.
std::vector<const cpp::DirectiveLine*> joinBranches(const cpp::DirectiveTree& tree,
                                                    std::vector<Token>& code) {
  std::vector<bool> isLeftOut = cpp::deadCodeAfter(tree, cpp::macroInCpp);
  std::vector<const cpp::DirectiveLine*> kept;
  // For each branch, the brackets that were open at its `#if`.
  std::vector<std::int64_t> depthAtIf(tree.size());
  std::int64_t depth = 0;
  std::size_t end = tree.size() == 0 ? code.size() : tree[0].codeBefore;
  for (const auto [index, line] : llvm::enumerate(tree.lines())) {
    depthAtIf[index] = line.previous == cpp::noLine ? depth : depthAtIf[line.previous];
    // Each branch would open or close the same bracket.
    if ((line.parent != cpp::noLine && isLeftOut[line.parent]) ||
        (line.opensBranch() && depth != depthAtIf[index]))
      isLeftOut[index] = true;
    if (isLeftOut[index])
      continue;
    kept.push_back(&line);
    const Tokens text =
        Tokens(code)
            .take_front(index + 1 < tree.size() ? tree.lines()[index + 1].codeBefore : code.size())
            .drop_front(line.codeBefore);
    if (line.opensBranch() || line.parent != cpp::noLine)
      depth += bracketsOpenedBy(text);
    if (end != line.codeBefore)
      llvm::copy(text, code.data() + end);
    end += text.size();
  }
  code.resize(end);
  return kept;
}

bool speaksOfBinding(llvm::StringRef callee) {
  const std::string name = callee.lower();
  return llvm::any_of(std::initializer_list<llvm::StringRef>{"constant", "cbv", "buffer", "bind",
                                                             "upload", "uniform", "memcpy",
                                                             "update", "pipeline", "shader", "pso",
                                                             "setdata"},
                      [&](llvm::StringRef word) { return name.find(word) != std::string::npos; });
}

/// Of the first declarator, without specifiers.
Tokens typeOf(const Statement& statement) {
  if (statement.keyword != cpp::nowhere)
    return statement.tokens.slice(statement.tag != cpp::nowhere ? statement.tag : statement.keyword,
                                  1);
  Tokens type = statement.tokens.take_front(statement.declarators.front().name);
  while (type.size() > 1 && type[1].is('(') && type[0].text != "decltype")
    type = type.drop_front(std::min(type.size(), cpp::afterGroup(type, 1)));
  return type.take_back(longestType);
}

/// The last name outside indices, unless it is that of a method.
llvm::StringRef subjectOf(Tokens argument) {
  llvm::StringRef subject;
  for (std::size_t at = 0; at < argument.size(); ++at) {
    const Token& token = argument[at];
    const bool isCalled = at + 1 < argument.size() && argument[at + 1].is('(');
    if (token.is('['))
      at = cpp::afterGroup(argument, at) - 1;
    else if (token.text == "sizeof" && isCalled)
      argument = argument.take_front(cpp::afterGroup(argument, at + 1));
    else if (token.isName() && !isCalled && !cpp::isBuiltInType(token.text))
      subject = token.text;
  }
  return subject;
}

/// Without its value. The expression must not be empty.
HostArgument argumentOf(Tokens expression) {
  return {rangeOf(expression.front(), expression.back()), subjectOf(expression).str()};
}

/// The name at `at` may be that of a function that is called, or of a class that is constructed.
bool mayBeCallee(Tokens tokens, std::size_t at) {
  const Tokens next = tokens.drop_front(at + 1);
  return next.size() > 1 && (next[0].is('(') || next[0].is('<') || next[0].is('>') ||
                             (next[0].isName() && next[1].is('(')));
}

bool showsNoPlainData(Tokens type) {
  for (const auto [index, token] : llvm::enumerate(type)) {
    // In `array<float, 4 * N>` an operand follows.
    const Token* next = index + 1 < type.size() ? &type[index + 1] : nullptr;
    const bool isOperator =
        next && next->text != "const" && (next->kind != TokenKind::Sign || next->is('('));
    if (((token.is('*') || token.is('&')) && !isOperator) ||
        llvm::is_contained({"vector", "string", "wstring", "map", "unordered_map", "unique_ptr",
                            "shared_ptr", "function", "ComPtr", "mutex"},
                           token.text))
      return true;
  }
  return false;
}

/// The type in `(T*)mapped.pData` or `static_cast<T*>(buffer.mapped)`, whose `*` is at `star`; or
/// null.
const Token* typeOfMappedMemory(Tokens tokens, std::size_t star) {
  constexpr std::size_t longestOperand = 12;
  if (star == 0 || star + 2 >= tokens.size() || !tokens[star - 1].isName() ||
      !(tokens[star + 1].is(')') || (tokens[star + 1].is('>') && tokens[star + 2].is('('))))
    return nullptr;
  const Tokens operand =
      tokens.drop_front(star + 2).take_front(longestOperand).take_until([](const Token& token) {
        return token.is(';') || token.is(',') || token.is('{');
      });
  const bool isMapped = llvm::any_of(operand, [](const Token& token) {
    return token.text == "pData" || token.text == "Map" ||
           token.text.contains_insensitive("mapped");
  });
  return isMapped && !cpp::isBuiltInType(tokens[star - 1].text) ? &tokens[star - 1] : nullptr;
}

/// The struct in `MACRO(Name { … })`, `MACRO(Name, { … })` or `MACRO(struct Name { … })`. Whether
/// the macro does declare it shows when it is laid out.
std::optional<Statement> recordDeclaredBy(const Statement& statement) {
  const Tokens tokens = statement.tokens;
  if (tokens.size() < 7 || !tokens[1].is('(') || !tokens[0].isName() ||
      !cpp::looksLikeMacro(tokens[0].text))
    return std::nullopt;
  const bool hasKeyword = tokens[2].text == "struct";
  const std::uint32_t tag = hasKeyword ? 3 : 2;
  const std::uint32_t open = tag + (tokens[tag + 1].is(',') ? 2 : 1);
  if (!tokens[tag].isName() || !tokens[open].is('{'))
    return std::nullopt;
  const auto close = static_cast<std::uint32_t>(cpp::afterGroup(tokens, open) - 1);
  if (close >= tokens.size() || !tokens[close - 1].is(';'))
    return std::nullopt;
  return Statement{.tokens = tokens,
                   .form = Form::Record,
                   .keyword = hasKeyword ? 2U : 0U,
                   .tag = tag,
                   .open = open,
                   .close = close};
}

class CppScanner {
public:
  explicit CppScanner(HostFile& file) : file_(file) {}

  void scan() {
    std::vector<Token> tokens;
    const cpp::DirectiveTree tree(*file_.source, &tokens);
    for (const cpp::DirectiveLine* line : joinBranches(tree, tokens))
      scanDirective(*line);
    scanScope(tokens, Level::Namespace, {});
    scanStringsAndCalls(tokens);
    scanUsesOfApi(tokens);
    std::ranges::stable_sort(file_.calls, {},
                             [](const HostCall& call) { return call.where.begin; });
    std::ranges::stable_sort(file_.variables, {}, &HostVariable::offset);
    std::ranges::stable_sort(file_.strings, {},
                             [](const HostString& text) { return text.where.begin; });
  }

private:
  struct Scope {
    /// "a::b::".
    std::string prefix;
    std::string function;
    std::string owner;
    std::size_t depth = 0;
  };
  struct Function {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::string name;
  };

  void scanDirective(const cpp::DirectiveLine& line) {
    const Tokens operand = line.operand;
    if (const std::optional<cpp::Include> include = line.include()) {
      file_.includes.push_back(stringOf(operand.front(), include->name));
    } else if (line.verb == cpp::Verb::Define && operand.size() == 2) {
      if (const auto value = cpp::valueOf(operand[1]))
        constants_.try_emplace(operand[0].text, static_cast<std::int64_t>(*value));
      else if (operand[1].kind == TokenKind::String && operand[1].text.size() < longestString)
        file_.strings.push_back(stringOf(operand[1], operand[1].text.split('"').second.rtrim('"')));
    }
  }

  void scanScope(Tokens tokens, Level level, Scope scope) {
    if (++scope.depth > deepestScope)
      return;
    std::vector<std::size_t> prefixLengths;
    for (const Statement& statement : cpp::statementsIn(tokens, level)) {
      if (statement.form == Form::NamespaceBegin || statement.form == Form::LinkageBegin) {
        prefixLengths.push_back(scope.prefix.size());
        if (statement.tokens.front().text == "namespace" && statement.tokens.size() > 2 &&
            scope.prefix.size() < longestString)
          scope.prefix += cpp::spelled(statement.tokens.drop_front().drop_back()) + "::";
      } else if (statement.form == Form::End && !prefixLengths.empty()) {
        scope.prefix.resize(prefixLengths.back());
        prefixLengths.pop_back();
      } else if (const std::optional<Statement> record = recordDeclaredBy(statement)) {
        scanStruct(*record, scope);
      } else if (statement.form == Form::Function) {
        scanFunction(statement, scope);
      } else {
        addVariables(statement, scope);
        addConstants(statement);
        if (statement.form == Form::Record && statement.hasBody())
          scanStruct(statement, scope);
        else if (statement.form != Form::Enum)
          scanBlocks(statement.tokens, scope);
      }
    }
  }

  void scanBlocks(Tokens tokens, const Scope& scope) {
    for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
      if (tokens[at].kind != TokenKind::Sign || !tokens[at].is('{'))
        continue;
      const std::size_t close = std::min(cpp::afterGroup(tokens, at), tokens.size()) - 1;
      // A list of values ends otherwise.
      if (tokens[close - 1].is(';') || tokens[close - 1].is('}'))
        scanScope(tokens.slice(at + 1, close - at - 1), Level::Block, scope);
      at = close;
    }
  }

  void scanFunction(const Statement& function, Scope scope) {
    const std::uint32_t name = function.declarators.front().name;
    if (!function.hasBody() || name == cpp::nowhere)
      return;
    const std::vector<Tokens> parameters = cpp::splitAtCommas(function.between(
        function.parameters + 1, cpp::afterGroup(function.tokens, function.parameters) - 1));
    const std::string written = cpp::spelled(function.qualifierOf(name)) + function.name().str();
    scope.prefix += written + "::";
    if (scope.function.empty()) {
      scope.function = scope.owner.empty() ? written : scope.owner + "::" + written;
      functions_.push_back(
          {function.tokens.front().offset, function.tokens.back().offset, scope.function});
    }
    scope.owner.clear();
    for (const Tokens parameter : parameters)
      if (parameter.size() > 1 && parameter.back().isName())
        addVariable(parameter.back(), parameter.drop_back().take_back(longestType), scope);
    scanScope(function.body(), Level::Block, scope);
  }

  void scanStruct(const Statement& statement, Scope scope) {
    const bool isTagged = statement.tag != cpp::nowhere;
    if (!isTagged && statement.declarators.empty()) {
      scanScope(statement.body(), Level::Class, scope);
      return;
    }
    const Token& keyword = statement.tokens[statement.keyword];
    const bool hasAlias = statement.isTypedef && !statement.declarators.empty() &&
                          !statement.tokens[statement.declarators.front().name - 1].is('*');
    const std::uint32_t name = hasAlias ? statement.declarators.front().name : statement.tag;
    const Token& shown = name == cpp::nowhere ? keyword : statement.tokens[name];
    const std::string label = (name == cpp::nowhere ? statement.name() : shown.text).str();
    HostStruct found{.name = statement.textAt(name).str(),
                     .qualifiedName =
                         scope.prefix +
                         (isTagged ? cpp::spelled(statement.qualifierOf(statement.tag)) : "") +
                         label,
                     .where = rangeOf(shown, shown),
                     .extent = rangeOf(keyword, statement.tokens[statement.close]),
                     .function = scope.function,
                     .owner = scope.owner};
    const unsigned ordinal = ++nameCounts_[found.qualifiedName];
    found.spelling = found.qualifiedName + (ordinal == 1 ? "" : "#" + std::to_string(ordinal));
    if (!statement.isTypedef)
      for (const cpp::Declarator& declarator : statement.declarators)
        found.variables.push_back(statement.textAt(declarator.name).str());
    addBases(statement, found);
    addMembers(statement.body(), found, scope.depth);
    scope.prefix = found.qualifiedName + "::";
    scope.owner = label;
    file_.structs.push_back(std::move(found));
    scanScope(statement.body(), Level::Class, scope);
  }

  static void addBases(const Statement& statement, HostStruct& found) {
    const Tokens clause =
        statement.between(statement.keyword, statement.open).drop_until([](const Token& token) {
          return token.is(':');
        });
    if (!clause.empty())
      for (const Tokens base : cpp::splitAtCommas(clause.drop_front()))
        found.bases.push_back(cpp::spelled(base.drop_while([](const Token& token) {
          return llvm::is_contained({"public", "protected", "private", "virtual"}, token.text);
        })));
  }

  static void addMembers(Tokens body, HostStruct& found, std::size_t depth) {
    for (const Statement& member : cpp::statementsIn(body, Level::Class)) {
      found.looksLikePlainData = found.looksLikePlainData && !member.isVirtual;
      found.hasMethods = found.hasMethods ||
                         (member.form == Form::Function && member.hasType && !member.isFriend &&
                          member.name() != "operator" && member.name() != found.name);
      if (!member.isField())
        continue;
      if (member.declarators.empty()) {
        if (member.hasBody() && depth < deepestScope)
          addMembers(member.body(), found, depth + 1);
        continue;
      }
      const Tokens type = typeOf(member);
      found.looksLikePlainData = found.looksLikePlainData && !showsNoPlainData(type);
      for (const cpp::Declarator& declarator : member.declarators)
        found.members.push_back({member.textAt(declarator.name).str(), cpp::spelled(type)});
    }
  }

  void addVariables(const Statement& statement, const Scope& scope) {
    if ((statement.form == Form::Data || statement.form == Form::Record) && !statement.isTypedef)
      for (const cpp::Declarator& declarator : statement.declarators)
        addVariable(statement.tokens[declarator.name], typeOf(statement), scope);
  }

  void addVariable(const Token& name, Tokens type, const Scope& scope) {
    HostVariable variable{.offset = name.offset};
    for (const auto [index, token] : llvm::enumerate(type))
      if (token.isName() && (index + 1 == type.size() || type[index + 1].text != "::") &&
          !cpp::isBuiltInType(token.text) && !token.text.ends_with("_t") &&
          !llvm::is_contained({"const", "constexpr", "static", "inline", "extern"}, token.text))
        variable.typeNames.push_back(token.text.str());
    if (variable.typeNames.empty())
      return;
    // `ConstantBuffer<Light> light;` binds its argument as a call would.
    if (llvm::StringRef(variable.typeNames.front()).contains("Buffer") &&
        variable.typeNames.size() > 1) {
      HostCall& call = file_.calls.emplace_back(
          HostCall{variable.typeNames.front(), rangeOf(name, name), scope.function});
      for (const std::string& argument : llvm::drop_begin(variable.typeNames))
        call.arguments.push_back({call.where, argument});
    }
    variable.name = name.text;
    variable.function = scope.function;
    file_.variables.push_back(std::move(variable));
  }

  void addConstants(const Statement& statement) {
    if (statement.isConst || statement.isConstexpr)
      for (const cpp::Declarator& declarator : statement.declarators)
        if (declarator.valueEnd == declarator.valueBegin + 2)
          if (const auto value = numberIn(statement.tokens[declarator.valueBegin + 1]))
            constants_.try_emplace(statement.textAt(declarator.name), *value);
    if (statement.form != Form::Enum || !statement.hasBody())
      return;
    std::optional<std::int64_t> value = 0;
    for (const Tokens enumerator : cpp::splitAtCommas(statement.body())) {
      if (enumerator.size() != 1)
        value = numberIn(enumerator.drop_front(std::min<std::size_t>(2, enumerator.size())));
      if (value) {
        constants_.try_emplace(enumerator.front().text, *value);
        value = static_cast<std::int64_t>(static_cast<std::uint64_t>(*value) + 1);
      }
    }
  }

  /// A literal, or a constant with any qualifier.
  std::optional<std::int64_t> numberIn(Tokens tokens) const {
    if (tokens.empty() || (tokens.size() > 1 && tokens[tokens.size() - 2].text != "::"))
      return std::nullopt;
    if (const auto known = constants_.find(tokens.back().text); known != constants_.end())
      return known->second;
    const std::optional<std::uint64_t> value = cpp::valueOf(tokens.back());
    return value ? std::optional(static_cast<std::int64_t>(*value)) : std::nullopt;
  }

  void scanStringsAndCalls(Tokens tokens) {
    auto function = functions_.begin();
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const Token& token = tokens[at];
      const bool mayBeCall = token.isName() && at + 1 < tokens.size() &&
                             (tokens[at + 1].is('(') || tokens[at + 1].is('<'));
      const Token* mapped = token.is('*') ? typeOfMappedMemory(tokens, at) : nullptr;
      if (token.kind != TokenKind::String && !mayBeCall && !mapped)
        continue;
      while (function != functions_.end() && function->end < token.offset)
        ++function;
      const bool isInFunction = function != functions_.end() && function->begin <= token.offset;
      if (mapped) {
        const SourceRange where = rangeOf(*mapped, *mapped);
        if (isInFunction)
          file_.calls.push_back({"Map", where, function->name, {{where, mapped->text.str()}}});
      } else if (mayBeCall) {
        const bool isDeclared =
            at > 0 && tokens[at - 1].isName() && tokens[at - 1].text != "return";
        if (isInFunction && !isDeclared && speaksOfBinding(token.text))
          addCall(tokens.drop_front(at).take_front(longestCall), function->name);
      } else if (const llvm::StringRef text = token.text.split('"').second.rtrim('"');
                 text.size() > 1 && text.size() < longestString && !text.contains(' ')) {
        file_.strings.push_back(stringOf(token, text));
        file_.strings.back().function = isInFunction ? function->name : "";
      }
    }
  }

  void scanUsesOfApi(Tokens tokens) {
    for (const Function& function : functions_)
      file_.functions.push_back({function.name});
    std::size_t next = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const Token& token = tokens[at];
      if (!token.isName())
        continue;
      const std::uint8_t topics = calls::topicsOf(token.text);
      file_.topics |= topics;
      while (next < functions_.size() && functions_[next].end < token.offset)
        ++next;
      if (next == functions_.size() || token.offset < functions_[next].begin)
        continue;
      HostFunction& function = file_.functions[next];
      function.usesApi |= topics != 0;
      if (mayBeCallee(tokens, at))
        function.callees.push_back(token.text);
      if (topics != 0 && calls::takesSize(token.text))
        addSizeTaker(tokens.drop_front(at).take_front(longestCall), function.name);
    }
  }

  /// `desc.ByteWidth = sizeof(Light);` hands the struct over as a call would.
  void addSizeTaker(Tokens tokens, const std::string& function) {
    const Tokens size = tokens.take_until([](const Token& token) { return token.is(';'); })
                            .drop_until([](const Token& token) { return token.text == "sizeof"; });
    if (!size.empty())
      file_.calls.push_back({tokens.front().text.str(),
                             rangeOf(tokens.front(), tokens.front()),
                             function,
                             {argumentOf(size)}});
  }

  void addCall(Tokens tokens, const std::string& function) {
    const std::size_t open = tokens[1].is('<') ? cpp::afterAngles(tokens, 1) : 1;
    if (open >= tokens.size() || !tokens[open].is('('))
      return;
    const std::size_t end = cpp::afterGroup(tokens, open);
    if (end > tokens.size() || (end < tokens.size() && tokens[end].is('{')))
      return;
    std::vector<Tokens> arguments = cpp::splitAtCommas(tokens.slice(open + 1, end - open - 2));
    if (open > 2)
      llvm::append_range(arguments, cpp::splitAtCommas(tokens.slice(2, open - 3)));
    HostCall call{tokens.front().text.str(), rangeOf(tokens.front(), tokens.front()), function};
    for (const Tokens argument : arguments)
      if (!argument.empty())
        call.arguments.emplace_back(argumentOf(argument)).value = numberIn(argument);
    file_.calls.push_back(std::move(call));
  }

  HostFile& file_;
  llvm::StringMap<std::int64_t> constants_;
  llvm::StringMap<unsigned> nameCounts_;
  /// The outermost ones.
  std::vector<Function> functions_;
};

} // namespace

HostFile scanCpp(std::shared_ptr<const SourceFile> source) {
  HostFile file{.source = std::move(source)};
  CppScanner(file).scan();
  return file;
}

} // namespace hlsl_layout
