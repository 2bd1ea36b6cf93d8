#include "analysis/host/cpp/calls/declarations.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout::calls {
namespace {

using Kind = Declared::Kind;

/// The innermost namespaces are the last words of `qualifier`.
bool isNamedBy(const cpp::Namespace* space, llvm::ArrayRef<llvm::StringRef> qualifier) {
  for (; space && !qualifier.empty(); space = space->parent)
    if (space->name == qualifier.back())
      qualifier = qualifier.drop_back();
    else if (!space->name.empty() && !space->isInline)
      return false;
  return qualifier.empty();
}

/// How many namespaces around `from` lie between the two; many if `space` is not around it.
std::size_t distanceOf(const cpp::Namespace* space, const cpp::Namespace* from) {
  while (space->parent && (space->name.empty() || space->isInline))
    space = space->parent;
  std::size_t distance = 0;
  for (; from && from != space; from = from->parent)
    ++distance;
  return from ? distance : SIZE_MAX;
}

cpp::Tokens parameterListOf(const cpp::Statement& function) {
  cpp::Tokens rest = function.tokens.drop_front(function.parameters);
  return takeGroup(rest);
}

bool hasValue(const cpp::Statement& statement) {
  return llvm::any_of(statement.declarators,
                      [](const cpp::Declarator& one) { return one.valueEnd != 0; });
}

void indexMembers(Class& record) {
  for (const cpp::Statement& member : record.members) {
    if (member.form == cpp::Form::Function && !member.isFriend)
      record.byName[member.name()].push_back(&member);
    else
      for (const llvm::StringRef name : member.declaredNames())
        record.byName[name].push_back(&member);
    if (member.isField())
      for (const cpp::Declarator& declarator : member.declarators)
        record.fields.push_back(member.textAt(declarator.name));
  }
}

} // namespace

std::vector<llvm::StringRef> templateParametersOf(const cpp::Statement& statement) {
  std::vector<llvm::StringRef> names;
  if (statement.start > 3)
    for (cpp::Tokens parameter : cpp::splitAtCommas(statement.between(2, statement.start - 1))) {
      parameter = parameter.take_until([](const cpp::Token& token) { return token.is('='); });
      names.push_back(parameter.empty() ? "" : parameter.back().text);
    }
  return names;
}

Name qualifierOf(const Declared& declared) {
  const cpp::Statement& statement = *declared.statement;
  cpp::Tokens tokens =
      statement.qualifierOf(static_cast<std::uint32_t>(declared.name - statement.tokens.data()));
  return takeName(tokens, true);
}

const Source* Declarations::sourceAt(const std::string& path) {
  const auto [known, isNew] = sources_.try_emplace(path);
  Source& source = known->second;
  if (isNew)
    source.context = contextOf_(path);
  return source.context ? &source : nullptr;
}

Meanings Declarations::declaredBy(const cpp::Statement& statement, llvm::StringRef name,
                                  const Scope& scope) {
  const auto one = [&](Kind kind, std::size_t at) {
    return Meanings{{kind, &statement, &statement.tokens[at], scope}};
  };
  const bool isClass = statement.form == cpp::Form::Record && statement.hasBody();
  const bool isEnum = statement.form == cpp::Form::Enum;
  if (statement.textAt(statement.tag) == name && (isClass || (isEnum && statement.hasBody())))
    return one(isClass ? Kind::Class : Kind::Enum, statement.tag);
  for (const cpp::Declarator& declarator : statement.declarators)
    if (statement.textAt(declarator.name) == name)
      return one(statement.form == cpp::Form::Function ? Kind::Function
                 : statement.isTypedef && isClass      ? Kind::Class
                 : statement.isTypedef && isEnum       ? Kind::Enum
                 : statement.form == cpp::Form::Alias  ? Kind::Alias
                                                       : Kind::Variable,
                 declarator.name);
  if (isEnum && statement.hasBody())
    for (std::uint32_t at = statement.open + 1; at < statement.close; ++at)
      if (statement.tokens[at].text == name)
        return one(Kind::Enumerator, at);
  return {};
}

