#include "analysis/layout/member_placer.h"

#include "analysis/layout/dxc_oddities.h"

#include <algorithm>

namespace hlsl_layout {
namespace {

void shift(Placed& placed, std::uint64_t bytes) {
  if (bytes == 0)
    return;
  placed.offset += bytes;
  placed.gapBefore.offset += bytes;
  for (Placed& member : placed.members)
    shift(member, bytes);
}

/// The storage unit that a run of bit-fields is filling.
struct BitUnit {
  const Type* type = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  std::uint32_t usedBits = 0;
  bool isCounted = false;
};

bool isSameScalar(const Type& first, const Type& second) {
  return first.scalar == second.scalar && first.name == second.name;
}

class RecordLayout {
public:
  RecordLayout(Placed& result, const Packing& packing)
      : result_(result), record_(*result.type().record), packing_(packing),
        placer_(packing, record_.isBlock) {}

  void run() {
    result_.members.reserve(record_.fields.size());
    for (const Type& base : record_.bases)
      addBase(base);
    startAfterPinnedMembers();
    for (const Field& field : record_.fields)
      addField(field);
    findGaps();
    finishStruct(result_, mixesTypes_ ? endByDeclaredTypes() : end_, packing_);
  }

private:
  /// For SPIR-V, DXC sizes a struct as if only bit-fields of one declared type shared a unit.
  std::uint64_t endByDeclaredTypes() const {
    MemberPlacer placer(packing_, record_.isBlock);
    const Placed* previous = nullptr;
    std::uint32_t usedBits = 0;
    for (const Placed& member : result_.members) {
      const std::uint32_t width = member.field->bitWidth.value_or(0);
      const bool shares = member.field->bitWidth && previous && previous->field->bitWidth &&
                          isSameScalar(previous->type(), member.type()) &&
                          usedBits + width <= member.size * 8;
      if (!shares)
        placer.take(member);
      usedBits = (shares ? usedBits : 0) + width;
      previous = &member;
    }
    return std::max(end_, placer.cursor());
  }

  void addBase(const Type& type) {
    const Field field{.type = type};
    Placed base = measure(field, packing_);
    if (base.size != 0)
      shift(base, placer_.take(base).offset);
    account(base);
    std::ranges::move(base.members, std::back_inserter(result_.members));
    if (!result_.members.empty() && result_.members.back().end() < end_)
      hiddenBytes_ = GapReason::AfterBase;
  }

  std::optional<std::uint64_t> pinOf(const Field& field) const {
    if (!field.explicitOffset ||
        (field.explicitOffset->syntax == OffsetSyntax::VulkanAttribute && !packing_.spirv))
      return std::nullopt;
    return field.explicitOffset->bytes;
  }

  /// SPIR-V goes on from a `packoffset`; everywhere else the unpinned members follow all the
  /// pinned.
  bool pinsComeFirst(const Field& field) const {
    return field.explicitOffset && record_.isBlock &&
           (!packing_.spirv || field.explicitOffset->syntax == OffsetSyntax::Register);
  }

  void startAfterPinnedMembers() {
    for (const Field& field : record_.fields)
      if (const auto pin = pinOf(field); pin && pinsComeFirst(field))
        placer_.moveTo(std::max(placer_.cursor(), *pin + measure(field, packing_).size));
  }

  bool sharesUnit(const Placed& member, std::uint32_t width) {
    if (!unit_.type || unit_.usedBits + width > unit_.bytes * 8)
      return false;
    const Type& type = member.type();
    if (!packing_.spirv)
      return unit_.bytes == member.size;
    const bool shares = oddities::spirvStoredType(*unit_.type, packing_) ==
                        oddities::spirvStoredType(type, packing_);
    mixesTypes_ |= shares && !isSameScalar(*unit_.type, type);
    return shares;
  }

