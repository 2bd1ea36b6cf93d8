#include "analysis/pairing/host_macros.h"

#include "analysis/model/text.h"
#include "analysis/text/condition.h"
#include "analysis/text/directive_tree.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace hlsl_layout {
namespace {

/// The names on which a struct's members hang.
struct Steering {
  std::set<std::string> conditions;
  std::set<std::string> lengths;
};

void addNames(cpp::Tokens tokens, std::set<std::string>& names) {
  for (const cpp::Token& token : tokens)
    if (token.isName())
      names.insert(token.text.str());
}

/// Those in a method's body steer no member.
void addNamesInRecord(const SourceRange& record, Steering& names) {
  std::vector<cpp::Token> code;
  const cpp::DirectiveTree tree(record, &code);
  std::vector<std::int64_t> depthAfter{0};
  for (const auto [index, token] : llvm::enumerate(code)) {
    depthAfter.push_back(depthAfter.back() + (token.is('{') ? 1 : token.is('}') ? -1 : 0));
    if (token.is('[') && depthAfter.back() <= 1)
      addNames(cpp::Tokens(code).take_front(cpp::afterGroup(code, index)).drop_front(index),
               names.lengths);
  }
  for (const cpp::DirectiveLine& line : tree.lines())
    if (line.opensBranch() && depthAfter[line.codeBefore] <= 1)
      addNames(line.operand, names.conditions);
}

void addSteeringNames(const Placed& placed, std::set<const Record*>& seen, Steering& names) {
  const Type& type = placed.type();
  if (type.shape != Shape::Struct || !seen.insert(type.record.get()).second)
    return;
  if (type.record->site.statement)
    addNamesInRecord(type.record->site.statement, names);
  for (const Placed& member : placed.members) {
    // Loose globals have no statement in common.
    if (!type.record->site.statement && member.field->site.statement)
      addNamesInRecord(member.field->site.statement, names);
    addSteeringNames(member, seen, names);
  }
}

Steering steeringOf(const Placed& shader) {
  std::set<const Record*> seen;
  Steering names;
  addSteeringNames(shader, seen, names);
  return names;
}

/// Each array of the shader faces one of its length, which no other value of a macro would better.
bool haveSameLengths(const MemberMap& map) {
  return llvm::all_of(map.links, [&](const MemberLink& link) {
    const Type& type = link.shader->type();
    if (type.shape == Shape::Struct && (!link.inner || !haveSameLengths(*link.inner)))
      return false;
    if (!type.isArray())
      return true;
    if (!link.hasPartner() || !map.slots[link.slot].isPlaced() || type.dimensions.size() > 1)
      return false;
    const HostType& partner = unwrapped(*map.slots[link.slot].field->type);
    return partner.element && partner.length() == type.dimensions.front();
  });
}

/// Whether the file defines the macro whatever the arguments are.
bool alwaysDefines(const SourceFile& file, llvm::StringRef macro) {
  if (!llvm::StringRef(file.text()).contains(macro))
    return false;
  const cpp::DirectiveTree tree(file);
  llvm::StringSet<> enabled;
  const auto knowledge = [&](llvm::StringRef name) {
    return enabled.contains(name) ? std::optional(true) : cpp::macroInHlsl(name);
  };
  std::vector<bool> isTaken(tree.size());
  for (const auto [index, line] : llvm::enumerate(tree.lines())) {
    if (line.parent != cpp::noLine && !isTaken[line.parent])
      continue;
    if (line.verb == cpp::Verb::If)
      isTaken[index] = tree.isIncludeGuard(static_cast<std::uint32_t>(index)) ||
                       cpp::truthOf(line, knowledge) == true;
    else if (line.verb == cpp::Verb::Define && line.name() == macro)
      return line.parent == cpp::noLine || tree[line.parent].name() != macro;
    else if (line.verb == cpp::Verb::Define && line.operand.size() == 2 &&
             cpp::valueOf(line.operand[1]).value_or(0) != 0)
      enabled.insert(line.name());
  }
  return false;
}

} // namespace

std::map<std::string, std::string> macrosFromHost(const Placed& shader, const Job& job,
                                                  const Catalog& catalog) {
  std::map<std::string, std::string> macros = job.options.defines;
  std::erase_if(macros, [&](const auto& macro) { return !catalog.mentionOf(macro.first); });
  if (!macros.empty()) {
    const Steering names = steeringOf(shader);
    std::erase_if(macros, [&](const auto& macro) {
      return !names.conditions.contains(macro.first) && !names.lengths.contains(macro.first);
    });
  }
  return macros;
}

std::optional<Unknown> doubtByHostMacro(const Mirror& mirror, const Unit& unit, const Job& job,
                                        const Catalog& catalog) {
  Steering names = steeringOf(*mirror.root);
  if (!mirror.members || !haveSameLengths(*mirror.members))
    names.conditions.merge(names.lengths);
  const auto doubt = [](const std::string& macro, const std::string& why) {
    return Unknown{
        format("the layouts differ, but the shader's hangs on the macro '{0}', {1}; give "
               "its value with -D or as 'variants'",
               macro, why),
        {},
        Missing{Missing::Kind::Macro, macro}};
  };
  for (const std::string& name : names.conditions)
    if (job.unsureMacros.contains(name))
      return doubt(name, "and nothing tells which of its values goes with this struct");
  for (const std::string& name : names.conditions)
    if (const SourceRange mention = catalog.mentionOf(name);
        mention && !job.options.defines.contains(name) &&
        !llvm::is_contained(llvm::make_first_range(job.variant), name) &&
        llvm::none_of(unit.files, [&](const auto& file) { return alwaysDefines(*file, name); }))
      return doubt(name, format("which the program may set ({0})", shortLocation(mention)));
  return std::nullopt;
}

} // namespace hlsl_layout
