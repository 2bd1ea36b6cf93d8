#include "analysis/compare/comparison.h"

#include "analysis/compare/host_spelling.h"
#include "analysis/compare/value_check.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout {
namespace {

using Index = std::optional<std::size_t>;

std::string firstElementOf(const Type& type) {
  std::string text;
  for (std::size_t count = 0; count < type.dimensions.size(); ++count)
    text += "[0]";
  return text;
}

/// Walks one map in the shader's order, and tells causes from the members that they displace.
class ScopeComparer {
public:
  ScopeComparer(const Scope& scope, MismatchList& list)
      : scope_(scope), map_(scope.map), list_(list) {}

  /// Returns the mismatch that leaves the two sides out of step at the end, if any.
  Index run() {
    for (const MemberLink& link : map_.links) {
      if (list_.isFull())
        break;
      if (link.basis == Basis::None)
        addLack(link);
      else if (link.basis == Basis::Undecided)
        list_.isUndecided = true;
      else if (map_.slots[link.slot].isPlaced())
        addPlaced(link);
      else
        addUnplaced(link);
      if (link.basis != Basis::None)
        previous_ = &link;
    }
    return displacer_;
  }

  /// Why the host's struct does not take `size` bytes, where no member is at fault. It completes a
  /// mismatch that says so.
  static void explainSize(const MemberMap& map, std::uint64_t size, Mismatch& mismatch) {
    const std::uint64_t hostSize = map.record->size;
    mismatch.remedy.record = map.record;
    if (hostSize < size) {
      mismatch.remedy.change = remedy::AddPadding{size - hostSize};
      return;
    }
    std::size_t first = 0;
    for (const MemberLink& link : map.links)
      first = std::max(first, link.slotEnd);
    const llvm::ArrayRef<HostSlot> tail = llvm::ArrayRef(map.slots).drop_front(first);
    remedy::RemoveMembers extra;
    for (const HostSlot& slot : tail)
      if (slot.isStranger() && slot.end() > size)
        extra.fields.push_back(slot.field);
    if (!extra.fields.empty()) {
      mismatch.problem += format(", as the shader lacks {0}", quotedNames(extra.fields));
      mismatch.remedy.change = std::move(extra);
    } else if (!tail.empty() && tail.back().field->isPadding && tail.back().end() == hostSize) {
      mismatch.remedy.change =
          remedy::RemovePadding{std::min(hostSize - size, tail.back().size()), tail.back().field};
    } else {
      mismatch.remedy.change = remedy::PadShader{hostSize - size};
    }
  }

private:
  void addCause(Mismatch mismatch) { displacer_ = list_.add(std::move(mismatch)); }

  /// Of a member whose size is unknown: by its type's name it has no room for more than `link`.
  bool holdsOnly(const MemberLink& link) const {
    const Type& type = link.shader->type();
    const llvm::StringRef name =
        llvm::StringRef(map_.slots[link.slot].field->typeName).rtrim("fFiIuU");
    return link.end() % 16 == 0 || type.shape == Shape::Scalar ||
           (type.shape == Shape::Vector && name.ends_with(std::to_string(type.columns)));
  }

  void addLack(const MemberLink& link) {
    if (previous_ && previous_->hasPartner() && !map_.slots[previous_->slot].isPlaced() &&
        previous_->end() == link.offset && !holdsOnly(*previous_)) {
      list_.isUndecided = true;
      return;
    }
    const HostSlot* next = link.slot < map_.slots.size() ? &map_.slots[link.slot] : nullptr;
    Mismatch mismatch = scope_.mismatchAt(link);
    mismatch.facesPadding = next && next->field->isPadding && !next->isTaken && next->isPlaced() &&
                            next->offset <= link.hostOffset &&
                            link.hostOffset + link.shader->size <= paddingEndFrom(link.slot);
    mismatch.problem = format("{0} lacks '{1}'", list_.host(), mismatch.path);
    if (mismatch.facesPadding)
      mismatch.problem += ", and has only padding there";
    else if (!next && map_.record->unplaced.empty() && scope_.hostPath.empty() &&
             link.hostOffset >= map_.record->size)
      mismatch.problem += format(", and ends after {0}", counted(map_.record->size, "byte"));
    mismatch.remedy.change =
        remedy::AddMember{hostSpellingOf(*link.shader, *map_.record, nullptr, list_.language),
                          link.shader->name(), next ? next->field : nullptr,
                          mismatch.facesPadding && next->offset == link.hostOffset &&
                              next->size() <= link.shader->size};
    if (mismatch.facesPadding)
      mismatch.hostMember = scope_.memberOf(*next);
    const bool displaces = !mismatch.facesPadding;
    const std::size_t index = list_.add(std::move(mismatch));
    if (displaces && !displacer_)
      displacer_ = index;
  }

