#include "analysis/fixes/struct_editor.h"

#include "analysis/fixes/member_style.h"
#include "analysis/host/model/cpp_names.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

using Language = EditedStruct::Language;

/// Where an array would lie otherwise, each word takes a member of its own.
constexpr std::uint64_t mostPaddingMembers = 32;

/// The types of the members that fill `bytes`. Empty if there are none such.
std::vector<std::string> paddingTypes(const EditedStruct& edited, std::uint64_t bytes,
                                      std::uint64_t offset) {
  const bool isWords = bytes % 4 == 0;
  if (edited.language == Language::Cpp && !edited.isShared) {
    const std::uint64_t count = isWords ? bytes / 4 : bytes;
    return {std::string(isWords ? "float" : "char") + (count == 1 ? "" : format("[{0}]", count))};
  }
  std::vector<std::string> types;
  if (!isWords && edited.language != Language::CSharp)
    return types;
  for (const std::uint64_t end = offset + bytes; offset < end;) {
    const std::uint64_t rows = (end - offset) / 16;
    const bool fillsRows =
        edited.language == Language::Hlsl && !edited.isShared && offset % 16 == 0 && rows > 0;
    types.push_back(!fillsRows  ? (isWords ? "float" : "byte")
                    : rows == 1 ? "float4"
                                : format("float4[{0}]", rows));
    offset += fillsRows ? rows * 16 : isWords ? 4 : 1;
    if (types.size() > mostPaddingMembers)
      return {};
  }
  return types;
}

} // namespace

std::vector<std::string> StructEditor::names() const {
  const auto names = llvm::map_range(struct_.members, std::mem_fn(&EditedStruct::Member::name));
  return {names.begin(), names.end()};
}

MendingStep StructEditor::begin() const {
  MendingStep step{.label = struct_.label, .isOfShader = struct_.language == Language::Hlsl};
  if (isReadByShader() && !struct_.hlslName.empty())
    step.fix.reshapedStructs = {struct_.hlslName};
  if (!step.isOfShader)
    step.fix.hostChange.emplace();
  return step;
}

std::string StructEditor::placeOf(std::size_t position) const {
  return position < struct_.members.size() ? format("before '{0}'", struct_.members[position].name)
                                           : "at its end";
}

std::optional<MemberText> StructEditor::textAt(std::size_t position, Need need,
                                               MendingStep& step) const {
  if (position >= struct_.members.size()) {
    step.fix.obstacle = format("{0} has no member to go by", struct_.label);
    return std::nullopt;
  }
  const auto& [name, where] = struct_.members[position];
  std::optional<MemberText> text = MemberText::at(where, name);
  if (text && text->isPinned()) {
    step.fix.obstacle = format("{0} gives the offset of '{1}' itself", struct_.label, name);
    return std::nullopt;
  }
  if (text && (need == Need::Last || text->isFirst()) && (need == Need::First || text->isLast()))
    return text;
  step.fix.edits = text ? text->split() : std::vector<TextEdit>();
  if (step.fix.edits.empty())
    step.fix.obstacle = format("'{0}' of {1} is not declared plainly", name, struct_.label);
  return std::nullopt;
}

std::optional<MemberText> StructEditor::neighbourAt(std::size_t position, bool replaces,
                                                    MendingStep& step) const {
  if (position == struct_.members.size())
    return textAt(position - 1, Need::Last, step);
  return textAt(position, replaces ? Need::Alone : Need::First, step);
}

std::string StructEditor::spell(const std::string& type, const MemberText& near,
                                MendingStep& step) const {
  const llvm::StringRef text = near.file().text();
  const std::size_t lengths = std::min(type.find('['), type.size());
  const std::string element = type.substr(0, lengths);
  if (struct_.language == Language::CSharp && lengths < type.size() &&
      (!near.hasWord("fixed") || llvm::count(type, '[') > 1))
    step.fix.obstacle =
        format("{0} would need an array, which C# has only in unsafe code", struct_.label);
  // The file may not include <cstdint>.
  if (struct_.language == Language::Cpp && !text.contains(element) && !text.contains("stdint") &&
      (element == "uint32_t" || element == "int32_t"))
    return (element == "int32_t" ? "int" : "unsigned int") + type.substr(lengths);
  return type;
}

void StructEditor::noteRemoval(std::size_t position, MendingStep& step) const {
  const std::string& name = struct_.members[position].name;
  if (isReadByShader())
    step.fix.droppedNames.push_back(name);
  if (auto& change = step.fix.hostChange)
    (isPaddingName(name) ? change->altered : change->removed).push_back(name);
}

void StructEditor::insert(const MemberText& neighbour, std::size_t position, bool replaces,
                          llvm::ArrayRef<std::pair<std::string, std::string>> members,
                          MendingStep& step) const {
  const bool isInitialized =
      struct_.language == Language::Cpp && !struct_.isShared && neighbour.hasInitializer();
  std::vector<std::string> statements;
  for (const auto& [type, name] : members) {
    statements.push_back(neighbour.access() +
                         memberStatement(type, name, isInitialized ? "{}" : ""));
    if (struct_.isBlock && isReadByShader())
      step.fix.newNames.push_back(name);
  }
  const bool isAtEnd = position == struct_.members.size();
  step.fix.edits = {replaces  ? neighbour.replaceWith(statements)
                    : isAtEnd ? neighbour.insertAfter(statements)
                              : neighbour.insertBefore(statements)};
  if (replaces)
    noteRemoval(position, step);
  if (step.fix.hostChange)
    step.fix.hostChange->shiftsMembers = !isAtEnd && (!replaces || members.size() != 1);
}

