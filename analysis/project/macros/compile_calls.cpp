#include "analysis/project/macros/compile_calls.h"

#include "analysis/files/file_kinds.h"
#include "analysis/text/raw_lexer.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <optional>

namespace hlsl_layout {
namespace {

using cpp::Token;
using cpp::TokenKind;
using cpp::Tokens;

/// They bound the work on tables of data, which no call of a compiler is like.
constexpr std::size_t mostMacrosOfCall = 256;
constexpr std::size_t deepestArgument = 16;

bool isIdentifier(llvm::StringRef text) {
  return !text.empty() && !llvm::isDigit(text.front()) &&
         llvm::all_of(text, [](char byte) { return llvm::isAlnum(byte) || byte == '_'; });
}

llvm::StringRef contentOf(const Token& string) {
  return string.text.split('"').second.rsplit('"').first;
}

/// Without `@`, `TEXT(…)` and the like.
const Token* soleTokenOf(Tokens expression) {
  if (expression.size() == 4 && expression[0].isName() && expression[1].is('(') &&
      expression[2].kind == TokenKind::String && cpp::looksLikeMacro(expression[0].text))
    return &expression[2];
  if (expression.size() == 2 && expression[0].is('@'))
    return &expression[1];
  return expression.size() == 1 ? &expression.front() : nullptr;
}

const Token* stringIn(Tokens expression) {
  const Token* token = soleTokenOf(expression);
  return token && token->kind == TokenKind::String ? token : nullptr;
}

/// A macro with an empty value is tested with `#ifdef` alone, so 1 serves as well.
std::string macroValueOf(Tokens expression) {
  const Token* token = soleTokenOf(expression);
  if (!token)
    return {};
  if (token->kind == TokenKind::String)
    return contentOf(*token).empty()          ? "1"
           : contentOf(*token).contains('\\') ? ""
                                              : contentOf(*token).str();
  if (const std::optional<std::uint64_t> number = cpp::valueOf(*token))
    return std::to_string(*number);
  if (llvm::is_contained({"true", "nullptr", "NULL", "null"}, token->text))
    return "1";
  return token->text == "false" ? "0" : "";
}

/// "NAME", "NAME=VALUE", or a command line with `-D`.
void addMacrosInString(const Token& string, std::vector<MacroSetting>& macros) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(contentOf(string), words);
  bool followsOption = words.size() == 1;
  for (llvm::StringRef word : words) {
    const bool isOption = word.consume_front("-D") || word.consume_front("/D");
    const auto [name, value] = word.split('=');
    if ((isOption || followsOption) && isIdentifier(name))
      macros.push_back({name.str(),
                        !word.contains('=')                                    ? "1"
                        : value.find_first_of("%{\\") == llvm::StringRef::npos ? value.str()
                                                                               : "",
                        !word.contains('='), string.offset});
    followsOption = isOption && word.empty();
  }
}

/// As in `addDefine(shader, "NAME", value)`.
bool setsMacro(const Token& callee) {
  return callee.text.ends_with_insensitive("define") || callee.text.ends_with_insensitive("macro");
}

void addMacrosIn(Tokens tokens, std::vector<MacroSetting>& macros, std::size_t depth = 0) {
  for (std::size_t at = 0; at < tokens.size() && depth < deepestArgument; ++at) {
    if (!tokens[at].is('(') && !tokens[at].is('{'))
      continue;
    const std::size_t end = std::min(cpp::afterGroup(tokens, at), tokens.size() + 1) - 1;
    const std::vector<Tokens> items = cpp::splitAtCommas(tokens.slice(at + 1, end - at - 1));
    const bool isPair =
        items.size() == 2 || (items.size() == 3 && at > 0 && setsMacro(tokens[at - 1]));
    at = end;
    if (const Token* name = isPair ? stringIn(items[items.size() - 2]) : nullptr;
        name && isIdentifier(contentOf(*name))) {
      macros.push_back({contentOf(*name).str(), macroValueOf(items.back()), false, name->offset});
      continue;
    }
    for (const Tokens item : items) {
      if (const Token* string = stringIn(item))
        addMacrosInString(*string, macros);
      else
        addMacrosIn(item, macros, depth + 1);
    }
  }
}

bool isShaderName(const Token& token) {
  return token.kind == TokenKind::String && namesShader(contentOf(token));
}

/// For each token, whether it is a brace of a block. Unlike a list's, that holds a semicolon.
std::vector<bool> bracesOfBlocks(Tokens tokens) {
  std::vector<bool> isBlock(tokens.size());
  std::vector<std::size_t> open;
  for (const auto [at, token] : llvm::enumerate(tokens)) {
    if (token.is('{')) {
      open.push_back(at);
    } else if (token.is('}') && !open.empty()) {
      isBlock[at] = isBlock[open.back()];
      open.pop_back();
    }
    if (!open.empty() && (token.is(';') || (token.is('}') && isBlock[at])))
      isBlock[open.back()] = true;
  }
  return isBlock;
}

class CallReader {
public:
  CompileCalls read(Tokens tokens) {
    const std::vector<bool> isBlock = bracesOfBlocks(tokens);
    std::size_t begin = 0;
    for (const auto [at, token] : llvm::enumerate(tokens)) {
      if (!isBlock[at] && !token.is(';'))
        continue;
      readStatement(tokens.slice(begin, at - begin));
      begin = at + 1;
      if (token.is('{'))
        blocks_.emplace_back();
      else if (token.is('}'))
        leaveBlock();
    }
    for (const Token* shader : named_)
      if (!bound_.contains(shader->offset))
        addCall(*shader, {});
    std::erase_if(result_.others,
                  [&](const MacroSetting& macro) { return bound_.contains(macro.offset); });
    return std::move(result_);
  }

private:
  /// What a variable or a statement holds.
  struct Held {
    /// A name that has not met its macros yet.
    const Token* shader = nullptr;
    std::vector<MacroSetting> macros;
  };