  std::uint64_t paddingEndFrom(std::size_t slot) const {
    while (slot + 1 < map_.slots.size() && map_.slots[slot + 1].field->isPadding &&
           map_.slots[slot + 1].isPlaced())
      ++slot;
    return map_.slots[slot].end();
  }

  /// The first of the host's members that comes before its partner, though the shader has it later.
  const HostField* passedBy(const MemberLink& link) {
    if (earliestLater_.empty()) {
      earliestLater_.assign(map_.links.size() + 1, map_.slots.size());
      for (std::size_t at = map_.links.size(); at-- > 0;)
        earliestLater_[at] =
            std::min(earliestLater_[at + 1],
                     map_.links[at].hasPartner() ? map_.links[at].slot : map_.slots.size());
    }
    const std::size_t earliest = earliestLater_[&link - map_.links.data() + 1];
    return earliest < link.slot ? map_.slots[earliest].field : nullptr;
  }

  /// Moves `passed` where it is the one out of line, and otherwise the link's own partner.
  remedy::Reorder reordered(const MemberLink& link, const HostField* passed) const {
    auto later =
        llvm::make_filter_range(llvm::ArrayRef(&link + 1, map_.links.data() + map_.links.size()),
                                std::mem_fn(&MemberLink::hasPartner));
    auto stray = llvm::find_if(
        later, [&](const MemberLink& one) { return map_.slots[one.slot].field == passed; });
    if (stray == later.begin() || later.begin()->slot < link.slot)
      return {map_.slots[link.slot].field, passed};
    return {passed, ++stray == later.end() ? nullptr : map_.slots[stray->slot].field};
  }

  /// The slots between its partner and the one before that.
  llvm::ArrayRef<HostSlot> slotsBefore(const MemberLink& link) const {
    std::size_t first = link.slot;
    while (first > 0 && !map_.slots[first - 1].isTaken)
      --first;
    return llvm::ArrayRef(map_.slots).slice(first, link.slot - first);
  }

  std::uint64_t gapBefore(const MemberLink& link) const {
    const std::uint64_t end = &link == map_.links.data() ? 0 : (&link)[-1].end();
    return link.offset - std::min(link.offset, end);
  }

  /// Those before its partner for which the shader has neither a member nor room.
  remedy::RemoveMembers strangersBefore(const MemberLink& link) const {
    remedy::RemoveMembers strangers;
    std::uint64_t bytes = 0;
    for (const HostSlot& slot : slotsBefore(link)) {
      bytes += slot.isStranger() ? std::max<std::uint64_t>(1, slot.size()) : 0;
      if (slot.isStranger() && bytes > gapBefore(link))
        strangers.fields.push_back(slot.field);
    }
    return strangers;
  }

  Mismatch extraMembers(const MemberLink& link, remedy::RemoveMembers strangers,
                        const std::string& effect) const {
    Mismatch mismatch = scope_.mismatchAt(link);
    const HostSlot& first = *llvm::find_if(slotsBefore(link), [&](const HostSlot& slot) {
      return slot.field == strangers.fields.front();
    });
    mismatch.hostMember = scope_.memberOf(first);
    mismatch.problem =
        format("the shader lacks {0}, so {1}", quotedNames(strangers.fields), effect);
    if (first.field->type && first.field->type->kind == HostKind::Opaque)
      mismatch.remedy.change = remedy::KeepPlainData{};
    else
      mismatch.remedy.change = std::move(strangers);
    return mismatch;
  }