MendingStep StructEditor::add(std::size_t position, const std::string& type,
                              const std::string& name, bool replaces) const {
  MendingStep step = begin();
  if (const auto neighbour = neighbourAt(position, replaces, step)) {
    const std::string spelled = spell(type, *neighbour, step);
    if (struct_.language == Language::CSharp && llvm::StringRef(type).contains('['))
      step.fix.obstacle = format("{0} would need a new array", struct_.label);
    insert(*neighbour, position, replaces, {{spelled, name}}, step);
    step.phrase = format("add '{0}' to {1}", name, struct_.label);
    step.unfilled = step.isOfShader ? "" : name;
  }
  return step;
}

MendingStep StructEditor::pad(std::size_t position, std::uint64_t bytes, std::uint64_t offset,
                              bool replaces) const {
  MendingStep step = begin();
  const auto neighbour = neighbourAt(position, replaces, step);
  if (!neighbour)
    return step;
  std::vector<std::string> taken = names();
  // A block's members are globals, also to the other shaders that include it.
  if (struct_.isBlock && isReadByShader())
    taken = {CppScope().claim(struct_.hlslName) + "_pad"};
  std::vector<std::pair<std::string, std::string>> members;
  for (std::string& type : paddingTypes(struct_, bytes, offset)) {
    taken.push_back(
        paddingNameAmong(taken, [&](const std::string& name) { return clashes(name); }));
    members.emplace_back(std::move(type), taken.back());
  }
  if (members.empty()) {
    step.fix.obstacle =
        format("no plain members fill {0} of {1}", counted(bytes, "byte"), struct_.label);
    return step;
  }
  insert(*neighbour, position, replaces, members, step);
  step.phrase = replaces
                    ? format("rewrite '{0}' of {1}", struct_.members[position].name, struct_.label)
                    : format("pad {0} {1}", struct_.label, placeOf(position));
  return step;
}

MendingStep StructEditor::align(std::size_t position) const {
  MendingStep step = begin();
  step.aligns = true;
  if (const auto text = textAt(position, Need::Alone, step)) {
    step.fix.edits = {text->prefixWith("alignas(16)")};
    step.phrase = format("align '{0}' in {1}", struct_.members[position].name, struct_.label);
  }
  return step;
}

MendingStep StructEditor::remove(std::size_t position) const {
  MendingStep step = begin();
  const auto text = textAt(position, Need::Alone, step);
  step.isInvasive =
      position < struct_.members.size() && !isPaddingName(struct_.members[position].name);
  if (text) {
    step.fix.edits = {text->remove(false)};
    step.phrase = format("remove '{0}' from {1}", struct_.members[position].name, struct_.label);
    noteRemoval(position, step);
    if (step.fix.hostChange)
      step.fix.hostChange->shiftsMembers = true;
  }
  return step;
}

MendingStep StructEditor::move(std::size_t from, std::size_t position) const {
  MendingStep step = begin();
  const auto text = textAt(from, Need::Alone, step);
  const auto neighbour = text ? neighbourAt(position, false, step) : std::nullopt;
  if (!neighbour)
    return step;
  step.fix.edits = {text->remove(true), position == struct_.members.size()
                                            ? neighbour->insertAfter(text->text())
                                            : neighbour->insertBefore(text->text())};
  step.phrase =
      format("put '{0}' {1} in {2}", struct_.members[from].name,
             position == struct_.members.size() ? "last" : placeOf(position), struct_.label);
  if (step.fix.hostChange)
    step.fix.hostChange->reorders = true;
  return step;
}

MendingStep StructEditor::retype(std::size_t position, std::size_t count, const std::string& type,
                                 bool keepsOuterLength) const {
  if (count > 1)
    return remove(position + count - 1);
  MendingStep step = begin();
  if (const auto text = textAt(position, Need::Alone, step)) {
    const std::string& name = struct_.members[position].name;
    const std::string spelled = spell(type, *text, step);
    step.fix.edits = text->retype(spelled, keepsOuterLength);
    if (step.fix.edits.empty())
      step.fix.obstacle = format("the type of '{0}' is not written plainly", name);
    step.phrase = format("use {0} for '{1}' in {2}", spelled, name, struct_.label);
    if (step.fix.hostChange)
      step.fix.hostChange->altered = {name};
  }
  return step;
}

MendingStep StructEditor::resize(std::size_t position, std::uint64_t length) const {
  MendingStep step = begin();
  if (const auto text = textAt(position, Need::Alone, step)) {
    const std::string& name = struct_.members[position].name;
    if (auto edit = text->resize(length))
      step.fix.edits = {std::move(*edit)};
    else
      step.fix.obstacle = format("the length of '{0}' is not written at its name", name);
    step.phrase = format("give '{0}' {1} in {2}", name, counted(length, "element"), struct_.label);
  }
  return step;
}

} // namespace hlsl_layout
