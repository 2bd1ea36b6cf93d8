#include "analysis/compare/value_check.h"

#include "analysis/compare/host_spelling.h"
#include "analysis/compare/scalar_match.h"
#include "analysis/host/model/cpp_names.h"
#include "analysis/layout/spans.h"

namespace hlsl_layout {
namespace {

/// The partner, if the member starts where that does. A `std::array` counts as the array in it.
const HostType* partnerTypeOf(const Scope& scope, const MemberLink& link) {
  if (link.slotEnd == link.slot || scope.map.slots[link.slot].offset != link.hostOffset)
    return nullptr;
  return &unwrapped(*scope.map.slots[link.slot].field->type);
}

/// With the padding that the new type would cover.
remedy::ChangeType retyped(const Scope& scope, const MemberLink& link, const MismatchList& list) {
  const llvm::ArrayRef<HostSlot> slots = scope.map.slots;
  remedy::ChangeType change{
      hostSpellingOf(*link.shader, *scope.map.record, slots[link.slot].field, list.language)};
  const std::uint64_t end = link.hostOffset + link.shader->size;
  for (std::size_t at = link.slot; at < slots.size(); ++at) {
    if (at > link.slot && (!slots[at].isPlaced() || slots[at].end() > end ||
                           (at >= link.slotEnd && !slots[at].field->isPadding)))
      break;
    change.fields.push_back(slots[at].field);
  }
  return change;
}

/// "a 4-byte", "an 8-byte".
std::string sized(std::uint64_t bytes) {
  return format("{0} {1}-byte", bytes == 8 ? "an" : "a", bytes);
}

class ValueChecker {
public:
  ValueChecker(const Scope& scope, const MemberLink& link, MismatchList& list)
      : scope_(scope), link_(link), list_(list), record_(*scope.map.record),
        partner_(partnerTypeOf(scope, link)),
        hostEnd_(link.slotEnd == link.slot ? record_.size : scope.map.hostEndOf(link)) {}

  std::optional<Mismatch> run() {
    if (auto found = spacing())
      return found;
    if (auto found = checkLength(scope_, link_, list_);
        found && hostEnd_ < link_.hostOffset + link_.shader->size)
      return found;
    return member(*link_.shader, link_.hostOffset, true);
  }

private:
  Mismatch wrongSpacing(std::string_view parts, std::uint64_t shaderStride,
                        std::uint64_t hostStride) const {
    Mismatch mismatch = scope_.mismatchAt(link_);
    mismatch.byte += std::min(shaderStride, hostStride);
    mismatch.problem = format("the {0} of '{1}' are {2} bytes apart in the shader but {3} in {4}",
                              parts, mismatch.path, shaderStride, hostStride, list_.host());
    mismatch.remedy.change = retyped(scope_, link_, list_);
    return mismatch;
  }

  /// The partner holds the same values at other distances. Where floats follow it, the kinds alone
  /// would not tell.
  std::optional<Mismatch> spacing() const {
    const Placed& member = *link_.shader;
    const Type& type = member.type();
    if (!partner_ || (!type.isArray() && member.matrixStride == 0))
      return std::nullopt;
    const std::uint64_t length = type.isArray() ? type.dimensions.front() : 1;
    const std::uint64_t stride = member.arrayStride * (type.elementCount() / length);
    const std::uint64_t scalars =
        type.isNumeric() ? type.elementCount() * type.componentCount() : 0;
    const bool holdsSameValues =
        partner_->scalarCount == scalars && partner_->size == member.usedBytes;
    if (length > 1 && partner_->element && partner_->element->size != stride) {
      const bool isTight = link_.isByName() && partner_->element->size == member.elementSize &&
                           partner_->size < member.size && partner_->length() < 2 * length;
      if (isTight || (partner_->length() == length &&
                      (link_.isByName() || (holdsSameValues && !partner_->isVector))))
        return wrongSpacing("elements", stride, partner_->element->size);
    }
    // Four values may just be one row of several.
    if (!holdsSameValues || (!link_.isByName() && scalars <= 4))
      return std::nullopt;
    if (const std::uint64_t tight = std::uint64_t{member.componentBytes} * type.vectorLength();
        member.matrixStride > tight)
      return wrongSpacing(type.orientation == Orientation::RowMajor ? "rows" : "columns",
                          member.matrixStride, tight);
    if (const std::uint64_t tight = member.usedBytes / type.elementCount();
        type.elementCount() > 1 && member.arrayStride > tight)
      return wrongSpacing("elements", member.arrayStride, tight);
    return std::nullopt;
  }

  /// Equal strides make every element like the first.
  bool repeats(const Placed& placed) const {
    return &placed == link_.shader && partner_ && partner_->element &&
           partner_->size >= placed.size &&
           placed.arrayStride % std::max<std::uint64_t>(1, partner_->element->size) == 0;
  }

