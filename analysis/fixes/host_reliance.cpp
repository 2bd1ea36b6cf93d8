#include "analysis/fixes/host_reliance.h"

#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hlsl_layout {
namespace {

using Index = CppStatements::Index;
using Statement = CppStatements::Span;

/// Tokens that may be looked at for one struct, as a name such as `data` leads everywhere.
constexpr std::size_t mostFollowedTokens = 200'000'000;
/// A list that is nested deeper counts as filling the struct.
constexpr std::size_t deepestList = 64;

/// A name that stands for the struct, or for something that holds it.
struct Carrier {
  enum class Kind : std::uint8_t { Type, Value, Function };
  llvm::StringRef name;
  Kind kind = Kind::Type;
  /// It is a template's instance or of an unknown type, so that its members may hold the struct
  /// under names that were not seen.
  bool isWrapped = false;
  /// Null for a name that any file may use.
  const CppStatements* file = nullptr;
  Statement scope;
  /// It comes from a parameter of the macro or template that `scope` lies in.
  bool isInGeneric = false;
  /// How many structs around ours it has taken to come to it.
  unsigned holders = 0;

  auto key() const { return std::tuple(name, kind, isWrapped, file, scope.begin); }
};

bool isSpecifier(llvm::StringRef word) {
  return llvm::is_contained({"const", "volatile", "constexpr", "static", "inline", "extern",
                             "struct", "class", "typename", "final", "override", "noexcept"},
                            word);
}

/// A parenthesis after it opens no call.
bool isOperatorWord(llvm::StringRef word) {
  return llvm::is_contained({"sizeof", "alignof", "alignas", "offsetof", "decltype", "if", "for",
                             "while", "switch", "return", "void", "catch", "static_assert"},
                            word);
}

class RelianceSearch {
public:
  RelianceSearch(const llvm::StringSet<>& members, Reshaping reshaping, HostCode& code,
                 bool goesFar)
      : members_(members), reshaping_(reshaping), code_(code), goesFar_(goesFar) {}

  HostReliance from(llvm::StringRef type, const SourceRange& local) {
    add(carrierOf(type, local));
    for (; !pending_.empty() && !found_.onOrder; pending_.pop_front()) {
      const Carrier& carrier = pending_.front();
      for (const CppStatements* file :
           carrier.file ? std::vector{carrier.file} : code_.filesWith(carrier.name)) {
        const Statement scope = carrier.file ? carrier.scope : Statement{0, file->size()};
        work_ += scope.end - scope.begin;
        for (Index at = scope.begin; at < scope.end && work_ < mostFollowedTokens; ++at)
          if ((*file)[at].text == carrier.name)
            examine(*file, at, carrier);
      }
    }
    found_.isIncomplete = work_ >= mostFollowedTokens;
    return found_;
  }

private:
  Carrier carrierOf(llvm::StringRef type, const SourceRange& local) const {
    for (const CppStatements* file : code_.filesWith(local ? type : ""))
      for (Index at = 0; at < file->size(); ++at)
        if ((*file)[at].offset == local.begin && (*file)[at].file->path() == local.file->path())
          return {.name = type, .file = file, .scope = {at, file->after(file->blockOf(at))}};
    return {type};
  }

  void add(Carrier carrier) {
    // What a macro declares by a parameter has the name of an argument.
    if (!carrier.file && macro_ && llvm::is_contained(macro_->parameters, carrier.name))
      return;
    // Outside a template, what it declares is reached through an instance, which is wrapped.
    if (!carrier.file && !pending_.empty() && pending_.front().isInGeneric) {
      carrier.file = pending_.front().file;
      carrier.scope = pending_.front().scope;
    }
    carrier.isInGeneric |= !pending_.empty() && pending_.front().isInGeneric;
    carrier.holders = (pending_.empty() ? 0 : pending_.front().holders) + (isAtHolder_ ? 1 : 0);
    if (!goesFar_ && carrier.holders > (carrier.kind == Carrier::Kind::Type ? 1 : 0))
      return;
    if (carrier.kind == Carrier::Kind::Value)
      values_.insert(carrier.name);
    if (known_.insert(carrier.key()).second)
      pending_.push_back(carrier);
  }

  static void note(SourceRange& first, const CppStatements& text, Index at) {
    first = first ? first : text[at].where();
  }

