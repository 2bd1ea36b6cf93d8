#include "server/render/byte_map/byte_map_rows.h"

#include "analysis/layout/layout.h"
#include "server/render/byte_map/byte_map_html.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace hlsl_layout::byte_map {
namespace {

constexpr std::uint64_t rowBits = rowBytes * 8;
/// The narrowest cells that hold a name, and a number.
constexpr std::uint64_t bitsForName = 32;
constexpr std::uint64_t bitsForNumber = 4;

/// Fits one line of any cell that holds a name.
constexpr std::size_t shortName = 8;

/// A name too long for its cell takes more lines, and breaks between its words.
std::string labelOf(const Cell& cell) {
  std::string name;
  char previous = ' ';
  for (const char character : escaped(cell.name)) {
    if (cell.name.size() > shortName && (previous == '_' || previous == '.' || character == '[' ||
                                         (llvm::isLower(previous) && llvm::isUpper(character))))
      name += "<wbr>";
    name += character;
    previous = character;
  }
  return format("<b>{0}</b><i>{1}</i>", name, escaped(cell.detail));
}

} // namespace

Cell Cell::ofPadding(std::uint64_t offset, std::uint64_t size, std::string_view reason) {
  Cell cell = ofBytes(offset, size);
  cell.name = "padding";
  cell.detail = counted(size, "byte");
  cell.isUnused = true;
  cell.classes = "gap";
  cell.tooltip =
      format("{0} of padding at offset {1:N}:\n{2}", counted(size, "byte"), offset, reason);
  return cell;
}

std::string_view classOf(Fault fault) {
  return fault == Fault::Cause ? " mismatch" : fault == Fault::Displaced ? " displaced" : "";
}

void Rows::add(const Cell& cell) {
  if (isFull())
    return;
  ++cellCount_;
  const std::uint64_t end = cell.firstBit + cell.bits;
  for (std::uint64_t at = cell.firstBit; at < end;) {
    const std::uint64_t wholeRows = (end - at) / rowBits;
    if (at != cell.firstBit && wholeRows > 2) {
      skip(at / 8, format("{0:N} more rows of {1}", wholeRows - 1, cell.name));
      at += (wholeRows - 1) * rowBits;
    }
    const std::uint64_t partEnd = std::min(end, ((at / rowBits) + 1) * rowBits);
    addPart(cell, at, partEnd);
    at = partEnd;
  }
}

void Rows::addPart(const Cell& cell, std::uint64_t firstBit, std::uint64_t endBit) {
  if (firstBit < nextBit_ || firstBit / rowBits != (nextBit_ - 1) / rowBits)
    endLine();
  openLine(firstBit / 8);
  nextBit_ = endBit;
  const bool isNarrow = endBit - firstBit < bitsForName;
  const std::string label = !isNarrow       ? labelOf(cell)
                            : cell.isUnused ? ""
                                            : addToLegend(cell, firstBit, endBit);
  html_ += format(
      R"(<span class="cell {0}{1}{2}{9}" style="--at:{3};--bits:{4}{5}" title="{6}"{7}>)"
      "{8}</span>",
      cell.classes, firstBit > cell.firstBit ? " resumes" : "",
      endBit < cell.firstBit + cell.bits ? " goes-on" : "", firstBit % rowBits, endBit - firstBit,
      cell.componentBytes == 0 ? "" : format(";--step:{0}", cell.componentBytes * 8),
      escaped(cell.tooltip), cell.attributes, label, isNarrow ? " narrow" : "");
}

std::string Rows::addToLegend(const Cell& cell, std::uint64_t firstBit, std::uint64_t endBit) {
  const std::string number = format("<u>{0}</u>", ++legendCount_);
  legend_ += format(R"(<span class="entry {0}" title="{1}"{2}>{3}{4}</span>)", cell.classes,
                    escaped(cell.tooltip), cell.attributes, number, labelOf(cell));
  return endBit - firstBit < bitsForNumber ? "" : number;
}

void Rows::addAbsent(const Cell& cell) {
  if (isFull())
    return;
  ++cellCount_;
  openLine(cell.firstBit / 8);
  legend_ += format(R"(<span class="entry absent {0}" title="{1}"{2}>{3}</span>)", cell.classes,
                    escaped(cell.tooltip), cell.attributes, labelOf(cell));
}

void Rows::skip(std::uint64_t offset, std::string_view text, std::string_view classes) {
  endLine();
  html_ += format(R"(<div class="row">{0}<div class="skipped{2}">{1}</div></div>)", gutter(offset),
                  escaped(text), classes);
}

void Rows::openFold(const Cell& heading, std::string_view key, bool isOpen) {
  endLine();
  ++cellCount_;
  html_ += format(R"(<details class="fold {0}" style="--depth:{1}" data-key="{2}"{3}>)"
                  R"(<summary class="row">{4}<div class="heading"><span title="{5}"{6}>{7})"
                  "</span></div></summary>",
                  heading.classes, depth_++, escaped(key), isOpen ? " open" : "",
                  gutter(heading.firstBit / 8), escaped(heading.tooltip), heading.attributes,
                  labelOf(heading));
}

void Rows::closeFold() {
  endLine();
  --depth_;
  html_ += "</details>";
}

std::string Rows::finish(std::string_view cssClass, std::string_view title,
                         std::string_view detail) {
  if (isFull())
    skip(nextBit_ / 8, format("the map stops after {0:N} cells", mostCells));
  endLine();
  return format(R"(<div class="map {0}" data-key="{1}"><h3>{1} <small>{2}</small></h3>)"
                R"(<div class="ruler"><i></i><i></i><i></i><i></i></div>{3}</div>)",
                cssClass, escaped(title), detail, html_);
}

void Rows::openLine(std::uint64_t offset) {
  if (!std::exchange(isInLine_, true))
    html_ += format(R"(<div class="row">{0}<div class="track">)", gutter(offset));
}

std::string Rows::gutter(std::uint64_t offset) {
  const std::string place = hasRegisters_ ? format("c{0} ", offset / rowBytes) : "";
  gutterWidth_ = std::max(gutterWidth_, place.size() + std::to_string(offset).size());
  return format(R"(<span class="gutter"><i>{0}</i>{1}</span>)", place, offset);
}

void Rows::endLine() {
  if (isInLine_)
    html_ += legend_.empty() ? "</div></div>\n"
                             : format(R"(</div><div class="legend">{0}</div></div>)", legend_);
  isInLine_ = false;
  legend_.clear();
  legendCount_ = 0;
}

} // namespace hlsl_layout::byte_map
