#include "server/render/byte_map/byte_map_vertex.h"

#include "analysis/model/text.h"
#include "server/render/byte_map/byte_map_rows.h"
#include "server/render/call_rows.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout::byte_map {
namespace {

class VertexPainter {
public:
  VertexPainter(const VertexFeed& feed, const Places& places) : feed_(feed), places_(places) {}

  std::string mapsOf(const FedStream& stream) {
    std::vector<Cell> elements;
    for (const FedElement& element : feed_.elements) {
      if (element.stream != stream.index)
        continue;
      Cell& cell = elements.emplace_back(Cell::ofBytes(element.offset, element.format.bytes));
      cell.name = element.input ? element.input->name : element.label;
      cell.detail = element.format.name;
      cell.tooltip = format("{0}, {1}: offset {2}, size {3}", element.label, element.format.name,
                            element.offset, element.format.bytes);
      cell.componentBytes = static_cast<std::uint32_t>(element.format.componentBytes);
      cell.attributes =
          element.input ? places_.attributesOf({element.input->where, element.input->where}) : "";
      mark(cell, elements.size() - 1, &VertexFault::hostWhere, element.where);
    }
    std::string maps = mapOf(std::move(elements), stream.stride.value_or(0), "own",
                             format("Layout of {0}", describe(stream)));
    std::vector<Cell> members;
    for (const VertexMember& one : stream.members) {
      Cell& cell = members.emplace_back(Cell::ofBytes(one.member.offset, one.member.size));
      cell.name = one.member.path;
      cell.detail = one.member.typeName;
      cell.tooltip = format("{0} {1}: offset {2}, size {3}", cell.detail, cell.name,
                            one.member.offset, one.member.size);
      mark(cell, members.size() - 1, &VertexFault::otherWhere, one.member.where);
    }
    if (!members.empty())
      maps += mapOf(std::move(members), stream.structSize, "cpp", "C++ " + stream.structName);
    return format(R"(<div class="maps" style="--digits:{0}">{1}</div>)", gutterWidth_, maps);
  }

private:
  void mark(Cell& cell, std::size_t ordinal, SourceRange VertexFault::* side,
            const SourceRange& where) const {
    const auto fault = std::ranges::find(feed_.faults, where, side);
    const bool isFaulty = where && fault != feed_.faults.end();
    cell.classes = hueClass(ordinal) + std::string(classOf(isFaulty ? Fault::Cause : Fault::None));
    if (isFaulty)
      cell.tooltip += "\n" + fault->message;
  }

  std::string mapOf(std::vector<Cell> cells, std::uint64_t size, std::string_view cssClass,
                    const std::string& title) {
    constexpr std::uint64_t longestGap = 64;
    std::ranges::stable_sort(cells, {}, &Cell::firstBit);
    Rows rows(false);
    std::uint64_t end = 0;
    const auto fillTo = [&](std::uint64_t offset) {
      if (offset > end + longestGap)
        rows.skip(end, format("{0} that nothing here reads", counted(offset - end, "byte")));
      else if (offset > end)
        rows.add(Cell::ofPadding(end, offset - end, "nothing here reads them"));
      end = std::max(end, offset);
    };
    for (const Cell& cell : cells) {
      fillTo(cell.firstBit / 8);
      rows.add(cell);
      end = std::max(end, (cell.firstBit + cell.bits) / 8);
    }
    fillTo(size);
    std::string map = rows.finish(cssClass, title, counted(end, "byte"));
    gutterWidth_ = std::max(gutterWidth_, rows.gutterWidth());
    return map;
  }

  const VertexFeed& feed_;
  const Places& places_;
  std::size_t gutterWidth_ = 0;
};

} // namespace

Card cardOf(const VertexFeed& feed, const Places& places) {
  Card card =
      cardAt("vertex of", feed.shader->name, {feed.shader->where, feed.shader->where}, places);
  card.verdict =
      escaped(shortLocation(feed.where)) + (!feed.faults.empty() ? badge("error", "≠ C++")
                                            : feed.unknown       ? badge("warning", "? C++")
                                                                 : badge("good", "= C++"));
  for (const FedStream& stream : feed.streams)
    card.body += VertexPainter(feed, places).mapsOf(stream);
  for (const VertexFault& fault : feed.faults)
    card.body += paragraph("fault", fault.message + ".");
  if (feed.unknown)
    card.body += paragraph("unknown", "Not compared, because " + feed.unknown->reason + ".");
  return card;
}

} // namespace hlsl_layout::byte_map