Meanings Declarations::globalsNamed(llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> qualifier,
                                    const Scope& scope) {
  const cpp::Translation& translation = scope.source->translation();
  auto indices = translation.functions.lookup(name);
  for (const std::uint32_t index : translation.byName.lookup(name))
    if (translation.entries[index].statement->form != cpp::Form::Function)
      indices.push_back(index);
  Meanings found;
  std::size_t least = SIZE_MAX;
  for (const std::uint32_t index : indices) {
    const cpp::Entry& entry = translation.entries[index];
    if (entry.isStandIn || !isNamedBy(entry.space, qualifier))
      continue;
    for (Declared& one : declaredBy(*entry.statement, name, {scope.source, entry.space})) {
      const std::size_t distance = distanceOf(entry.space, scope.space);
      // A qualified name is a member's, and `using a::B;` declares nothing new.
      if (distance > least || !qualifierOf(one).words.empty())
        continue;
      if (distance < std::exchange(least, distance))
        found.clear();
      found.push_back(std::move(one));
    }
  }
  const auto isElsewhere = [&](const Declared& one) {
    return one.kind != Kind::Function && one.scope.space != found.front().scope.space;
  };
  return llvm::any_of(found, isElsewhere) ? Meanings() : found;
}

void Declarations::addDefinitions(const Declared& declared, const Source& source, Meanings& found) {
  const llvm::StringRef name = declared.name->text;
  const bool isFunction = declared.kind == Kind::Function;
  const Class* owner = declared.scope.owner;
  const auto signatureOf = [&](const cpp::Statement& function) {
    std::vector<llvm::StringRef> types;
    for (const Node& parameter : headOf(function).parameters)
      types.push_back(parameter.name.last());
    return types;
  };
  const cpp::Translation& translation = source.translation();
  for (const std::uint32_t index :
       isFunction ? translation.functions.lookup(name) : translation.byName.lookup(name)) {
    const cpp::Entry& entry = translation.entries[index];
    const cpp::Statement& statement = *entry.statement;
    if (!(isFunction ? statement.hasBody() : hasValue(statement)))
      continue;
    for (Declared& one : declaredBy(statement, name, declared.scope)) {
      const llvm::StringRef qualifier = qualifierOf(one).last();
      const llvm::StringRef space = qualifier.empty() ? entry.space->name : qualifier;
      if (one.kind != declared.kind ||
          (owner ? qualifier != owner->name : space != declared.scope.space->name) ||
          (isFunction && signatureOf(statement) != signatureOf(*declared.statement)))
        continue;
      one.scope.source = &source;
      one.scope.space = entry.space;
      found.push_back(std::move(one));
    }
  }
}

Meanings Declarations::definitionsOf(const Declared& declared, const Source& source) {
  const bool isFunction = declared.kind == Kind::Function;
  if (isFunction ? declared.statement->hasBody() : hasValue(*declared.statement))
    return {declared};
  const auto [known, isNew] = definitions_.try_emplace({declared.name, &source});
  if (isNew)
    known->second = searchDefinitions(declared, source);
  // The arguments of its class's template are this use's own.
  Meanings found = known->second;
  for (Declared& one : found)
    one.scope.arguments = declared.scope.arguments;
  return found;
}

Meanings Declarations::searchDefinitions(const Declared& declared, const Source& source) {
  const bool isFunction = declared.kind == Kind::Function;
  Meanings found;
  addDefinitions(declared, source, found);
  const SourceFile* home = declared.name->file;
  if (!found.empty() || !home)
    return found;
  const Class* owner = declared.scope.owner;
  const bool givesHandle =
      std::any_of(declared.statement->tokens.data(), declared.name,
                  [](const cpp::Token& token) { return belongsToApi(token.text); });
  for (const HostFile* file :
       isFunction ? outline_.definersOf(owner ? owner->name : "", declared.name->text, givesHandle,
                                        home->path())
                  : outline_.definersOfVariable(declared.name->text, home->path()))
    if (const Source* other = sourceAt(file->source->path());
        other && other->translation().files.contains(home))
      addDefinitions(declared, *other, found);
  return found;
}