  /// Only names and their order can be told.
  void addUnplaced(const MemberLink& link) {
    list_.isUndecided = true;
    const std::string path = scope_.shaderPath + link.path();
    if (const HostField* passed = passedBy(link)) {
      Mismatch mismatch = scope_.mismatchAt(link);
      mismatch.problem = format("'{0}' comes before '{1}' in the shader but after it in {2}", path,
                                passed->name, list_.host());
      mismatch.remedy.change = reordered(link, passed);
      addCause(std::move(mismatch));
    } else if (remedy::RemoveMembers strangers = strangersBefore(link);
               !strangers.fields.empty() && gapBefore(link) == 0 &&
               (&link == map_.links.data() ||
                (previous_ == &link - 1 && previous_->isByName() &&
                 (map_.slots[previous_->slot].isPlaced()
                      ? map_.hostEndOf(*previous_) >=
                            previous_->hostOffset + previous_->shader->size
                      : previous_->shader->type().shape != Shape::Struct &&
                            holdsValuesOf(*previous_))))) {
      addCause(extraMembers(link, std::move(strangers),
                            format("'{0}' comes later in {1}", path, list_.host())));
    }
  }

  /// Of a member whose size is unknown: by its type's name it is no mere first part of `link`.
  bool holdsValuesOf(const MemberLink& link) const {
    const Type& type = link.shader->type();
    return !type.isArray() &&
           (type.shape == Shape::Scalar || llvm::StringRef(map_.slots[link.slot].field->typeName)
                                               .rtrim("fFiIuU")
                                               .ends_with(std::to_string(type.columns)));
  }

  std::string whereItLies(const MemberLink& link) const {
    const std::string path = scope_.shaderPath + link.path();
    const HostSlot& slot = map_.slots[link.slot];
    const std::string host = link.basis == Basis::Name || slot.offset != link.hostOffset
                                 ? std::string(list_.host())
                                 : format("{0}, as '{1}'", list_.host(), slot.field->name);
    if (scope_.hostOffset != scope_.shaderOffset)
      return format("'{0}' is {1} into its struct in the shader but {2} in {3}", path,
                    counted(link.offset, "byte"), link.hostOffset, host);
    return format("'{0}' is at byte {1} in the shader but at byte {2} in {3}", path,
                  scope_.shaderOffset + link.offset, scope_.hostOffset + link.hostOffset, host);
  }

  /// The fault of the member before it, if that has another size in the host.
  std::optional<Mismatch> oversizedBefore(const MemberLink& link) const {
    if (!previous_ || !previous_->hasPartner() || previous_->slot == link.slot ||
        map_.slots[previous_->slot].offset != previous_->hostOffset)
      return std::nullopt;
    const Placed& member = *previous_->shader;
    const std::uint64_t size = map_.hostEndOf(*previous_) - previous_->hostOffset;
    const bool isTooLong = size > link.offset - previous_->offset && link.hostOffset > link.offset;
    if (auto length = isTooLong ? checkLength(scope_, *previous_, list_) : std::nullopt)
      return length;
    if (previous_->inner && isTooLong && !member.type().isArray()) {
      Mismatch mismatch = wrongSizeOf(scope_, *previous_, list_);
      explainSize(*previous_->inner, link.offset - previous_->offset, mismatch);
      // Padding to the end of a row may serve the struct's other uses.
      const bool isAtFault =
          std::holds_alternative<remedy::RemoveMembers>(mismatch.remedy.change) ||
          (std::holds_alternative<remedy::RemovePadding>(mismatch.remedy.change) &&
           size > llvm::alignTo(member.size, 16));
      return isAtFault ? std::optional(mismatch) : std::nullopt;
    }
    // The last element's or column's padding is the host's way to keep a stride.
    const std::uint64_t unit = member.type().isArray() ? member.arrayStride : member.matrixStride;
    const bool isRoundedUp = unit != 0 && size == llvm::alignTo(member.size, unit);
    if (member.type().isNumeric() && size != member.size &&
        (isTooLong ? !isRoundedUp : size < member.size && link.hostOffset < link.offset))
      return wrongSizeOf(scope_, *previous_, list_);
    return std::nullopt;
  }