  void examine(const CppStatements& text, Index at, const Carrier& carrier) {
    // `Holder::method` says nothing of any object.
    if (text.is(at + 1, "::") && !carrier.isWrapped)
      return;
    const Statement statement = text.statementAt(at);
    if (text.is(statement.begin, "namespace") || text.is(statement.begin + 1, "namespace"))
      return;
    macro_ = text.macroAt(at);
    work_ += std::size_t{statement.end - statement.begin} * 8;
    if (assertsNumbers(text, statement))
      note(found_.onNumbers, text, at);
    const bool isType = carrier.kind == Carrier::Kind::Type;
    if (!isType && picksMember(text, at, carrier)) {
      if (llvm::any_of(text.tokensIn(statement), [](const cpp::Token& token) {
            return token.is('&') || token.text.starts_with("mem") || token.text.ends_with("_cast");
          }))
        note(found_.onBytes, text, at);
      return;
    }
    if (takesByPosition(text, statement) || isFilledHere(text, at, carrier))
      note(found_.onOrder, text, at);
    followGenerics(text, statement);
    followAuto(text, statement);
    if (macro_ && !carrier.file)
      add({macro_->name, Carrier::Kind::Type, true});
    if (isType)
      followMacroArguments(text, text.parentOf(at), statement);
    const bool isInDecltype = text.is(text.parentOf(at) - 1, "decltype");
    const bool declares = (isType || isInDecltype) &&
                          followDeclarations(text, isInDecltype ? text.parentOf(at) : at, statement,
                                             carrier.isWrapped || isInDecltype);
    if (!declares && (isType || (!declarators_.contains(&text[at]) && !text.is(at + 1, "="))))
      note(found_.onBytes, text, at);
  }

  static bool assertsNumbers(const CppStatements& text, Statement statement) {
    const auto has = [&](llvm::StringRef part) {
      return llvm::any_of(text.tokensIn(statement), [&](const cpp::Token& token) {
        return token.isName() && token.text.contains_insensitive(part);
      });
    };
    return (has("assert") || has("check")) && (has("size") || has("offset") || has("align"));
  }

  /// `p.a`, `all[i].a`, `make()->a`. What a holder's other members hold is followed by their names.
  bool picksMember(const CppStatements& text, Index at, const Carrier& carrier) {
    for (++at;; at += 2) {
      for (; text.is(at, "[", "(", ")"); at = text.after(at))
        if (text.is(at, "(") && takesByPosition(text, text.inside(at)))
          return false;
      if (!text.is(at, ".", "->") || text[at + 1].text.contains_insensitive("emplace"))
        return false;
      if (!carrier.isWrapped || members_.contains(text[at + 1].text))
        return true;
    }
  }

  bool isDesignated(const CppStatements& text, Index list) const {
    // C lets values without a designator follow one that has it.
    const Statement items = text.inside(list);
    for (Index at = items.begin; at + 1 < items.end; at = text.after(at))
      if (text.is(at, ",") && !text.is(at + 1, "."))
        return false;
    return reshaping_ == Reshaping::AddsMembers && text.is(list + 1, ".");
  }

  /// Zeros, designators, a lone value for the first member, or elements with the struct's
  /// designators.
  bool isHarmless(const CppStatements& text, Index open, std::size_t depth = 0) const {
    const Statement items = text.inside(open);
    if (items.begin == items.end || isDesignated(text, open) ||
        (items.end == items.begin + 1 && text.is(items.begin, "0") && text.is(open, "{")))
      return true;
    if (!text.is(items.begin, "{")) {
      for (Index at = items.begin; at < items.end; at = text.after(at))
        if (text.is(at, ",", "...", "__VA_ARGS__", "{") || mayBeSeveralValues(text[at].text))
          return false;
      return reshaping_ == Reshaping::AddsMembers;
    }
    for (Index at = items.begin; at < items.end; at = text.after(at)) {
      const bool isElement =
          text.is(at, "{") && depth < deepestList &&
          (text.is(at + 1, "{") ? isHarmless(text, at, depth + 1)
                                : text.is(at + 1, "}") || (isDesignated(text, at) &&
                                                           members_.contains(text[at + 2].text)));
      if (!isElement && !text.is(at, ","))
        return false;
    }
    return true;
  }

