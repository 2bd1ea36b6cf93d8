#include "server/render/byte_map/byte_map_members.h"

#include "analysis/layout/spans.h"
#include "server/render/summaries.h"

namespace hlsl_layout::byte_map {
namespace {

/// An array of more bytes folds.
constexpr std::uint64_t shortArrayBytes = 4 * rowBytes;
/// The further elements of an array with more spans are summed up in one line.
constexpr std::uint64_t spansWorthDrawing = 256;

bool liesInOneRow(std::uint64_t offset, std::uint64_t size) {
  return (offset % rowBytes) + size <= rowBytes;
}

/// "[1][2]" for the sixth element of `float a[2][3]`.
std::string subscriptsOf(const Type& type, std::uint64_t element) {
  std::string text;
  std::uint64_t inner = type.elementCount();
  for (const std::uint64_t dimension : type.dimensions) {
    inner /= dimension;
    text += format("[{0}]", element / inner % dimension);
  }
  return text;
}

/// A member in one element of the arrays around it.
struct Instance {
  const Placed& placed;
  /// How far that element lies behind the first.
  std::uint64_t shift = 0;
  /// From the buffer: "lights[2].color".
  std::string path;
  /// How much of `path` the enclosing fold's heading already says.
  std::size_t said = 0;
  /// The part of `shift` that is not the member's own array's.
  std::uint64_t outerShift = 0;
  /// What other strides add to `shift` on the other target, modulo 2 to the 64.
  std::uint64_t strideDrift = 0;
  /// The CPU has a struct around it elsewhere, or, for a struct, the struct itself.
  bool isDisplaced = false;

  std::uint64_t offset() const { return placed.offset + shift; }
  std::string label() const { return path.substr(said); }
};

class MemberPainter {
public:
  MemberPainter(const BufferLayout& layout, const Marks& marks, const Places& places)
      : layout_(layout), marks_(marks), places_(places),
        rows_(layout.packing.rules == PackingRules::Rows), ordinals_(ordinalsOf(layout.placed)) {}

  Rows paint() && {
    const Placed& root = layout_.placed;
    if (root.type().shape == Shape::Struct && !root.type().isArray())
      paintInside({root}, "");
    else
      paintMember({root, 0, root.name()});
    paintTail();
    return std::move(rows_);
  }

private:
  /// What a member's cells and the heading of its fold have in common.
  Cell cellOf(const Instance& instance, std::uint64_t offset, std::uint64_t size) const {
    const Placed& placed = instance.placed;
    Cell cell = Cell::ofBytes(offset, size);
    cell.name = instance.label();
    cell.classes = hueClass(ordinals_.lookup(&placed));
    cell.attributes = places_.attributesOf(placed.field->site);
    cell.tooltip = format("{0} {1}\noffset {2:N}, {3}", elementSpelling(placed.type()),
                          instance.path, offset, counted(size, "byte"));
    if (layout_.packing.rules == PackingRules::Rows)
      cell.tooltip += ", " + registerAt(offset);
    return cell;
  }

  const char* otherTarget() const { return layout_.packing.spirv ? "D3D" : "Vulkan"; }

  /// `vector` counts within a matrix.
  std::uint64_t driftOf(const Instance& instance, std::uint64_t vector = 0) const {
    const Drift drift = marks_.driftOf(instance.placed);
    return drift.offset + instance.strideDrift + (vector * drift.matrixStride);
  }

  void markDrift(Cell& cell, std::uint64_t drift) const {
    if (drift == 0)
      return;
    cell.classes += " differs";
    cell.tooltip += format("\nat offset {0:N} in {1}", (cell.firstBit / 8) + drift, otherTarget());
  }

  /// With the mismatches of the member that begin before `end`.
  void markFault(Cell& cell, const Instance& instance, std::uint64_t end) const {
    Fault fault = instance.isDisplaced ? Fault::Displaced : Fault::None;
    const auto faults = marks_.faultsOf(instance.placed, instance.outerShift, end);
    for (const MemberFault* one : faults) {
      fault = std::max(fault, one->fault);
      cell.tooltip += "\n" + one->text;
    }
    if (faults.empty() && instance.isDisplaced)
      cell.tooltip += "\nthe CPU has the struct around it elsewhere";
    cell.classes += classOf(fault);
  }