  std::optional<Mismatch> member(const Placed& placed, std::uint64_t offset, bool isFirst) {
    const std::uint64_t count = repeats(placed) ? 1 : placed.type().elementCount();
    for (std::uint64_t index = 0; index < count; ++index) {
      steps_.emplace_back(&placed, index);
      if (auto found =
              element(placed, offset + (index * placed.arrayStride), isFirst && index == 0))
        return found;
      steps_.pop_back();
    }
    return std::nullopt;
  }

  std::optional<Mismatch> element(const Placed& placed, std::uint64_t offset, bool isFirst) {
    for (const Placed& inner : placed.members)
      if (inner.size != 0 && inner.type().shape != Shape::Resource && !inner.name().empty() &&
          (!isPaddingName(inner.name()) || list_.reads.isRead(*inner.field)))
        if (auto found = member(inner, offset + inner.offset - placed.offset, isFirst))
          return found;
    if (!placed.type().isNumeric())
      return std::nullopt;
    const std::uint32_t vectors = placed.matrixStride == 0 ? 1 : placed.type().vectorCount();
    const std::uint32_t length = placed.type().componentCount() / vectors;
    for (std::uint64_t vector = 0; vector < vectors; ++vector)
      for (std::uint32_t index = 0; index < length; ++index) {
        const std::uint64_t at = offset + (vector * placed.matrixStride) +
                                 (std::uint64_t{index} * placed.componentBytes);
        if (const auto fault = faultAt(placed, at);
            fault && !isExcused(placed, index, isFirst, *fault))
          return describe(placed, at, index, *fault);
      }
    return std::nullopt;
  }

  std::optional<ScalarMismatch> faultAt(const Placed& placed, std::uint64_t offset) const {
    const HostField* partner = link_.isByName() ? scope_.map.slots[link_.slot].field : nullptr;
    std::optional<ScalarMismatch> fault = matchScalar(placed, offset, record_, partner);
    // What lies behind its own slots is another member's.
    if (offset >= hostEnd_ && (!fault || fault->fault > ScalarFault::DeclaredPadding))
      return ScalarMismatch{ScalarFault::PastTheEnd};
    return fault;
  }

  /// The shader takes the bits as they are, and gives them their kind itself. What it does with one
  /// component speaks for those that it leaves alone, and for all of an array.
  bool isRawWord(const Placed& placed, Components bit, HostKind kind) const {
    if (kind != (isFloatingPoint(placed.type().scalar) ? HostKind::Integer : HostKind::Float))
      return false;
    const Components raw = list_.reads.reinterpreted(*placed.field);
    return (raw & bit) != 0 ||
           (raw != 0 && (placed.type().isArray() ||
                         (list_.reads.accessOf(*placed.field).touched() & bit) == 0));
  }

  bool isExcused(const Placed& placed, std::uint32_t component, bool isFirst,
                 const ScalarMismatch& found) {
    const bool isVector = placed.type().shape == Shape::Vector;
    const auto bit = static_cast<Components>(isVector ? 1U << component : 1);
    if (found.fault == ScalarFault::PastTheEnd && !record_.unplaced.empty() &&
        hostEnd_ >= record_.size) {
      list_.isUndecided = true;
      return true;
    }
    if (found.fault == ScalarFault::OtherKind &&
        isRawWord(placed, bit, found.path.back().type->kind))
      return true;
    if (component == 0)
      return false;
    const Access access = list_.reads.accessOf(*placed.field);
    // Which element or column is read is not known, so those may end early where the host says so.
    if (found.fault == ScalarFault::DeclaredPadding)
      return !isVector || !isFirst || (access.read & bit) == 0;
    const Components used = found.fault < ScalarFault::DeclaredPadding
                                ? access.read | access.indexed
                                : access.touched();
    return isVector && (used & bit) == 0 && (list_.reads.usedElsewhere(*placed.field) & bit) == 0;
  }