  bool isMacro(llvm::StringRef name) const {
    return llvm::any_of(code_.filesWithGeneric(name), [&](const CppStatements* file) {
      return llvm::any_of(file->generics(), [&](const CppStatements::Generic& generic) {
        return generic.isMacro && generic.name == name;
      });
    });
  }

  /// A macro may, unless it is one literal.
  bool mayBeSeveralValues(llvm::StringRef name) const {
    return llvm::any_of(code_.filesWithGeneric(name), [&](const CppStatements* file) {
      return llvm::any_of(file->generics(), [&](const CppStatements::Generic& generic) {
        return generic.isMacro && generic.name == name &&
               (generic.body.end != generic.body.begin + 1 || (*file)[generic.body.begin].isName());
      });
    });
  }

  /// A list or a structured binding anywhere in it may be the struct's.
  bool takesByPosition(const CppStatements& text, Statement statement) const {
    for (Index at = statement.begin; at < statement.end;) {
      if ((text.opensList(at) && !isHarmless(text, at)) ||
          (text.is(at, "auto") && text.is(text.is(at + 1, "&", "&&") ? at + 2 : at + 1, "[")))
        return true;
      at = text.is(at, "{") ? text.after(at) : at + 1;
    }
    return false;
  }

  static bool looksLikeParameters(const CppStatements& text, Index open) {
    const Statement items = text.inside(open);
    for (Index at = items.begin; at < items.end && !text.is(at, ",", "="); at = text.after(at))
      if (text.is(at, "void", "int", "float", "bool", "const") ||
          (text[at].isName() && text[at + 1].isName()) ||
          (text.is(at, "&", "&&", "*", ">") && at > items.begin &&
           (text.is(at + 1, ",", ")") || !text.holdsCode(text.blockOf(at)))))
        return true;
    return items.begin == items.end;
  }

  bool passesValues(const CppStatements& text, Index open) const {
    return text.is(open, "(") && !looksLikeParameters(text, open) && !isHarmless(text, open);
  }

  /// Of a template that is called with the struct as its argument. One of the project's own is
  /// followed instead, and one that is handed a whole struct copies it.
  bool mayConstruct(const CppStatements& text, Index callee, Index open) const {
    if (text[callee].text.ends_with("_cast") || !code_.filesWithGeneric(text[callee].text).empty())
      return false;
    for (Index at = open + 1; at < text.inside(open).end; at = text.after(at))
      if (values_.contains(text[at].text) && text.is(at + 1, ",", ")") && text.is(at - 1, "&"))
        return false;
    return true;
  }

  /// What only the name's own neighbours show: `.p = {…}` within a list, and the constructor's
  /// style of C++20 in `P(1, 2)`, `make<P>(1, 2)`, `p(1, 2)` and `all.emplace_back(1, 2)`.
  bool isFilledHere(const CppStatements& text, Index at, const Carrier& carrier) const {
    Index next = at + 1;
    if (carrier.kind == Carrier::Kind::Type) {
      while (text.is(next, ">", ">>"))
        ++next;
      return (passesValues(text, next) && (next == at + 1 || mayConstruct(text, at - 2, next))) ||
             (text.opensList(next) && !isHarmless(text, next));
    }
    if (carrier.kind == Carrier::Kind::Value && passesValues(text, next) && !carrier.isWrapped)
      return true;
    for (; text.is(next, "[", "(", ".", "->", "="); next = text.after(next)) {
      if (text.is(next, "="))
        return text.opensList(next + 1) && !isHarmless(text, next + 1);
      if (!text.is(next, ".", "->"))
        continue;
      ++next;
      if (text[next].text.contains_insensitive("emplace"))
        return passesValues(text, next + 1);
    }
    const llvm::StringRef callee = text[text.parentOf(at) - 1].text;
    return (text.opensList(next) && !isHarmless(text, next)) || callee == "construct_at";
  }

