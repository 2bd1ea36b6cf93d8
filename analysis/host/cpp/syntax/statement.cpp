#include "analysis/host/cpp/syntax/statement.h"

#include "analysis/text/macros.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace hlsl_layout::cpp {
namespace {

enum class Word : std::uint8_t {
  Name,
  BuiltInType,
  /// Says nothing of the statement's shape.
  Specifier,
  /// With parentheses that declare nothing.
  Attribute,
  TypeOf,
  Tag,
  Access,
  /// With parentheses, after which a new statement starts.
  Control,
  /// A new statement starts right after it.
  Lead,
  Label,
  Expression,
};

Word wordOf(const Token& token) {
  static const llvm::StringMap<Word> words = [] {
    llvm::StringMap<Word> made;
    const auto add = [&](Word kind, llvm::StringRef list) {
      for (const llvm::StringRef word : llvm::split(list, ' '))
        made[word] = kind;
    };
    add(Word::BuiltInType, "void bool char short int long float double signed unsigned auto "
                           "wchar_t char8_t char16_t char32_t __int8 __int16 __int32 __int64");
    add(Word::Specifier, "typedef static const constexpr consteval constinit virtual friend inline "
                         "extern volatile mutable typename register thread_local __forceinline "
                         "__inline __cdecl __stdcall __vectorcall __fastcall __restrict "
                         "__extension__ template");
    add(Word::Attribute, "alignas _Alignas __declspec _declspec __attribute__ explicit requires");
    add(Word::TypeOf, "decltype typeof __typeof__");
    add(Word::Tag, "struct class union enum");
    add(Word::Access, "public private protected");
    add(Word::Control, "if for while switch catch");
    add(Word::Lead, "else do try export");
    add(Word::Label, "case default");
    add(Word::Expression, "return throw goto delete new break continue co_return co_await co_yield "
                          "static_assert _Static_assert sizeof this");
    return made;
  }();
  return token.isName() ? words.lookup(token.text) : Word::Name;
}

/// Reads the statement that `tokens` start with.
class StatementReader {
public:
  StatementReader(Tokens tokens, Level level) : tokens_(tokens), level_(level) {}

  Statement read() {
    if (!readWithoutDeclarators())
      readDeclaration();
    result_.isCut = at_ > tokens_.size();
    result_.tokens = tokens_.take_front(std::max<std::size_t>(at_, 1));
    if (result_.isCut)
      return {.tokens = result_.tokens, .isCut = true};
    return std::move(result_);
  }

private:
  const Token& peek(std::size_t ahead = 0) const {
    static const Token end;
    return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : end;
  }
  bool isDone() const { return at_ >= tokens_.size(); }
  std::uint32_t here() const { return static_cast<std::uint32_t>(at_); }
  void cut() { at_ = tokens_.size() + 1; }

  /// Passes a token, or all that it opens.
  void step() {
    const Token& token = peek();
    if (token.kind == TokenKind::Sign && (token.is('(') || token.is('[') || token.is('{')))
      at_ = afterGroup(tokens_, at_);
    else if (token.is('<') && at_ > 0 && tokens_[at_ - 1].isName())
      at_ = std::max(at_ + 1, afterAngles(tokens_, at_));
    else
      ++at_;
  }

  /// Stops at a `;` or `}` too.
  void skipTo(llvm::StringRef signs) {
    for (; !isDone(); step())
      if (const Token& token = peek();
          token.kind == TokenKind::Sign && token.text.size() == 1 &&
          (token.is(';') || token.is('}') || signs.contains(token.text)))
        return;
  }

  void finish() {
    skipTo("");
    if (isDone())
      cut();
    else if (peek().is(';'))
      ++at_;
  }

  bool readWithoutDeclarators() {
    const Token& first = peek();
    const Word word = wordOf(first);
    if (first.text == "export" && peek(1).is('{')) {
      result_.form = Form::LinkageBegin;
      at_ = 2;
    } else if (first.is(';') || first.is('}') || first.is('{') || word == Word::Lead) {
      result_.form = first.is('}') ? Form::End : Form::Other;
      step();
    } else if (first.text == "namespace" ||
               (first.text == "inline" && peek(1).text == "namespace")) {
      readNamespace();
    } else if (first.text == "extern" && peek(1).kind == TokenKind::String && peek(2).is('{')) {
      result_.form = Form::LinkageBegin;
      at_ = 3;
    } else if (word == Word::Access || word == Word::Label) {
      result_.form = word == Word::Access ? Form::Access : Form::Other;
      skipTo(":");
      at_ += peek().is(':') ? 1 : 0;
    } else if (word == Word::Control) {
      skipTo("(");
      if (peek().is('('))
        step();
    } else if (word == Word::Expression || namesModule()) {
      finish();
    } else {
      return false;
    }
    return true;
  }