  void addField(const Field& field) {
    if (packing_.spirv && field.type.shape == Shape::Resource)
      return;
    if (field.bitWidth == 0U && !packing_.spirv) {
      unit_ = {};
      return;
    }
    Placed member = measure(field, packing_);
    Slot slot;
    if (const auto pin = pinOf(field)) {
      slot = {.offset = *pin, .reason = GapReason::ExplicitOffset};
      if (!pinsComeFirst(field))
        placer_.moveTo(*pin + member.size);
      unit_ = {};
    } else if (field.bitWidth && sharesUnit(member, *field.bitWidth)) {
      slot.offset = unit_.offset;
    } else {
      slot = placer_.take(member);
      unit_ = {};
    }
    shift(member, slot.offset);
    member.gapBefore = {.reason = hiddenBytes_.value_or(slot.reason), .step = slot.alignment};
    if (field.bitWidth)
      addBits(member, *field.bitWidth);
    account(member);

    const bool isHidden =
        field.name.empty() || (field.type.shape == Shape::Resource && member.size == 0);
    if (!isHidden) {
      hiddenBytes_.reset();
      result_.members.push_back(std::move(member));
    } else if (result_.members.empty() ? end_ > 0 : end_ > result_.members.back().end()) {
      hiddenBytes_ = GapReason::AfterUnnamedBits;
    }
  }

  void addBits(Placed& member, std::uint32_t width) {
    if (!unit_.type)
      unit_ = {.type = &member.type(), .offset = member.offset, .bytes = member.size};
    member.bitOffset = unit_.usedBits;
    unit_.usedBits += width;
    if (member.name().empty() || std::exchange(unit_.isCounted, true))
      member.usedBytes = 0;
  }

  void account(const Placed& member) {
    end_ = std::max(end_, member.end());
    result_.alignment = std::max(result_.alignment, member.alignment);
    result_.usedBytes += member.usedBytes;
  }

  void findGaps() {
    std::uint64_t covered = 0;
    const auto find = [&](Placed& member) {
      member.gapBefore.offset = std::min(covered, member.offset);
      member.gapBefore.size = member.offset - member.gapBefore.offset;
      covered = std::max(covered, member.end());
    };
    if (std::ranges::is_sorted(result_.members, {}, &Placed::offset))
      std::ranges::for_each(result_.members, find);
    else
      for (const Placed* member : inMemoryOrder(result_))
        find(result_.members[static_cast<std::size_t>(member - result_.members.data())]);
  }

  Placed& result_;
  const Record& record_;
  const Packing& packing_;
  MemberPlacer placer_;
  BitUnit unit_;
  std::uint64_t end_ = 0;
  bool mixesTypes_ = false;
  /// Set while bytes that belong to no listed member wait for the next one to explain them.
  std::optional<GapReason> hiddenBytes_;
};

/// D3D gives a structured buffer inside a constant buffer the size of its element.
void measureResource(Placed& placed, const Packing& packing) {
  const Type& type = placed.type();
  if (packing.isD3DConstant() && type.record && type.name.ends_with("StructuredBuffer")) {
    placed.size = measure(type.record->fields.front(), packing).size;
    placed.alignment = rowBytes;
  }
}

} // namespace

Slot MemberPlacer::take(const Placed& member) {
  Demand demand = demandOf(member, packing_);
  if (packing_.isD3DConstant() && isBlock_) {
    oddities::singleVectorMatricesAreUnaligned(demand, member);
    oddities::precisionChangeStartsRow(demand, member, packing_, rowIsMinimumPrecision_);
    oddities::emptyMembersStayPut(demand, member);
  } else if (packing_.isD3DConstant()) {
    oddities::matrixStartFollowsDefaultOrientation(demand, member, packing_);
    oddities::oddScalarsAlignToFour(demand, member);
    oddities::resourcesAreNotAligned(demand, member);
  }
  const Slot slot = firstSlot(cursor_, demand);
  cursor_ = slot.offset + member.size;
  return slot;
}

Placed measure(const Field& field, const Packing& packing) {
  Placed placed{.field = &field};
  if (field.type.shape == Shape::Struct) {
    RecordLayout(placed, packing).run();
  } else if (field.type.shape == Shape::Resource) {
    measureResource(placed, packing);
  } else {
    placed.componentBytes = scalarBytes(field.type.scalar, packing.halfStorage);
    oddities::spirvEnumsTakeFourBytes(placed, packing);
    measureNumeric(placed, packing);
    oddities::halfMatricesAreSizedAsFloat(placed, packing);
    oddities::wideMatricesAreUndersized(placed, packing);
  }
  placed.elementSize = placed.size;
  if (field.type.isArray()) {
    oddities::emptyElementsTakeARow(placed, packing);
    finishArray(placed, packing);
  }
  return placed;
}

} // namespace hlsl_layout