  /// The struct may reach each parameter of a macro or a template that the statement names.
  void followGenerics(const CppStatements& text, Statement statement) {
    for (std::vector<std::pair<const CppStatements*, Statement>> parts{{&text, statement}};
         !parts.empty();) {
      const auto [file, part] = parts.back();
      parts.pop_back();
      for (Index at = part.begin; at < part.end; ++at) {
        const llvm::StringRef name = (*file)[at].text;
        const bool isCalled = file->is(at + 1, "(", "<") && !file->is(at - 2, "std");
        if (!(*file)[at].isName() || !followedGenerics_.emplace(name, isCalled).second)
          continue;
        for (const CppStatements* home : code_.filesWithGeneric(name))
          for (const CppStatements::Generic& generic : home->generics())
            if (generic.name == name && (generic.isMacro || isCalled) &&
                (goesFar_ || (generic.isMacro && file->is(at - 1, "=", "return")))) {
              enter(*home, generic);
              if (generic.isMacro)
                parts.emplace_back(home, generic.body);
            }
      }
    }
  }

  /// `DECLARE(P, p)`
  void followMacroArguments(const CppStatements& text, Index open, Statement statement) {
    if (!text.is(open, "(") || open != statement.begin + 1 ||
        !cpp::looksLikeMacro(text[open - 1].text))
      return;
    for (Index at = open + 1; at < text.inside(open).end; at = text.after(at))
      if (text[at].isName() && !cpp::looksLikeMacro(text[at].text) && text.is(at + 1, ",", ")") &&
          !known_.contains(Carrier{text[at].text}.key()))
        add({text[at].text, Carrier::Kind::Value, true});
  }

  void enter(const CppStatements& home, const CppStatements::Generic& generic) {
    // What a macro declares is not confined to it.
    for (const llvm::StringRef parameter : generic.parameters) {
      add({parameter, Carrier::Kind::Type, true, &home, generic.body, !generic.isMacro});
      if (generic.isMacro)
        add({parameter, Carrier::Kind::Value, true, &home, generic.body});
    }
    // `#define DEFAULTS {1, 2}`
    if (generic.isMacro && takesByPosition(home, generic.body))
      note(found_.onOrder, home, generic.body.begin);
  }

  /// What the statement declares with `auto` may be the struct, and so may what its function
  /// returns with `auto`.
  void followAuto(const CppStatements& text, Statement statement) {
    for (Index at = statement.begin; at < statement.end; ++at)
      if (text.is(at, "auto"))
        followDeclarators(text, at + 1, statement, true);
    if (!text.is(statement.begin, "return", "co_return"))
      return;
    for (Index block = text.blockOf(statement.begin); text.holdsCode(block);
         block = text.blockOf(block)) {
      const Statement head = text.statementAt(block);
      for (Index at = head.begin; at < head.end; at = text.after(at))
        if (text.is(at, "auto"))
          followDeclarators(text, at + 1, head, true);
    }
  }

  /// Takes up all that is declared with the type at `at`. Returns whether there is any.
  bool followDeclarations(const CppStatements& text, Index at, Statement statement,
                          bool isWrapped) {
    bool declares = false;
    for (;; at = text.parentOf(at)) {
      const Index open = text.parentOf(at);
      const bool isOutermost = open == CppStatements::none || open < statement.begin;
      // The type may be a template's argument.
      int angles = 0;
      for (Index left = isOutermost ? statement.begin : open + 1; left < at;
           left = text.after(left))
        angles = std::max(0, angles + angleStep(text, left));
      isWrapped |= angles > 0;
      const Index end = isOutermost ? statement.end : text.inside(open).end;
      Index next = text.after(at);
      for (; angles > 0 && next < end; next = text.after(next))
        angles += angleStep(text, next);
      if (isOutermost)
        return followNamesOfType(text, at, statement, isWrapped) ||
               followDeclarators(text, next, statement, isWrapped) || declares;
      if (!text.is(open, "("))
        continue;
      declares |= followDeclarators(text, next, statement, isWrapped);
      // A list in a call of this function may be the struct.
      const cpp::Token& callee = text[open - 1];
      if (callee.isName() && !isOperatorWord(callee.text) &&
          (!cpp::looksLikeMacro(callee.text) || text.blockOf(at) != CppStatements::none) &&
          !isMacro(callee.text) && !text.holdsCode(text.blockOf(at)) &&
          (!macro_ || looksLikeParameters(text, open)))
        declares |= declare(text, open - 1, {.kind = Carrier::Kind::Function}, statement);
      else if (callee.isName() && !isOperatorWord(callee.text) && text.opensBlock(statement.end))
        declares = true;
    }
  }