  void addMove(const MemberLink& link) {
    const HostSlot& slot = map_.slots[link.slot];
    Mismatch moved = scope_.mismatchAt(link);
    moved.byte = scope_.shaderOffset + std::min(link.offset, link.hostOffset);
    moved.problem = whereItLies(link);
    const bool hasGrown =
        link.hostOffset >
            link.offset +
                (previous_ && displacer_ ? previous_->hostOffset - previous_->offset : 0) &&
        link.hostOffset > link.offset;
    remedy::RemoveMembers strangers = hasGrown ? strangersBefore(link) : remedy::RemoveMembers{};
    const HostField* passed = displacer_ ? nullptr : passedBy(link);
    if (!displacer_ && !passed)
      if (std::optional<Mismatch> before = oversizedBefore(link)) {
        before->problem += format(", which moves '{0}'", moved.path);
        addCause(std::move(*before));
      }
    if (!passed && !strangers.fields.empty()) {
      Mismatch extra = extraMembers(link, std::move(strangers), moved.problem);
      extra.byte = moved.byte;
      return addCause(std::move(extra));
    }
    const auto before = slotsBefore(link);
    const auto padding = llvm::find_if(llvm::reverse(before),
                                       [](const HostSlot& one) { return one.field->isPadding; });
    if (displacer_)
      moved.remedy = list_.found[*displacer_].remedy;
    else if (passed)
      moved.remedy.change = reordered(link, passed);
    else if (link.hostOffset < link.offset)
      moved.remedy.change = remedy::AddPadding{link.offset - link.hostOffset, slot.field};
    else if (padding != before.rend() && padding->end() == slot.offset)
      moved.remedy.change = remedy::RemovePadding{
          std::min(padding->size(), link.hostOffset - link.offset), padding->field};
    else
      moved.remedy.change = remedy::PadShader{link.hostOffset - link.offset, link.shader};
    moved.cause = displacer_;
    const std::size_t index = list_.add(std::move(moved));
    displacer_ = displacer_.value_or(index);
  }

  bool addWrongBits(const MemberLink& link) {
    const Placed& member = *link.shader;
    const HostSlot& slot = map_.slots[link.slot];
    const HostField& field = *slot.field;
    if (!link.isByName() || !member.field->bitWidth || !field.bitWidth ||
        (field.bitWidth == member.field->bitWidth &&
         (slot.offset * 8) + field.bitOffset == (link.hostOffset * 8) + member.bitOffset))
      return false;
    Mismatch mismatch = scope_.mismatchAt(link);
    mismatch.byte += std::min(member.bitOffset, field.bitOffset) / 8;
    mismatch.problem =
        format("'{0}' has {1} from bit {2} in the shader but {3} from bit {4} in {5}",
               mismatch.path, counted(*member.field->bitWidth, "bit"), member.bitOffset,
               counted(*field.bitWidth, "bit"), field.bitOffset, list_.host());
    mismatch.remedy.change = remedy::MatchBitFields{};
    mismatch.cause = displacer_;
    displacer_ = displacer_.value_or(list_.found.size());
    list_.add(std::move(mismatch));
    return true;
  }

  void addPlaced(const MemberLink& link) {
    if (link.hostOffset != link.offset)
      addMove(link);
    else if (!link.shader->field->bitWidth || link.shader->bitOffset == 0)
      displacer_.reset();
    if (addWrongBits(link))
      return;
    if (link.inner)
      return addStruct(link);
    if (std::optional<Mismatch> wrong = checkValues(scope_, link, list_)) {
      const std::size_t index = list_.add(std::move(*wrong));
      if (!displacer_ && map_.hostEndOf(link) != link.hostOffset + link.shader->size)
        displacer_ = index;
    }
  }

