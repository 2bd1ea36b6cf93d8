#include "analysis/pairing/host_macros.h"

#include "analysis/model/text.h"
#include "analysis/text/condition.h"
#include "analysis/text/directive_tree.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace hlsl_layout {
namespace {

/// The names on which a struct's members hang, each with a byte before which it moves nothing.
struct Steering {
  using Names = std::map<std::string, std::uint64_t>;
  Names conditions;
  Names lengths;
};

void addNames(cpp::Tokens tokens, const Placed& placed, Steering::Names& names) {
  if (tokens.empty())
    return;
  std::uint64_t from = placed.offset;
  for (const Placed& member : placed.members) {
    const SourceRange& name = member.field->site.name;
    if (name.file != tokens.front().file || name.begin > tokens.front().offset)
      break;
    from = member.offset;
  }
  for (const cpp::Token& token : tokens)
    if (token.isName()) {
      std::uint64_t& known = names.try_emplace(token.text.str(), from).first->second;
      known = std::min(known, from);
    }
}

/// `text` is that of `placed`, or of a member of it. Names in a method's body steer no member.
void addNamesInRecord(const SourceRange& text, const Placed& placed, Steering& names) {
  std::vector<cpp::Token> code;
  const cpp::DirectiveTree tree(text, &code);
  std::vector<std::int64_t> depthAfter{0};
  for (const auto [index, token] : llvm::enumerate(code)) {
    depthAfter.push_back(depthAfter.back() + (token.is('{') ? 1 : token.is('}') ? -1 : 0));
    if (token.is('[') && depthAfter.back() <= 1)
      addNames(cpp::Tokens(code).take_front(cpp::afterGroup(code, index)).drop_front(index), placed,
               names.lengths);
  }
  for (const cpp::DirectiveLine& line : tree.lines())
    if (line.opensBranch() && depthAfter[line.codeBefore] <= 1)
      addNames(line.operand, placed, names.conditions);
}

void addSteeringNames(const Placed& placed, std::set<const Record*>& seen, Steering& names) {
  const Type& type = placed.type();
  if (type.shape != Shape::Struct || !seen.insert(type.record.get()).second)
    return;
  if (type.record->site.statement)
    addNamesInRecord(type.record->site.statement, placed, names);
  for (const Placed& member : placed.members) {
    // Loose globals have no statement in common.
    if (!type.record->site.statement && member.field->site.statement)
      addNamesInRecord(member.field->site.statement, placed, names);
    addSteeringNames(member, seen, names);
  }
}

/// Where the last of the mismatches lies that no other has caused.
std::uint64_t lastCauseOf(const Mirror& mirror) {
  std::uint64_t byte = 0;
  for (const Mismatch& mismatch : mirror.mismatches)
    if (!mismatch.cause)
      byte = std::max(byte, mismatch.path.empty() ? mirror.root->size : mismatch.byte);
  return mirror.root->offset + byte;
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

/// Empty if it is not.
std::string whyValueIsUnsure(const std::string& macro, const Unit& unit, const Job& job,
                             const Catalog& catalog) {
  const SourceRange mention = catalog.mentionOf(macro);
  const bool isUnset = mention && !job.options.defines.contains(macro) &&
                       !llvm::is_contained(llvm::make_first_range(job.variant), macro);
  const bool isUnsure = job.unsureMacros.contains(macro);
  if ((!isUnset && !isUnsure) ||
      llvm::any_of(unit.files, [&](const auto& file) { return alwaysDefines(*file, macro); }))
    return {};
  return isUnsure ? "and nothing tells which of its values goes with this struct"
                  : format("which the program may set ({0})", shortLocation(mention));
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
                                        const Catalog& catalog,
                                        llvm::function_ref<bool(const std::string&)> steersHost) {
  Steering steering = steeringOf(*mirror.root);
  if (mirror.members && haveSameLengths(*mirror.members))
    steering.lengths.clear();
  const std::uint64_t last = lastCauseOf(mirror);
  for (const Steering::Names* names : {&steering.conditions, &steering.lengths})
    for (const auto& [name, from] : *names)
      if (const std::string why = from > last ? "" : whyValueIsUnsure(name, unit, job, catalog);
          !why.empty() && !steersHost(name))
        return Unknown{format("the layouts differ, but the shader's hangs on the macro '{0}', {1}; "
                              "give its value with -D or as 'variants'",
                              name, why),
                       {},
                       Missing{Missing::Kind::Macro, name}};
  return std::nullopt;
}

} // namespace hlsl_layout