  bool hasFault(const Instance& instance, std::uint64_t end) const {
    return !marks_.faultsOf(instance.placed, instance.outerShift, end).empty();
  }

  void paintGap(const Gap& gap, std::uint64_t offset, const Placed& member) {
    if (gap.size == 0)
      return;
    const bool isElement = &member == &layout_.placed && member.type().shape == Shape::Struct;
    rows_.add(Cell::ofPadding(
        offset, gap.size, describe(gap, isElement ? member.type().record->name : member.name())));
  }

  void paintTail() {
    const std::uint64_t size = layout_.placed.size;
    Cell cell = Cell::ofBytes(size, allocatedBytes(layout_) - size);
    cell.name = "free";
    cell.detail = counted(cell.bits / 8, "byte");
    cell.classes = "tail";
    cell.isUnused = true;
    cell.tooltip = cell.detail + " left in the last row";
    rows_.add(cell);
  }

  void paintSpareBits(const Instance& last) {
    if (!last.placed.field->bitWidth)
      return;
    const std::uint64_t taken = last.placed.bitOffset + *last.placed.field->bitWidth;
    Cell cell{(last.offset() * 8) + taken, std::max(last.placed.size * 8, taken) - taken};
    cell.name = "free";
    cell.detail = counted(cell.bits, "bit");
    cell.classes = "tail";
    cell.isUnused = true;
    cell.tooltip = cell.detail + " left in the bit-fields' unit";
    rows_.add(cell);
  }

  void paintMember(const Instance& instance) {
    const Placed& placed = instance.placed;
    if (placed.size == 0 || rows_.isFull())
      return;
    const std::uint64_t count = placed.type().elementCount();
    const std::uint64_t end = instance.offset() + placed.size;
    const std::uint64_t strideDrift = marks_.driftOf(placed).arrayStride;
    // The stride is no one element's, so its mark needs a heading.
    const bool needsHeading =
        strideDrift != 0 || (!placed.type().isNumeric() && hasFault(instance, end));
    if (count == 1 || (placed.size <= shortArrayBytes && !needsHeading)) {
      paintElements(instance, 0, count);
      return;
    }
    Cell heading = cellOf(instance, instance.offset(), placed.size);
    heading.detail = format("{0} · {1:N} bytes · stride {2:N}", spelling(placed.type()),
                            placed.size, placed.arrayStride);
    markDrift(heading, driftOf(instance));
    if (strideDrift != 0) {
      heading.classes += driftOf(instance) == 0 ? " differs" : "";
      heading.tooltip +=
          format("\nstride {0:N} in {1}", placed.arrayStride + strideDrift, otherTarget());
    }
    markFault(heading, instance, end);
    rows_.openFold(heading, instance.path, true);
    paintElements(instance, 0, placed.size <= shortArrayBytes ? count : 1);
    if (placed.size > shortArrayBytes)
      paintFurtherElements(instance);
    rows_.closeFold();
  }

  void paintFurtherElements(const Instance& array) {
    const Placed& placed = array.placed;
    const std::uint64_t count = placed.type().elementCount();
    Cell rest =
        Cell::ofBytes(array.offset() + placed.arrayStride, placed.size - placed.arrayStride);
    rest.name = counted(count - 1, "more element");
    rest.detail = format("to byte {0:N}", array.offset() + placed.size - 1);
    rest.tooltip = format("{0} of {1}, {2}", rest.name, array.path, rest.detail);
    if (driftOf(array) != 0 || marks_.driftOf(placed).arrayStride != 0)
      rest.classes += " differs";
    if (array.isDisplaced || hasFault(array, array.offset() + placed.size))
      rest.classes += classOf(Fault::Displaced);
    // Repeats may take half of a map, so that the members behind them still get their turn.
    if (spanCount(placed) > spansWorthDrawing || rows_.isHalfFull()) {
      rows_.skip(rest.firstBit / 8, rest.name + ", " + rest.detail, rest.classes);
      return;
    }
    rest.classes.insert(0, "rest");
    rows_.openFold(rest, "rest", false);
    paintElements(array, 1, count);
    rows_.closeFold();
  }