  enum class Effect : std::uint8_t { None, Adds, Replaces, Spoils };
  struct Subject {
    llvm::StringRef name;
    Effect effect = Effect::None;
    /// What follows the name.
    Tokens rest;
  };

  /// The variable that a statement declares or changes.
  static Subject subjectOf(Tokens statement) {
    const auto endsName = [](const Token& token) {
      return llvm::is_contained({"=", "+=", "(", "{", "[", ".", "->"}, token.text);
    };
    std::size_t at = 0;
    while (at < statement.size()) {
      const Tokens rest = statement.drop_front(at);
      // C# has its brackets on the type.
      if (rest.size() > 2 && rest[0].is('[') && rest[1].is(']') && rest[2].isName())
        at += 2;
      else if (endsName(rest[0]))
        break;
      else
        at = std::max(at + 1, rest[0].is('<') ? cpp::afterAngles(statement, at) : 0);
    }
    if (at == 0 || at > statement.size() || !statement[at - 1].isName())
      return {.rest = statement};
    const Tokens rest = statement.drop_front(at);
    if (rest.size() > 2 && rest[0].is('(') && rest[1].isName() && setsMacro(statement[at - 1]) &&
        cpp::splitAtCommas(rest.drop_front().drop_back()).size() == 3)
      return {rest[1].text, Effect::Adds, statement.drop_front(at - 1)};
    const bool isDeclared =
        at > 1 && statement[at - 2].text != "::" && statement[0].text != "return";
    const Subject replaced{statement[at - 1].text, Effect::Replaces, rest};
    if (isDeclared || rest.empty() || rest[0].is('='))
      return replaced;
    if (rest[0].is('(') || rest.size() < 2)
      return {.rest = statement};
    const std::string member = rest[1].text.lower();
    if (member == "clear" || member == "reset")
      return replaced;
    // Which element goes, or is overwritten, is not followed.
    const bool spoils =
        rest[1].kind == TokenKind::Number ||
        llvm::is_contained({"pop_back", "erase", "back", "remove", "resize"}, member);
    return {replaced.name, spoils ? Effect::Spoils : Effect::Adds, rest};
  }

  void readStatement(Tokens statement) {
    bool isConditional = false;
    while (!statement.empty() && statement[0].text == "else") {
      isConditional = true;
      statement = statement.drop_front();
    }
    if (statement.size() > 1 && statement[0].text == "if" && statement[1].is('(')) {
      const std::size_t end = std::min(cpp::afterGroup(statement, 1), statement.size());
      readExpression(statement.take_front(end));
      isConditional = true;
      statement = statement.drop_front(end);
    }
    const Subject subject = subjectOf(statement);
    Held held = readExpression(subject.rest, subject.effect == Effect::Adds ? subject.name : "");
    if (subject.effect == Effect::None || isConditional)
      return;
    const auto known = variables_.find(subject.name);
    Held before = known == variables_.end() ? Held() : known->second;
    if (!before.shader && before.macros.empty() && !held.shader && held.macros.empty())
      return;
    // `passes.blur.path = …` starts on another shader of the same variable.
    const bool startsAnother = held.shader && subject.rest.size() > 2 && !subject.rest[2].is('=') &&
                               !subject.rest[2].is('(');
    if (subject.effect == Effect::Adds && !startsAnother) {
      held.shader = held.shader ? held.shader : before.shader;
      held.macros.insert(held.macros.begin(), before.macros.begin(), before.macros.end());
    }
    if (subject.effect == Effect::Spoils || held.macros.size() > mostMacrosOfCall)
      held = {};
    variables_[subject.name] = std::move(held);
    if (!blocks_.empty())
      blocks_.back().emplace_back(subject.name, std::move(before));
  }