  /// Elsewhere these two words are names like any other.
  bool namesModule() const {
    return level_ == Level::Namespace && (peek().text == "module" || peek().text == "import");
  }

  void readNamespace() {
    skipTo("{=");
    if (peek().is('{')) {
      result_.form = Form::NamespaceBegin;
      ++at_;
      return;
    }
    result_.form = Form::Alias;
    result_.declarators.push_back({here() - 1});
    finish();
  }

  void readUsing() {
    const bool isDirective = peek(1).text == "namespace" || peek(1).text == "enum";
    result_.form = isDirective ? Form::UsingDirective : Form::Alias;
    const std::uint32_t second = here() + 1;
    skipTo("=");
    if (!isDirective)
      result_.declarators.push_back({peek().is('=') ? second : here() - 1});
    finish();
  }

  void readDeclaration() {
    while (peek().text == "template" && peek(1).is('<')) {
      ++at_;
      step();
    }
    result_.start = here();
    if (peek().text == "using") {
      readUsing();
      return;
    }
    result_.form = Form::Data;
    while (!isDone())
      if (!(peek().isName() ? readWord() : readSign()))
        return;
    cut();
  }

  /// These return whether the statement goes on.
  bool readWord() {
    const Token& token = peek();
    const Word word = wordOf(token);
    if (at_ > 0 && (word == Word::Access || token.text == "namespace")) {
      result_.form = Form::MacroCall;
      return false;
    }
    if (word == Word::Tag && result_.keyword == nowhere && readTag())
      return true;
    if (token.text == "operator" && level_ != Level::Block) {
      current_.name = here();
      at_ += peek(1).is('(') ? 3 : 2;
      while (!isDone() && !peek().is('(') && !peek().is(';'))
        ++at_;
      words_ = 2;
      return peek().is('(') ? readFunction() : true;
    }
    if (word == Word::Specifier) {
      result_.isTypedef |= token.text == "typedef";
      result_.isStatic |= token.text == "static";
      result_.isConst |= token.text == "const";
      result_.isConstexpr |= token.text == "constexpr" || token.text == "consteval";
      result_.isVirtual |= token.text == "virtual";
      result_.isFriend |= token.text == "friend";
    } else if (word == Word::Attribute || word == Word::TypeOf) {
      words_ += word == Word::TypeOf ? 1 : 0;
      at_ += peek(1).is('(') ? 1 : 0;
    } else if (word != Word::Tag) {
      const std::size_t before = at_ > 0 && tokens_[at_ - 1].is('~') ? at_ - 1 : at_;
      words_ += words_ == 0 || tokens_[before - 1].text != "::" ? 1 : 0;
      current_.name = word == Word::Name ? here() : nowhere;
    }
    step();
    return true;
  }

  bool readSign() {
    const Token& token = peek();
    if (token.is(';') || token.is('}')) {
      endDeclarator();
      at_ += token.is(';') ? 1 : 0;
      return false;
    }
    if (token.is('('))
      return readParentheses();
    if (token.is(',')) {
      endDeclarator();
      ++at_;
    } else if (token.is(':')) {
      // A bit-field's width, or else a label.
      if (level_ == Level::Block) {
        result_ = {};
        ++at_;
        return false;
      }
      skipTo(",={");
    } else if (token.is('=') || token.is('{')) {
      return readValue();
    } else if (level_ == Level::Block && !token.is('*') && !token.is('&') && !token.is('[') &&
               !token.is('<') && token.text != "::" && token.text != "&&") {
      return skipExpression();
    } else {
      step();
    }
    return true;
  }

  bool skipExpression() {
    if (result_.keyword == nowhere)
      result_ = {};
    finish();
    return false;
  }