  void paintElements(const Instance& array, std::uint64_t first, std::uint64_t end) {
    const Placed& placed = array.placed;
    const auto gaps = innerGaps(placed);
    for (std::uint64_t index = first; index < end; ++index) {
      Instance element = array;
      element.shift += index * placed.arrayStride;
      element.path += subscriptsOf(placed.type(), index);
      element.strideDrift += index * marks_.driftOf(placed).arrayStride;
      paintElement(element);
      for (const Gap& gap : gaps)
        if (gap.reason == GapReason::ArrayStride && index < gap.count)
          paintGap(gap, gap.offset + element.shift, placed);
    }
  }

  void paintElement(const Instance& element) {
    const Placed& placed = element.placed;
    if (placed.type().isNumeric()) {
      paintVectors(element);
      return;
    }
    const bool isFaulty = hasFault(element, element.offset() + 1);
    // The heading of an array has told of its fault.
    const bool tellsFault = isFaulty && placed.type().elementCount() == 1;
    Instance inside = element;
    inside.isDisplaced |= isFaulty;
    if (liesInOneRow(element.offset(), placed.elementSize) && !tellsFault) {
      paintInside(inside, ".");
      return;
    }
    Cell heading = cellOf(element, element.offset(), placed.elementSize);
    heading.detail =
        format("{0} · {1:N} bytes", elementSpelling(placed.type()), placed.elementSize);
    markDrift(heading, driftOf(element));
    if (tellsFault)
      markFault(heading, element, element.offset() + 1);
    else if (inside.isDisplaced)
      heading.classes += classOf(Fault::Displaced);
    inside.said = element.path.size() + 1;
    rows_.openFold(heading, element.path, true);
    paintInside(inside, ".");
    rows_.closeFold();
  }

  void paintInside(const Instance& parent, const std::string& separator) {
    const std::vector<const Placed*> members = inMemoryOrder(parent.placed);
    for (std::size_t index = 0; index < members.size(); ++index) {
      const Placed* member = members[index];
      paintGap(member->gapBefore, member->gapBefore.offset + parent.shift, *member);
      paintMember({*member, parent.shift, parent.path + separator + member->name(), parent.said,
                   parent.shift, parent.strideDrift, parent.isDisplaced});
      if (index + 1 == members.size() || members[index + 1]->offset != member->offset)
        paintSpareBits({*member, parent.shift});
    }
    for (const Gap& gap : innerGaps(parent.placed))
      if (gap.reason != GapReason::ArrayStride)
        paintGap(gap, gap.offset + parent.shift, parent.placed);
  }

  void paintVectors(const Instance& element) {
    const Placed& placed = element.placed;
    const Type& type = placed.type();
    std::size_t vector = 0;
    forEachSpan(placed, {placed.offset, placed.offset + placed.elementSize}, [&](const Span& span) {
      if (span.gap) {
        paintGap(*span.gap, span.offset + element.shift, placed);
        return;
      }
      Cell cell = cellOf(element, span.offset + element.shift, span.size);
      cell.detail = elementSpelling(type);
      if (placed.matrixStride != 0)
        cell.detail = format("{0}{1} {2}", vector == 0 ? cell.detail + " · " : "",
                             type.orientation == Orientation::RowMajor ? "row" : "column", vector);
      markDrift(cell, driftOf(element, vector++));
      markFault(cell, element, span.offset + element.shift + span.size);
      if (const auto width = placed.field->bitWidth) {
        cell.firstBit += placed.bitOffset;
        cell.bits = *width;
        cell.detail = format("{0} from bit {1}", counted(*width, "bit"), placed.bitOffset);
        cell.tooltip += "\n" + cell.detail;
      } else if (span.size > placed.componentBytes) {
        cell.componentBytes = placed.componentBytes;
      }
      rows_.add(cell);
    });
  }

  const BufferLayout& layout_;
  const Marks& marks_;
  const Places& places_;
  Rows rows_;
  Ordinals ordinals_;
};

} // namespace

Rows rowsOf(const BufferLayout& layout, const Marks& marks, const Places& places) {
  return MemberPainter(layout, marks, places).paint();
}

} // namespace hlsl_layout::byte_map
