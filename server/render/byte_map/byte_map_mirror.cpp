#include "server/render/byte_map/byte_map_mirror.h"

#include "server/render/byte_map/byte_map_marks.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

#include <map>

namespace hlsl_layout::byte_map {
namespace {

class MirrorPainter {
public:
  MirrorPainter(const Mirror& mirror, const Placed& buffer, const Places& places)
      : mirror_(mirror), root_(rootWithin(buffer, mirror)), places_(places),
        ordinals_(ordinalsOf(buffer)) {
    noteDrawn(*mirror.root, root_);
    for (const Mismatch& mismatch : mirror.mismatches) {
      if (mismatch.hostMember)
        mismatches_.emplace(withoutSubscripts(mismatch.hostMember->path) + ".", &mismatch);
      if (!mismatch.cause && std::holds_alternative<remedy::AddMember>(mismatch.remedy.change))
        lacks_[mismatch.member] = &mismatch;
      strangers_.insert_range(strangersOf(mismatch));
    }
  }

  Rows paint() && {
    if (mirror_.members)
      paintRecord(*mirror_.members, root_.offset, {});
    else
      for (const HostField& field : mirror_.host->fields)
        paintField({&field, field.offset}, root_.offset + field.offset, nullptr,
                   {field.name + "."});
    return std::move(rows_);
  }

private:
  /// The members around a struct.
  struct Outside {
    /// Each name with a dot behind it.
    std::string path;
    bool isDisplaced = false;
  };

  /// The mirror's own root may be another layout of the same members.
  void noteDrawn(const Placed& compared, const Placed& drawn) {
    drawn_[&compared] = &drawn;
    for (const auto [own, other] : llvm::zip(compared.members, drawn.members))
      noteDrawn(own, other);
  }

  /// A member that is drawn in one piece stands for all inside it.
  void markFault(Cell& cell, const Outside& member, bool isOnePiece, Fault fault) const {
    for (auto at = mismatches_.lower_bound(member.path);
         at != mismatches_.end() &&
         (isOnePiece ? at->first.starts_with(member.path) : at->first == member.path);
         ++at) {
      fault = std::max(fault, faultOf(*at->second));
      cell.tooltip += "\n" + explain(*at->second, mirror_);
    }
    cell.classes += classOf(fault);
  }

  void paintPadding(std::uint64_t begin, std::uint64_t end) {
    if (begin < end)
      rows_.add(Cell::ofPadding(begin, end - begin, "the compiler aligns what follows"));
  }

  void paintRecord(const MemberMap& map, std::uint64_t offset, const Outside& outside) {
    std::vector<const MemberLink*> links(map.slots.size());
    for (const MemberLink& link : llvm::reverse(map.links))
      for (std::size_t slot = link.slot; slot < link.slotEnd; ++slot)
        links[slot] = map.slots[slot].isTaken ? &link : nullptr;
    std::multimap<std::size_t, const MemberLink*> absent;
    for (const MemberLink& link : map.links)
      if (link.basis == Basis::None && lacks_.contains(link.shader->field))
        absent.emplace(link.slot, &link);
    const auto paintAbsentUpTo = [&](std::size_t slot) {
      for (; !absent.empty() && absent.begin()->first <= slot; absent.erase(absent.begin()))
        paintAbsent(*absent.begin()->second, map, offset);
    };
    std::uint64_t end = offset;
    for (const auto [slot, link] : llvm::zip(map.slots, links)) {
      if (rows_.isFull() || !slot.isPlaced())
        return;
      paintAbsentUpTo(&slot - map.slots.data());
      paintPadding(end, offset + slot.offset);
      paintField(slot, offset + slot.offset, link,
                 {outside.path + slot.path() + ".", outside.isDisplaced});
      end = std::max(end, offset + slot.end());
    }
    paintAbsentUpTo(map.slots.size());
    paintPadding(end, offset + map.record->size);
  }

  void paintAbsent(const MemberLink& link, const MemberMap& map, std::uint64_t offset) {
    Cell cell = Cell::ofBytes(offset + link.hostOffset, 0);
    cell.name = link.path();
    cell.detail = link.slot < map.slots.size()
                      ? format("is missing before {0}", map.slots[link.slot].path())
                      : "is missing at the end";
    cell.tooltip = lacks_.lookup(link.shader->field)->problem;
    cell.classes = hueOf(link) + std::string(classOf(Fault::Cause));
    cell.attributes = places_.attributesOf(link.shader->field->site);
    rows_.addAbsent(cell);
  }

  std::string hueOf(const MemberLink& link) const {
    return hueClass(ordinals_.lookup(drawn_.lookup(link.shader)));
  }

  /// `link` is null where the shader has no member for it.
  void paintField(const HostSlot& slot, std::uint64_t offset, const MemberLink* link,
                  Outside member) {
    const HostField& field = *slot.field;
    Cell cell = Cell::ofBytes(offset, field.type->size);
    cell.name = slot.path();
    cell.detail = field.typeName;
    cell.tooltip = format("{0} {1}\noffset {2:N}, {3}", field.typeName, field.name, offset,
                          counted(field.type->size, "byte"));
    cell.classes = link ? hueOf(*link) : "hueless";
    cell.attributes = places_.attributesOf({.name = field.where});
    if (field.bitWidth) {
      cell.firstBit += field.bitOffset;
      cell.bits = *field.bitWidth;
      cell.detail = format("{0} from bit {1}", counted(cell.bits, "bit"), field.bitOffset);
    }
    // A class that stands for a vector or a matrix stays in one piece.
    const bool isOnePiece = !link || !link->inner;
    const bool hasMoved = link && link->hostOffset != link->offset && !mirror_.mismatches.empty();
    markFault(cell, member, isOnePiece,
              !link && strangers_.contains(&field) ? Fault::Cause
              : member.isDisplaced || hasMoved     ? Fault::Displaced
                                                   : Fault::None);
    if (isOnePiece) {
      rows_.add(cell);
      return;
    }
    cell.detail += " · " + counted(field.type->size, "byte");
    rows_.openFold(cell, field.name, true);
    member.isDisplaced |= link->hostOffset != link->offset;
    paintRecord(*link->inner, offset, member);
    const HostType* element = link->inner->record;
    if (field.type->size > element->size)
      rows_.skip(offset + element->size,
                 format("{0}, to byte {1:N}",
                        counted((field.type->size / element->size) - 1, "more element"),
                        offset + field.type->size - 1));
    rows_.closeFold();
  }

  const Mirror& mirror_;
  const Placed& root_;
  const Places& places_;
  Ordinals ordinals_;
  llvm::DenseMap<const Placed*, const Placed*> drawn_;
  /// By `Outside::path`.
  std::multimap<std::string, const Mismatch*> mismatches_;
  /// By the shader's member.
  llvm::DenseMap<const Field*, const Mismatch*> lacks_;
  llvm::DenseSet<const HostField*> strangers_;
  Rows rows_{false};
};

} // namespace

Rows rowsOf(const Mirror& mirror, const Placed& buffer, const Places& places) {
  return MirrorPainter(mirror, buffer, places).paint();
}

} // namespace hlsl_layout::byte_map