  void addStruct(const MemberLink& link) {
    const Placed& member = *link.shader;
    const HostSlot& slot = map_.slots[link.slot];
    const bool isHostArray = slot.field->type.get() != link.inner->record;
    const std::uint64_t hostStride = link.inner->record->size;
    std::optional<Mismatch> length = checkLength(scope_, link, list_);
    if (const std::uint64_t count = member.type().elementCount();
        slot.size() / std::max<std::uint64_t>(1, hostStride) < count) {
      const std::size_t index =
          list_.add(length ? std::move(*length) : wrongSizeOf(scope_, link, list_));
      displacer_ = displacer_.value_or(index);
    }
    const Scope inner{*link.inner,
                      scope_.shaderPath + link.path() + firstElementOf(member.type()) + ".",
                      scope_.hostPath + slot.path() + (isHostArray ? "[0]." : "."),
                      scope_.shaderOffset + link.offset, scope_.hostOffset + link.hostOffset};
    Index cause = ScopeComparer(inner, list_).run();
    if (member.type().elementCount() > 1 && slot.size() > hostStride &&
        hostStride != member.arrayStride) {
      Mismatch mismatch = scope_.mismatchAt(link);
      mismatch.byte += std::min(member.arrayStride, hostStride);
      mismatch.problem =
          format("the elements of '{0}' are {1} bytes apart in the shader but {2} in {3}",
                 mismatch.path, member.arrayStride, hostStride, list_.host());
      explainSize(*link.inner, member.arrayStride, mismatch);
      mismatch.cause = cause;
      cause = cause.value_or(list_.add(std::move(mismatch)));
    }
    if (!displacer_)
      displacer_ = cause;
  }

  const Scope& scope_;
  const MemberMap& map_;
  MismatchList& list_;
  /// The last member that the host does not lack.
  const MemberLink* previous_ = nullptr;
  /// What has put the two sides out of step, until a member is in place again.
  Index displacer_;
  /// For each link, the first slot of it and those behind it. Filled on first use.
  std::vector<std::size_t> earliestLater_;
};

/// For a side that is no struct, and so has no names.
void compareBytes(const Placed& shader, const HostType& host, MismatchList& list) {
  Field field = *shader.field;
  field.type.dimensions.clear();
  Placed element = shader;
  element.field = &field;
  element.size = shader.elementSize;
  const MemberMap map{.record = &host};
  if (auto wrong = checkValues({map}, {.shader = &element, .basis = Basis::Position}, list)) {
    wrong->member = wrong->member == &field ? shader.field : wrong->member;
    wrong->path = llvm::StringRef(wrong->path).drop_front(field.name.size()).ltrim('.').str();
    list.add(std::move(*wrong));
  }
}

} // namespace

Comparison compare(const Placed& shader, const HostType& host, std::optional<std::uint64_t> stride,
                   HostLanguage language, Reads& reads) {
  const auto members = mapMembers(shader, host, reads);
  MismatchList list{language, reads};
  Index cause;
  if (members)
    cause = ScopeComparer({*members}, list).run();
  else
    compareBytes(shader, host, list);
  if (stride && !host.unplaced.empty()) {
    list.isUndecided = true;
  } else if (stride && *stride != host.size) {
    Mismatch mismatch{.byte = std::min(*stride, host.size),
                      .member = shader.field,
                      .problem = format("the stride is {0} bytes in the shader but {1} in {2}",
                                        *stride, host.size, list.host()),
                      .cause = cause};
    ScopeComparer::explainSize(members ? *members : MemberMap{.record = &host}, *stride, mismatch);
    list.add(std::move(mismatch));
  }
  return {members, std::move(list.found), list.isUndecided};
}

bool isRead(const Mismatch& mismatch, Reads& reads) {
  const auto differing = static_cast<Components>(allComponents << mismatch.component);
  if (mismatch.path.empty() || (reads.accessOf(*mismatch.member).touched() & differing) != 0)
    return true;
  // Each branch of an #if may have a struct of its own, with a placeholder in one of them.
  return (reads.usedElsewhere(*mismatch.member) & differing) != 0 &&
         !(mismatch.facesPadding && reads.hasNamesake(*mismatch.member));
}

} // namespace hlsl_layout