  /// Adds the calls in it, and returns what it holds that has become part of none.
  Held readExpression(Tokens tokens, llvm::StringRef addedTo = {}) {
    if (!isTable(tokens))
      return readCall(tokens, addedTo);
    readRows(tokens, 0);
    return {};
  }

  Held readCall(Tokens tokens, llvm::StringRef addedTo = {}) {
    std::vector<const Token*> shaders;
    for (const Token& token : tokens)
      if (isShaderName(token))
        shaders.push_back(&token);
    llvm::append_range(named_, shaders);
    std::vector<MacroSetting> own;
    addMacrosIn(tokens, own);
    // `macros["NAME"] = value`
    if (const Token* key = tokens.size() > 4 && tokens[0].is('[') && tokens[3].is('=')
                               ? stringIn(tokens.slice(1, 1))
                               : nullptr)
      own = {{contentOf(*key).str(), macroValueOf(tokens.drop_front(4)), false, key->offset}};
    llvm::append_range(result_.others, own);

    Held held;
    const bool namesItsOwn = !shaders.empty();
    for (const Held* variable : variablesIn(tokens, addedTo)) {
      if (held.macros.size() <= mostMacrosOfCall)
        llvm::append_range(held.macros, variable->macros);
      if (variable->shader && !namesItsOwn)
        shaders.push_back(variable->shader);
    }
    llvm::append_range(held.macros, own);
    if (shaders.empty() || held.macros.size() > mostMacrosOfCall)
      return held;
    if (held.macros.empty())
      return {namesItsOwn ? shaders.front() : nullptr};
    // Several that come through variables may as well be compiled already.
    if (namesItsOwn || shaders.size() == 1)
      for (const Token* shader : shaders)
        addCall(*shader, held.macros);
    return {};
  }

  /// It names several shaders, and each inside brackets.
  static bool isTable(Tokens tokens) {
    for (std::size_t at = 0; at < tokens.size();
         at = tokens[at].is('(') || tokens[at].is('{') ? cpp::afterGroup(tokens, at) : at + 1)
      if (isShaderName(tokens[at]))
        return false;
    return llvm::count_if(tokens, isShaderName) > 1;
  }

  void readRows(Tokens table, std::size_t depth) {
    for (std::size_t at = 0; at < table.size() && depth < deepestArgument; ++at) {
      if (!table[at].is('(') && !table[at].is('{'))
        continue;
      const std::size_t end = std::min(cpp::afterGroup(table, at), table.size());
      if (const Tokens row = table.slice(at, end - at); isTable(row.drop_front()))
        readRows(row.drop_front(), depth + 1);
      else
        readCall(row);
      at = end - 1;
    }
  }

  std::vector<const Held*> variablesIn(Tokens tokens, llvm::StringRef except) const {
    std::vector<const Held*> found;
    llvm::DenseSet<const Held*> seen;
    for (const auto [at, token] : llvm::enumerate(tokens)) {
      const bool isMember = at > 0 && (tokens[at - 1].is('.') || tokens[at - 1].text == "->");
      const auto known = token.isName() && !isMember && token.text != except
                             ? variables_.find(token.text)
                             : variables_.end();
      if (known != variables_.end() && seen.insert(&known->second).second)
        found.push_back(&known->second);
    }
    return found;
  }

  void addCall(const Token& shader, std::vector<MacroSetting> macros) {
    bound_.insert(shader.offset);
    for (const MacroSetting& macro : macros)
      bound_.insert(macro.offset);
    std::string path = contentOf(shader).str();
    std::ranges::replace(path, '\\', '/');
    result_.calls.push_back({std::move(path), std::move(macros)});
  }

  void leaveBlock() {
    if (blocks_.empty())
      return;
    for (auto& [name, before] : llvm::reverse(blocks_.back()))
      variables_[name] = std::move(before);
    blocks_.pop_back();
  }

  CompileCalls result_;
  llvm::StringMap<Held> variables_;
  /// For each block that is open, what the variables held before it changed them.
  std::vector<std::vector<std::pair<llvm::StringRef, Held>>> blocks_;
  std::vector<const Token*> named_;
  /// The offsets of the names and macros that are part of a call.
  llvm::DenseSet<std::uint32_t> bound_;
};

} // namespace

bool namesShader(llvm::StringRef text) {
  return text.rfind('.') != llvm::StringRef::npos &&
         isOfKind(text.substr(text.rfind('.')), kinds::possibleShaders);
}

CompileCalls readCompileCalls(const SourceFile& file) {
  return CallReader().read(cpp::tokensOf(file));
}

} // namespace hlsl_layout