  bool readValue() {
    if (level_ == Level::Block && words_ < 2)
      return skipExpression();
    const bool isBraced = peek().is('{');
    current_.valueBegin = here();
    if (peek().is('='))
      skipTo(",");
    else
      step();
    current_.valueEnd = here();
    if (!isBraced || isDone() || peek().is(',') || peek().is(';'))
      return true;
    // It is no C++, but may be what a macro begins.
    result_ = {.form = Form::MacroCall};
    return false;
  }

  void endDeclarator() {
    if (words_ >= 2 && current_.name != nowhere)
      result_.declarators.push_back(current_);
    if (result_.isTypedef && result_.form == Form::Data)
      result_.form = Form::Alias;
    result_.hasType = words_ > 0;
    words_ = std::min(words_, 1U);
    current_ = {};
  }

  /// `(*name)` or `(WINAPI Class::*name)`, before parameters or a length.
  bool readPointerDeclarator() {
    const std::size_t end = afterGroup(tokens_, at_);
    if (words_ != 1 || end >= tokens_.size() || !(tokens_[end].is('(') || tokens_[end].is('[')))
      return false;
    const Tokens inside = tokens_.slice(at_ + 1, end - at_ - 2);
    const auto* star =
        llvm::find_if(inside, [](const Token& token) { return token.is('*') || token.is('&'); });
    const auto* name = std::find_if(star, inside.end(), [](const Token& token) {
      return token.isName() && wordOf(token) == Word::Name;
    });
    if (name == inside.end())
      return false;
    current_.name = static_cast<std::uint32_t>(name - tokens_.data());
    words_ = 2;
    at_ = afterGroup(tokens_, end);
    return true;
  }

  bool readParentheses() {
    if (readPointerDeclarator())
      return true;
    const std::size_t end = afterGroup(tokens_, at_);
    if (words_ == 1 && end < tokens_.size() && isMacroCallBefore(tokens_[end])) {
      const std::uint32_t macro = current_.name;
      at_ = end;
      words_ = 0;
      current_ = {};
      // `ALIGNED_STRUCT(16) Name {`.
      if (tokens_[macro].text.contains("STRUCT") && (peek(1).is('{') || peek(1).is(':')) &&
          readTagAfter(macro, false))
        return true;
      // It may align the struct.
      if (wordOf(peek()) == Word::Tag && peek().text != "enum")
        return true;
      result_ = {.form = Form::MacroCall};
      return false;
    }
    if (result_.isTypedef) {
      step();
      return true;
    }
    const bool holdsLiteral =
        peek(1).kind == TokenKind::Number || peek(1).kind == TokenKind::String;
    return level_ == Level::Block || (holdsLiteral && words_ >= 2) ? readValue() : readFunction();
  }

  bool isMacroCallBefore(const Token& next) const {
    if (current_.name != result_.start || !(next.isName() || next.is('}')))
      return false;
    if (llvm::is_contained({"noexcept", "try", "throw", "requires"}, next.text))
      return false;
    return looksLikeMacro(tokens_[current_.name].text) || !looksLikeMacro(next.text);
  }

  bool readFunction() {
    result_.form = Form::Function;
    result_.hasType = words_ >= 2;
    result_.parameters = here();
    result_.keyword = result_.tag = result_.open = result_.close = nowhere;
    result_.declarators = {current_};
    for (bool hasInitialisers = false; !isDone(); step()) {
      const Token& token = peek();
      hasInitialisers = hasInitialisers || token.is(':');
      if (token.is(';') || token.is('}')) {
        at_ += token.is(';') ? 1 : 0;
        return false;
      }
      if (token.is('{') && !(hasInitialisers &&
                             (tokens_[at_ - 1].isName() || tokens_[at_ - 1].text.ends_with(">")))) {
        readBody();
        return false;
      }
    }
    cut();
    return false;
  }

  void readBody() {
    result_.open = here();
    step();
    result_.close = here() - 1;
  }

  /// Returns false, having read nothing, where the keyword only spells a type: `struct stat s;`.
  bool readTag() {
    const std::uint32_t keyword = here();
    const bool isEnum = peek().text == "enum";
    at_ += isEnum && wordOf(peek(1)) == Word::Tag ? 2 : 1;
    if (readTagAfter(keyword, isEnum))
      return true;
    at_ = keyword;
    return false;
  }

