#include "analysis/fixes/remedy_steps.h"

#include "analysis/files/paths.h"
#include "analysis/fixes/fix_notes.h"
#include "analysis/fixes/member_style.h"
#include "analysis/host/model/cpp_names.h"
#include "analysis/measure/finding_key.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

using Steps = std::vector<MendingStep>;

Steps onlyByHand(std::string obstacle) {
  return {{.fix = {.obstacle = std::move(obstacle)}}};
}

/// A struct of the host, and the one of the shader that it faces.
struct FacingStructs {
  const MemberMap* map = nullptr;
  const Placed* shader = nullptr;
};

/// One struct of the host may face several, so the last that holds the member wins.
void findFacing(const MemberMap& map, const Placed& shader, const Mismatch& mismatch,
                FacingStructs& found) {
  const auto isTheMember = [&](const MemberLink& link) {
    return link.shader->field == mismatch.member;
  };
  if (map.record == mismatch.remedy.record && (!found.map || llvm::any_of(map.links, isTheMember)))
    found = {&map, &shader};
  for (const MemberLink& link : map.links)
    if (link.inner)
      findFacing(*link.inner, *link.shader, mismatch, found);
}

bool holdsHostField(const HostType& record, const HostField* field) {
  const auto isIt = [&](const HostField& own) { return &own == field; };
  return llvm::any_of(record.fields, isIt) || llvm::any_of(record.unplaced, isIt);
}

/// Turns one remedy into steps.
class RemedyWriter {
public:
  RemedyWriter(const Mismatch& mismatch, const Mirror& mirror, const Analysis& analysis,
               FacingStructs facing)
      : mismatch_(mismatch), mirror_(mirror), analysis_(analysis), map_(*facing.map),
        shader_(*facing.shader), index_(analysis.unit) {}

  Steps run() const {
    if (std::optional<MendingStep> step = spelledOutPadding())
      return {std::move(*step)};
    return std::visit(*this, mismatch_.remedy.change);
  }

  Steps operator()(const remedy::AddMember& add) const {
    const auto [host, position] = hostAt(add.before);
    std::string name = renamedLike(add.name, shaderAt(nullptr).editor.names(), host.names());
    if (!isFreeIdentifier(name) || mayBeMacro(name) || llvm::is_contained(host.names(), name))
      name += '_';
    Steps steps{host.add(position, add.type, name, add.replacesPadding)};
    if (const MemberLink* link = ownLink(); link && link->basis == Basis::None)
      if (const auto [shader, at] = shaderAt(link->shader); !index_.mayUse(add.name))
        steps.push_back(shader.remove(at));
    return steps;
  }

  Steps operator()(const remedy::RemoveMembers& remove) const {
    const HostField& field = *remove.fields.front();
    const auto [host, position] = hostAt(&field);
    Steps steps{host.remove(position)};
    if (!field.type)
      return steps;
    const Placed* next = partnerAfter(field);
    const auto [shader, at] = shaderAt(next);
    const std::string type = hlslSpellingOf(field);
    const std::string name = renamedLike(field.name, host.names(), shader.names());
    if (type.empty() || shader.clashes(name) || llvm::is_contained(shader.names(), name))
      steps.push_back(shader.pad(at, llvm::alignTo(field.type->size, 4), endBefore(next)));
    else
      steps.push_back(shader.add(at, type, name));
    return steps;
  }

  Steps operator()(const remedy::AddPadding& add) const {
    const auto [host, position] = hostAt(add.before);
    Steps steps{host.pad(position, add.bytes, 0)};
    const MemberLink* link = linkOf(add.before);
    if ((!link && add.before) || host.edited().isShared)
      return steps;
    if (link && mirror_.language == HostLanguage::Cpp && link->offset % 16 == 0 && add.bytes < 16 &&
        extensionOf(add.before->where ? add.before->where.file->path() : "") != ".c")
      steps.push_back(host.align(position));
    if (const auto [shader, at] = shaderAt(link ? link->shader : nullptr);
        at > 0 && isPaddingName(shader.edited().members[at - 1].name))
      steps.push_back(shader.remove(at - 1));
    return steps;
  }

  Steps operator()(const remedy::RemovePadding& remove) const {
    const auto [host, position] = hostAt(remove.field);
    const HostType& type = *remove.field->type;
    const std::uint64_t rest = type.size - remove.bytes;
    MendingStep own = rest == 0 ? host.remove(position)
                      : type.element && rest % type.element->size == 0 && !host.edited().isShared
                          ? host.resize(position, rest / type.element->size)
                          : host.pad(position, rest, 0, true);
    if (own.fix.hostChange && own.fix.hostChange->altered.empty() && !own.phrase.empty())
      own.fix.hostChange->altered = {remove.field->name};
    if (host.edited().isShared)
      return {std::move(own)};
    return {std::move(own), padShader(partnerAfter(*remove.field), remove.bytes)};
  }

