#include "analysis/host/cpp/cpp_naming.h"

#include "analysis/host/cpp/skeleton/selection.h"
#include "analysis/host/model/namesakes.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace hlsl_layout {
namespace {

std::optional<NamedType> typeIn(const cpp::Translation& translation, std::uint32_t index,
                                llvm::StringRef name) {
  const cpp::Entry& entry = translation.entries[index];
  const cpp::Statement& statement = *entry.statement;
  if (statement.isTemplate() || statement.tokens.front().text == "namespace")
    return std::nullopt;
  const std::string prefix = cpp::prefixOf(*entry.space);
  if (statement.form == cpp::Form::Record && statement.hasBody() &&
      statement.textAt(statement.tag) == name)
    return NamedType{prefix + cpp::spelled(statement.qualifierOf(statement.tag)) + name.str(),
                     statement.tokens[statement.tag].where(), index};
  if (statement.isTypedef || statement.form == cpp::Form::Alias)
    for (const cpp::Declarator& declarator : statement.declarators)
      if (statement.textAt(declarator.name) == name)
        return NamedType{prefix + name.str(), statement.tokens[declarator.name].where(), index, 0,
                         name.str()};
  return std::nullopt;
}

} // namespace

std::vector<NamedType> typesNamedBy(const HostTarget& target, const cpp::Translation& translation,
                                    llvm::function_ref<const HostFile&()> scanned) {
  llvm::StringRef name = target.type;
  const bool isGlobal = name.consume_front("::");
  if (name.contains('{')) {
    const HostStruct* host = structWithMembers(name, scanned());
    if (!host)
      return {};
    return {{host->qualifiedName,
             {translation.focus, host->where.begin, host->where.end},
             cpp::nowhere,
             host->extent.begin}};
  }
  const std::string ending = "::" + name.str();
  const auto matches = [&](llvm::StringRef whole) {
    return whole == name || (!isGlobal && whole.ends_with(ending));
  };
  std::map<std::pair<bool, bool>, std::vector<NamedType>> ranks;
  const auto add = [&](NamedType type, bool isOwn) {
    std::vector<NamedType>& rank = ranks[{type.qualifiedName == name, isOwn}];
    const auto same = llvm::find_if(
        rank, [&](const NamedType& other) { return other.qualifiedName == type.qualifiedName; });
    if (same == rank.end())
      rank.push_back(std::move(type));
    // `typedef struct Light Light;` may come before the struct.
    else if (type.alias.empty() && !same->alias.empty())
      *same = std::move(type);
  };

  const llvm::StringRef last = llvm::StringRef(ending).rsplit("::").second;
  for (const std::uint32_t index : translation.byName.lookup(last))
    if (auto type = typeIn(translation, index, last); type && matches(type->qualifiedName))
      if (const bool isOwn = type->where.file == translation.focus; isOwn || !target.isInFileItself)
        add(std::move(*type), isOwn);
  if (!ranks.contains({true, true}))
    for (const HostStruct& host : scanned().structs) {
      const std::string& whole = name.contains('#') ? host.spelling : host.qualifiedName;
      // A local struct or a variable must not take the place of a type that all can see.
      const bool isHidden = !host.function.empty() || host.name.empty();
      if (matches(whole) &&
          (!isHidden || (!target.isInFileItself && ranks.empty()) ||
           (!ranks.empty() && ranks.begin()->second.front().entry == cpp::nowhere)) &&
          cpp::Selection(translation).reach(host.extent.begin))
        add({whole,
             {translation.focus, host.where.begin, host.where.end},
             cpp::nowhere,
             host.extent.begin},
            true);
    }
  return ranks.empty() ? std::vector<NamedType>() : ranks.rbegin()->second;
}

const cpp::Token* macroCallWith(llvm::StringRef name, const cpp::Translation& translation) {
  for (const std::uint32_t index : translation.inFocus) {
    const cpp::Statement& statement = *translation.entries[index].statement;
    const bool isCall = statement.form == cpp::Form::MacroCall ||
                        (statement.form == cpp::Form::Function && !statement.hasType);
    if (isCall && statement.tokens.size() > 2 && statement.tokens[1].is('(') &&
        statement.tokens[2].text == name)
      return &statement.tokens.front();
  }
  return nullptr;
}

} // namespace hlsl_layout