  static int angleStep(const CppStatements& text, Index at) {
    if (text.is(at, "<"))
      return text[at - 1].isName() ? 1 : 0;
    return text.is(at, ">") ? -1 : text.is(at, ">>") ? -2 : 0;
  }

  /// An alias, the struct's own definition or that of a derived one, and a trailing return type.
  bool followNamesOfType(const CppStatements& text, Index at, Statement statement, bool isWrapped) {
    bool isTrailing = false;
    for (Index word = statement.begin; word < at; word = text.after(word)) {
      isTrailing |= text.is(word, "->") && text.opensBlock(statement.end);
      if (text.is(word, "using")) {
        if (text.is(word + 2, "="))
          add({text[word + 1].text, Carrier::Kind::Type, isWrapped});
        return true;
      }
      if (text.is(word, "struct", "class", "union") &&
          text.is(text.after(at), ":", "{", ",", ">") && !text.is(word - 1, "<", ",") &&
          headsRecord(text, statement)) {
        followRecord(text, statement, isWrapped, text.is(at - 1, "struct", "class"));
        return true;
      }
    }
    if (isTrailing) {
      checkReturns(text, statement.end);
      followAuto(text, statement);
    }
    return isTrailing;
  }

  static bool headsRecord(const CppStatements& text, Statement statement) {
    return llvm::none_of(text.tokensIn(statement),
                         [](const cpp::Token& token) { return token.is('='); }) &&
           !text.is(statement.end - 1, ")");
  }

  /// The names of a struct that is or holds ours, and the variables after its brace.
  void followRecord(const CppStatements& text, Statement head, bool isWrapped, bool isOurs) {
    for (Index word = head.begin; word < head.end && !isOurs && !text.is(word, ":", "{"); ++word) {
      if (text.is(word, "template"))
        word += static_cast<Index>(cpp::afterAngles(text.tokensIn({word + 1, head.end}), 0));
      else if (text.is(word, "union"))
        note(found_.onBytes, text, word);
      else if (text[word].isName() && !isSpecifier(text[word].text) &&
               !isOperatorWord(text[word].text) && !text.is(word, "typedef") &&
               !text.is(word + 1, "("))
        add({text[word].text, Carrier::Kind::Type, isWrapped});
    }
    if (!text.opensBlock(head.end))
      return;
    const Index tail = text.after(head.end);
    const bool isTypedef = text.is(head.begin, "typedef");
    for (Index word = tail; isTypedef && word < text.statementAt(tail).end; ++word)
      if (text[word].isName())
        add({text[word].text, Carrier::Kind::Type, isWrapped});
    // The members of a nameless struct or union are those of the struct around it.
    if (text.is(tail, ";") && text.is(head.end - 1, "struct", "union"))
      followHolder(text, head.begin);
    else if (!isTypedef && !text.is(head.end - 1, ")"))
      followDeclarators(text, tail, text.statementAt(tail), isWrapped);
  }

  /// A class with a constructor or private parts takes no list for its members.
  void followHolder(const CppStatements& text, Index member) {
    const Index block = text.blockOf(member);
    if (block == CppStatements::none || text.holdsCode(block) || pending_.front().isInGeneric)
      return;
    const Statement head = text.statementAt(block);
    if (llvm::any_of(text.tokensIn(head), [](const cpp::Token& token) {
          return token.text == "namespace" || token.text == "extern";
        }))
      return;
    bool isAggregate = true;
    for (Index at = block + 1; at < text.inside(block).end; at = text.after(at)) {
      const bool isConstructor = text.is(at, text[head.end - 1].text) && text.is(at + 1, "(") &&
                                 text.is(at - 1, ";", "{", "}", ":", "explicit") &&
                                 !text.is(text.after(at + 1), "=");
      isAggregate &= !isConstructor && !text.is(at, "virtual");
    }
    const llvm::SaveAndRestore atHolder(isAtHolder_, true);
    if (isAggregate)
      followRecord(text, head, false, false);
    else
      note(found_.onBytes, text, member);
  }