  Steps operator()(const remedy::PadShader& add) const {
    return {padShader(add.before, add.bytes)};
  }

  Steps operator()(const remedy::Reorder& move) const {
    const auto [host, from] = hostAt(move.field);
    const auto [target, position] = hostAt(move.before);
    if (host.names() != target.names())
      return onlyByHand(format("'{0}' would have to leave its struct", move.field->name));
    Steps steps{host.move(from, position)};
    auto partnered = llvm::make_filter_range(map_.links, std::mem_fn(&MemberLink::hasPartner));
    for (auto link = partnered.begin(); link != partnered.end() && steps.size() == 1; ++link) {
      const auto earliest = std::min_element(
          link, partnered.end(), [](auto& one, auto& other) { return one.slot < other.slot; });
      if (earliest != link && earliest->group == link->group)
        steps.push_back(
            shaderAt(link->shader)
                .editor.move(shaderAt(earliest->shader).position, shaderAt(link->shader).position));
    }
    return steps;
  }

  Steps operator()(const remedy::ChangeType& change) const {
    const HostField& field = *change.fields.front();
    const auto [host, position] = hostAt(&field);
    const MemberLink* link = linkOf(&field);
    const bool isScalar = link && link->shader->type().shape == Shape::Scalar &&
                          !link->shader->type().isArray() && field.type->scalarCount == 1;
    // The shader would get the new type too.
    if (host.edited().isShared && !isScalar)
      return onlyByHand(format("the shader reads the same declaration of '{0}'", field.name));
    const bool keepsOuterLength = link && link->shader->type().isArray() && field.type->element &&
                                  field.type->length() == link->shader->type().dimensions.front();
    Steps steps{host.retype(position, change.fields.size(), change.type, keepsOuterLength)};
    steps.front().isInvasive = !isScalar;
    if (isScalar && steps.front().fix.hostChange && change.fields.size() == 1)
      steps.front().fix.hostChange->altered.clear();
    if (link && !isScalar && !link->shader->type().isArray() && link->shader->matrixStride == 0 &&
        link != &map_.links.back() && link[1].hostOffset > link[1].offset)
      steps.push_back(padShader(link[1].shader, link[1].hostOffset - link[1].offset));
    return steps;
  }

  Steps operator()(const remedy::ChangeLength& change) const {
    const auto [host, position] = hostAt(change.field);
    Steps steps{host.resize(position, change.length)};
    const std::uint64_t old = unwrapped(*change.field->type).length();
    const MemberLink* link = linkOf(change.field);
    if (old < change.length) {
      steps.front().unfilled = change.field->name;
    } else if (link) {
      // Code that fills the old length would overrun the new one, and still compile.
      steps.front().isInvasive = true;
      steps.front().fix.hostChange->removed = {change.field->name};
      const auto [shader, at] = shaderAt(link->shader);
      steps.push_back(
          shader.resize(at, old * link->shader->type().dimensions.front() / change.length));
    }
    return steps;
  }

  template <typename Other>
  Steps operator()(const Other&) const {
    return onlyByHand("only you can " + mismatch_.advice);
  }

private:
  struct EditPoint {
    StructEditor editor;
    std::size_t position = 0;
  };

  /// With the struct that declares it, which may be one that only the host has. Null is the end.
  EditPoint hostAt(const HostField* field) const {
    const HostType* record = field ? holderOf(*map_.record, field) : nullptr;
    record = record ? record : map_.record;
    const bool isRoot = record == mirror_.host.get();
    EditedStruct edited{.language = mirror_.language == HostLanguage::Cpp
                                        ? EditedStruct::Language::Cpp
                                        : EditedStruct::Language::CSharp,
                        .label = format("{0} '{1}'", spelling(mirror_.language),
                                        bareHostName(isRoot ? mirror_.hostName : record->name))};
    std::size_t position = record->fields.size() + record->unplaced.size();
    for (const HostField& own : llvm::concat<const HostField>(record->fields, record->unplaced)) {
      position = &own == field ? edited.members.size() : position;
      edited.members.push_back({own.name, own.where});
      edited.isShared |= own.where && llvm::any_of(shader_.members, [&](const Placed& member) {
                           const SourceRange& name = member.field->site.name;
                           return name && name.begin == own.where.begin &&
                                  name.file->path() == own.where.file->path();
                         });
    }
    if (edited.isShared) {
      nameAsInShader(shader_, edited);
      edited.label = format("'{0}'", edited.hlslName);
    }
    return {{std::move(edited), index_}, position};
  }