  Mismatch describe(const Placed& placed, std::uint64_t offset, std::uint32_t component,
                    const ScalarMismatch& found) const {
    Mismatch mismatch = scope_.mismatchAt(link_);
    mismatch.byte += offset - link_.hostOffset;
    mismatch.member = placed.field;
    for (const auto& [step, index] : steps_)
      mismatch.path +=
          (step == link_.shader ? "" : "." + step->name()) + subscripts(step->type(), index);
    if (placed.type().shape == Shape::Vector)
      mismatch.component = component;
    const std::string reads = format("the shader reads '{0}' there as {1} {2}", mismatch.path,
                                     sized(placed.componentBytes), spelling(placed.type().scalar));
    const HostType* leaf =
        found.fault > ScalarFault::DeclaredPadding ? found.path.back().type : nullptr;
    if (leaf)
      if (auto member = memberOn(found.path,
                                 1 + static_cast<std::size_t>(
                                         mismatch.hostMember
                                             ? llvm::count(scope_.map.slots[link_.slot].group, '.')
                                             : 0))) {
        member->path.insert(0, scope_.hostPath);
        member->offset += scope_.hostOffset;
        mismatch.hostMember = member;
      }
    const std::string owner = mismatch.hostMember ? mismatch.hostMember->path : record_.name;
    if (leaf)
      mismatch.problem = format("{0}, but {1} has {2} {3} in '{4}'", reads, list_.host(),
                                sized(leaf->size), leaf->name, owner);
    else if (partner_ && offset >= hostEnd_)
      mismatch.problem =
          wrongSizeOf(scope_, link_, list_).problem +
          (found.fault == ScalarFault::PastTheEnd ? "" : ", and the rest faces padding");
    else
      mismatch.problem =
          format("{0}, but {1} has {2}", reads, list_.host(),
                 found.fault == ScalarFault::PastTheEnd ? "nothing for it" : "padding");
    if (leaf && leaf->kind == HostKind::Opaque)
      mismatch.remedy.change = remedy::KeepPlainData{};
    else if (partner_)
      mismatch.remedy.change = retyped(scope_, link_, list_);
    else
      mismatch.remedy.change = remedy::AddMember{
          hostSpellingOf(*link_.shader, record_, nullptr, list_.language), link_.shader->name(),
          link_.slotEnd < scope_.map.slots.size() ? scope_.map.slots[link_.slotEnd].field
                                                  : nullptr};
    return mismatch;
  }

  const Scope& scope_;
  const MemberLink& link_;
  MismatchList& list_;
  const HostType& record_;
  const HostType* partner_;
  std::uint64_t hostEnd_;
  /// From the link's member down to the one being checked, each with its element.
  llvm::SmallVector<std::pair<const Placed*, std::uint64_t>> steps_;
};

} // namespace

std::optional<Mismatch> checkValues(const Scope& scope, const MemberLink& link,
                                    MismatchList& list) {
  return ValueChecker(scope, link, list).run();
}

std::optional<Mismatch> checkLength(const Scope& scope, const MemberLink& link,
                                    const MismatchList& list) {
  const Placed& member = *link.shader;
  const HostType* partner = partnerTypeOf(scope, link);
  if (!member.type().isArray() || !partner || !partner->element || partner->element->size == 0 ||
      link.slotEnd != link.slot + 1)
    return std::nullopt;
  // A matrix class has no length to change.
  if (const HostType& declared = *scope.map.slots[link.slot].field->type;
      &innermostElementOf(declared) == &declared)
    return std::nullopt;
  const std::uint64_t length = member.type().dimensions.front();
  const std::uint64_t stride = member.arrayStride * (member.type().elementCount() / length);
  // A struct is the same element whatever its size. Plain values may be listed flat.
  const std::uint64_t perElement =
      link.inner && member.type().dimensions.size() == 1 ? 1 : stride / partner->element->size;
  if ((!link.inner && stride % partner->element->size != 0) || perElement == 0 ||
      llvm::divideCeil(partner->length(), perElement) == length)
    return std::nullopt;
  Mismatch mismatch = scope.mismatchAt(link);
  mismatch.byte += std::min(length, partner->length() / perElement) * stride;
  mismatch.problem =
      perElement == 1
          ? format("'{0}' has {1} in the shader but {2:N} in {3}", mismatch.path,
                   counted(length, "element"), partner->length(), list.host())
          : format("'{0}' has {1} in the shader, which take {2:N} of {3}'s, but that has {4:N}",
                   mismatch.path, counted(length, "element"), length * perElement, list.host(),
                   partner->length());
  mismatch.remedy.change =
      remedy::ChangeLength{length * perElement, scope.map.slots[link.slot].field};
  return mismatch;
}

Mismatch wrongSizeOf(const Scope& scope, const MemberLink& link, const MismatchList& list) {
  Mismatch mismatch = scope.mismatchAt(link);
  const std::uint64_t size = scope.map.hostEndOf(link) - link.hostOffset;
  mismatch.byte += std::min(size, link.shader->size);
  mismatch.problem =
      format("'{0}' is a {1} of {2} in the shader, but {3}'s {4} takes {5:N}", mismatch.path,
             spelling(link.shader->type()), counted(link.shader->size, "byte"), list.host(),
             mismatch.hostMember->typeName, size);
  mismatch.remedy.change = retyped(scope, link, list);
  return mismatch;
}

} // namespace hlsl_layout