  /// Those from `at` on: one in a list of parameters, and else all.
  bool followDeclarators(const CppStatements& text, Index at, Statement statement, bool isWrapped) {
    const bool isParameter = text.is(text.parentOf(at), "(");
    const bool isTypedef = text.is(statement.begin, "typedef") && !isParameter;
    bool declares = false;
    while (at < statement.end) {
      bool isIndirect = false;
      for (; text.is(at, "*", "&", "&&", "::", "...") || isSpecifier(text[at].text) ||
             (text[at].isName() && (text.is(at + 1, "::") || text[at + 1].isName()) &&
              !text.is(at, "operator"));
           ++at)
        isIndirect |= text.is(at, "*", "&", "&&");
      // `P (&all)[2]`
      const Index name = text.is(at, "(") && text.is(at + 1, "*", "&") ? at + 2 : at;
      if (!text[name].isName())
        break;
      const bool isFunction = text.is(name, "operator") ||
                              (text.is(name + 1, "(") && looksLikeParameters(text, name + 1));
      declares = declare(text, name,
                         {.kind = isTypedef    ? Carrier::Kind::Type
                                  : isFunction ? Carrier::Kind::Function
                                               : Carrier::Kind::Value,
                          .isWrapped = isWrapped},
                         statement);
      if (isFunction)
        checkReturns(text, statement.end);
      // Its subscript or its arrow gives the struct.
      if (!isParameter && !isTypedef && (text.is(name, "operator") || (!isFunction && !isIndirect)))
        followHolder(text, name);
      while (at < statement.end && !text.is(at, ",", ")"))
        at = text.after(at);
      if (isParameter || !text.is(at++, ","))
        break;
    }
    return declares;
  }

  bool declare(const CppStatements& text, Index name, Carrier carrier, Statement statement) {
    declarators_.insert(&text[name]);
    if (text.is(name, "operator"))
      return true;
    carrier.name = text[name].text;
    const Index block = text.blockOf(name);
    const bool isParameter = text.is(text.parentOf(name), "(") && !text.is(name + 1, ")", "[");
    if (text.holdsCode(block) && !text.is(statement.begin, "extern")) {
      carrier.file = &text;
      carrier.scope = {name, text.after(block)};
    } else if (isParameter ||
               (text.is(text.parentOf(name), "(") && !text.is(text.parentOf(name) + 1, "*", "&"))) {
      carrier.file = &text;
      carrier.scope = {name,
                       text.opensBlock(statement.end) ? text.after(statement.end) : statement.end};
    }
    add(carrier);
    return true;
  }

  void checkReturns(const CppStatements& text, Index body) {
    if (!text.opensBlock(body))
      return;
    for (Index at = body; at < text.after(body); ++at) {
      if (!text.is(at, "return", "co_return", "co_yield"))
        continue;
      if (text.opensList(at + 1) && !isHarmless(text, at + 1))
        note(found_.onOrder, text, at);
      else if (mayBeSeveralValues(text[at + 1].text))
        followGenerics(text, {at + 1, at + 2});
    }
  }

  const llvm::StringSet<>& members_;
  Reshaping reshaping_;
  HostCode& code_;
  /// Into templates and macros, and on from the structs that hold ours.
  bool goesFar_;
  bool isAtHolder_ = false;
  std::deque<Carrier> pending_;
  std::set<decltype(Carrier().key())> known_;
  std::set<const cpp::Token*> declarators_;
  std::set<std::pair<llvm::StringRef, bool>> followedGenerics_;
  llvm::StringSet<> values_;
  /// That in whose body the name under examination stands, or null.
  const CppStatements::Generic* macro_ = nullptr;
  std::size_t work_ = 0;
  HostReliance found_;
};

} // namespace

std::string reasonToKeepOrder(const HostReliance& reliance, llvm::StringRef name) {
  if (!reliance.onOrder && !reliance.isIncomplete)
    return {};
  return format("{0} may count on the order of the members of '{1}'",
                reliance.onOrder ? shortLocation(reliance.onOrder) : "too much code", name);
}

HostReliance relianceOn(llvm::StringRef type, const llvm::StringSet<>& members, Reshaping reshaping,
                        HostCode& code, const SourceRange& local) {
  HostReliance found = RelianceSearch(members, reshaping, code, true).from(type, local);
  if (found.onOrder || found.isIncomplete) {
    const HostReliance near = RelianceSearch(members, reshaping, code, false).from(type, local);
    if (near.onOrder || near.isIncomplete)
      return near;
    found.onNumbers = near.onNumbers;
    found.isFarFetched = true;
  }
  return found;
}

} // namespace hlsl_layout