  static const HostType* holderOf(const HostType& record, const HostField* field) {
    if (holdsHostField(record, field))
      return &record;
    for (const HostField& own : record.fields)
      if (const HostType* inner = holderOf(*own.type, field))
        return inner;
    return nullptr;
  }

  EditPoint shaderAt(const Placed* member) const {
    const Placed* holder = &shader_;
    forEachMember(shader_, [&](const Placed& inner, const std::string&) {
      if (llvm::is_contained(llvm::make_pointer_range(inner.members), member))
        holder = &inner;
    });
    EditedStruct edited;
    nameAsInShader(*holder, edited);
    edited.label = format("the shader's '{0}'", edited.hlslName);
    for (const Placed& own : holder->members) {
      const SourceRange& name = own.field->site.name;
      edited.members.push_back({own.name(), name});
      edited.isShared |= name && (isOneText(mirror_) ||
                                  llvm::binary_search(analysis_.hostPaths, name.file->path()));
    }
    return {{std::move(edited), index_},
            member ? static_cast<std::size_t>(member - holder->members.data())
                   : holder->members.size()};
  }

  static void nameAsInShader(const Placed& holder, EditedStruct& edited) {
    const Record& record = *holder.type().record;
    edited.isBlock = record.isBlock;
    edited.hlslName = bareHostName(record.name.empty() ? holder.name() : record.name);
  }

  const MemberLink* ownLink() const {
    const auto found = llvm::find_if(
        map_.links, [&](const MemberLink& link) { return link.shader->field == mismatch_.member; });
    return found == map_.links.end() ? nullptr : &*found;
  }

  const MemberLink* linkOf(const HostField* field) const {
    const auto found = llvm::find_if(map_.links, [&](const MemberLink& link) {
      return link.hasPartner() && link.slot < map_.slots.size() &&
             map_.slots[link.slot].field == field;
    });
    return found == map_.links.end() ? nullptr : &*found;
  }

  /// The shader's member for the next of the host's that has one; or null.
  const Placed* partnerAfter(const HostField& field) const {
    for (auto slot = std::ranges::find(map_.slots, &field, &HostSlot::field);
         slot != map_.slots.end(); ++slot)
      if (const MemberLink* link = linkOf(slot->field))
        return link->shader;
    return nullptr;
  }

  /// Where the shader's members before it end. Null is the end of the struct.
  std::uint64_t endBefore(const Placed* member) const {
    return member ? member->offset - member->gapBefore.size : shader_.members.back().end();
  }

  /// The gap that is there already would swallow as much of the padding.
  MendingStep padShader(const Placed* before, std::uint64_t bytes) const {
    const auto [shader, position] = shaderAt(before);
    return shader.pad(position, bytes + (before ? before->gapBefore.size : 0), endBefore(before));
  }

  /// In a text that both read, padding that HLSL moves or spreads out is itself the fault.
  std::optional<MendingStep> spelledOutPadding() const {
    for (const Placed& member : shader_.members) {
      const bool isSpread = member.type().isArray() && member.arrayStride > member.elementSize;
      const bool isMoved = member.gapBefore.size > 0 && member.size < 16;
      if (!isPaddingName(member.name()) || !member.type().isNumeric() || !(isSpread || isMoved))
        continue;
      const auto [shader, position] = shaderAt(&member);
      if (hostAt(nullptr).editor.edited().isShared)
        return shader.pad(position, member.usedBytes, 0, true);
    }
    return std::nullopt;
  }

  const Mismatch& mismatch_;
  const Mirror& mirror_;
  const Analysis& analysis_;
  const MemberMap& map_;
  const Placed& shader_;
  SourceIndex index_;
};

} // namespace

std::vector<MendingStep> stepsFor(const Mismatch& mismatch, const Mirror& mirror,
                                  const Analysis& analysis) {
  FacingStructs facing;
  findFacing(*mirror.members, *mirror.root, mismatch, facing);
  if (!facing.map || facing.shader->members.empty())
    return onlyByHand("only you can " + mismatch.advice);
  return RemedyWriter(mismatch, mirror, analysis, facing).run();
}

} // namespace hlsl_layout