  bool opensClassBody(std::size_t at) const {
    if (at >= tokens_.size() || !tokens_[at].is('{'))
      return at < tokens_.size() && tokens_[at].is(':');
    const std::size_t end = afterGroup(tokens_, at);
    return end <= tokens_.size() && tokens_[end - 2].is(';');
  }

  bool readTagAfter(std::uint32_t keyword, bool isEnum) {
    std::uint32_t tag = nowhere;
    bool hasTwoNames = false;
    for (; !isDone(); step()) {
      const Token& token = peek();
      if (token.isName() && peek(1).is('(') &&
          (wordOf(token) == Word::Attribute ||
           (looksLikeMacro(token.text) &&
            (tag == nowhere || isNamedAsExport(tokens_[tag].text))))) {
        ++at_;
      } else if (token.isName() && token.text != "final" && token.text != "sealed") {
        const bool isSecond = tag != nowhere && tokens_[at_ - 1].text != "::";
        // Only a macro can stand before a name that has a base, or a body with declarations.
        if (isSecond && !looksLikeMacro(tokens_[tag].text) && !opensClassBody(at_ + 1))
          break;
        hasTwoNames = hasTwoNames || isSecond;
        tag = here();
      } else if (!token.isName() && token.text != "::" && !token.is('<') &&
                 !(token.is('[') && peek(1).is('['))) {
        break;
      }
    }
    if (peek().is(':'))
      skipTo("{");
    if (!peek().is('{') && (!peek().is(';') || hasTwoNames || result_.isTypedef))
      return false;
    result_.form = isEnum ? Form::Enum : Form::Record;
    result_.keyword = keyword;
    result_.tag = tag;
    if (peek().is('{'))
      readBody();
    words_ = 1;
    current_ = {};
    return true;
  }

  Tokens tokens_;
  Level level_;
  std::size_t at_ = 0;
  Statement result_;
  Declarator current_;
  /// Of the type and the declarator's name, where "a::b" is one.
  unsigned words_ = 0;
};

} // namespace

Tokens Statement::qualifierOf(std::uint32_t index) const {
  if (index == nowhere)
    return {};
  const std::uint32_t end = index > start && tokens[index - 1].is('~') ? index - 1 : index;
  std::uint32_t begin = end;
  while (begin >= start + 2 && tokens[begin - 1].text == "::") {
    std::uint32_t name = begin - 2;
    for (int depth = 0; name > start && (depth > 0 || tokens[name].text.ends_with(">")); --name)
      depth += tokens[name].is('<')   ? -1
               : tokens[name].is('>') ? 1
                                      : (tokens[name].text == ">>" ? 2 : 0);
    if (!tokens[name].isName() || wordOf(tokens[name]) != Word::Name)
      break;
    begin = name;
  }
  return between(begin, end);
}

bool Statement::isField() const {
  if (isStatic || isTypedef || isFriend || isTemplate())
    return false;
  return form == Form::Data || (form == Form::Enum && !declarators.empty()) ||
         (form == Form::Record && (!declarators.empty() || tag == nowhere));
}

llvm::SmallVector<llvm::StringRef, 2> Statement::declaredNames() const {
  llvm::SmallVector<llvm::StringRef, 2> names;
  if (isFriend || (form == Form::Function && !isConstexpr))
    return names;
  if (tag != nowhere)
    names.push_back(textAt(tag));
  for (const Declarator& declarator : declarators)
    if (declarator.name != nowhere)
      names.push_back(textAt(declarator.name));
  if (form == Form::Enum && hasBody() && wordOf(tokens[keyword + 1]) != Word::Tag)
    for (std::uint32_t at = open + 1; at < close; ++at)
      if (tokens[at].isName() && (at == open + 1 || tokens[at - 1].is(',')))
        names.push_back(tokens[at].text);
  return names;
}

std::vector<Statement> statementsIn(Tokens tokens, Level level) {
  std::vector<Statement> statements;
  while (!tokens.empty()) {
    Statement statement = StatementReader(tokens, level).read();
    const bool isEmpty = tokens.front().is(';');
    tokens = tokens.drop_front(statement.tokens.size());
    if (!isEmpty)
      statements.push_back(std::move(statement));
  }
  return statements;
}

bool isBuiltInType(llvm::StringRef word) {
  return wordOf({.text = word, .kind = TokenKind::Name}) == Word::BuiltInType;
}

} // namespace hlsl_layout::cpp