const Class& Declarations::classOf(const cpp::Statement& statement, const Scope& scope) {
  const auto [known, isNew] = classes_.try_emplace(&statement.tokens[statement.open]);
  Class& record = known->second;
  if (!isNew)
    return record;
  record = {statement.tag == cpp::nowhere ? statement.name() : statement.textAt(statement.tag),
            &statement, scope};
  record.members = cpp::statementsIn(statement.body(), cpp::Level::Class);
  indexMembers(record);
  cpp::Tokens clause =
      statement.between(statement.keyword, statement.open).drop_until([](const cpp::Token& token) {
        return token.is(':');
      });
  take(clause, ":");
  for (cpp::Tokens base : cpp::splitAtCommas(clause)) {
    while (take(base, "public") || take(base, "protected") || take(base, "private") ||
           take(base, "virtual"))
      continue;
    record.bases.push_back(takeType(base));
  }
  return record;
}

const Class& Declarations::localTypesIn(cpp::Tokens statement, const Scope& scope) {
  const auto [known, isNew] = localTypes_.try_emplace(statement.data());
  Class& types = known->second;
  if (isNew) {
    types = {.scope = scope, .members = cpp::statementsIn(statement, cpp::Level::Block)};
    indexMembers(types);
  }
  return types;
}

const Function& Declarations::headOf(const cpp::Statement& function) {
  const auto [known, isNew] = functions_.try_emplace(function.tokens.data());
  if (isNew) {
    const std::uint32_t name = std::min(function.declarators.front().name, function.parameters);
    cpp::Tokens before =
        function.between(function.start, name).drop_back(function.qualifierOf(name).size());
    // Macros that we lack may come first.
    for (Name type = takeType(before); !type.words.empty(); type = takeType(before))
      known->second.result = std::move(type);
    known->second.parameters = parseParameters(parameterListOf(function));
  }
  return known->second;
}

const Function& Declarations::wholeOf(const cpp::Statement& function) {
  headOf(function);
  Function& whole = functions_.at(function.tokens.data());
  if (!whole.body.is(Syntax::Nothing))
    return whole;
  whole.body = parseBlock(function.body());
  cpp::Tokens rest = function.between(function.parameters, function.open);
  skipGroup(rest);
  rest = rest.drop_until([](const cpp::Token& token) { return token.is(':'); });
  take(rest, ":");
  for (cpp::Tokens initialiser : cpp::splitAtCommas(rest)) {
    const cpp::Token* first = initialiser.data();
    Name name = takeName(initialiser, true);
    if (!name.words.empty() && !initialiser.empty())
      whole.initialisers.push_back(
          {Syntax::Braces, first, {}, std::move(name), parseList(takeGroup(initialiser))});
  }
  return whole;
}

const Node* Declarations::variableOf(const Declared& variable) {
  const cpp::Statement& statement = *variable.statement;
  const auto [known, isNew] = variables_.try_emplace(statement.tokens.data());
  cpp::Tokens tokens = statement.tokens.drop_front(statement.start).drop_back();
  // Macros that we lack may come first.
  for (int tries = 0; isNew && tries < 2 && !tokens.empty() && known->second.empty(); ++tries)
    known->second = parseVariables(std::exchange(tokens, tokens.drop_front()));
  const auto found = std::ranges::find(known->second, variable.name, &Node::token);
  return found == known->second.end() ? nullptr : &*found;
}

bool Declarations::leadsToApi(const cpp::Statement& statement) {
  const auto [known, isNew] = leads_.try_emplace(statement.tokens.data());
  if (isNew)
    known->second = llvm::any_of(statement.tokens, [&](const cpp::Token& token) {
      return token.isName() && outline_.leadsToApi(token.text);
    });
  return known->second;
}

} // namespace hlsl_layout::calls
