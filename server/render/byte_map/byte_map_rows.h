#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hlsl_layout::byte_map {

/// Adjacent bits of one kind. Bits, so that bit-fields are drawn to scale.
struct Cell {
  std::uint64_t firstBit = 0;
  std::uint64_t bits = 0;
  /// Plain text.
  std::string name;
  std::string detail;
  std::string tooltip;
  /// Markup.
  std::string classes;
  std::string attributes;
  /// Marks the components of a vector; 0 marks none.
  std::uint32_t componentBytes = 0;
  /// Of padding and free bytes, whose look says enough where there is no room for words.
  bool isUnused = false;

  static Cell ofBytes(std::uint64_t offset, std::uint64_t size) { return {offset * 8, size * 8}; }
  static Cell ofPadding(std::uint64_t offset, std::uint64_t size, std::string_view reason);
};

/// How a member stands to its CPU-side partner.
enum class Fault : std::uint8_t { None, Displaced, Cause };

/// With a blank in front, or empty.
std::string_view classOf(Fault fault);

/// Sets cells, given in memory order, into rows of 16 bytes. A row that a fold starts or ends in,
/// or where cells overlap, continues on a line of its own, so every cell keeps its true column.
/// A cell too narrow for its name has a number, and its name in a legend under the line.
class Rows {
public:
  explicit Rows(bool hasRegisters) : hasRegisters_(hasRegisters) {}

  void add(const Cell& cell);
  /// A line that stands for bytes that are not drawn.
  void skip(std::uint64_t offset, std::string_view text, std::string_view classes = {});
  /// Names a member that has no bytes here, under the last line.
  void addAbsent(const Cell& cell);
  /// `heading` stands for the cells up to `closeFold` while the fold is shut.
  void openFold(const Cell& heading, std::string_view key, bool isOpen);
  void closeFold();

  /// `add` draws no more, and the map ends with a line that says so.
  bool isFull() const { return cellCount_ >= mostCells; }
  bool isHalfFull() const { return cellCount_ >= mostCells / 2; }
  /// Under a ruler and a heading, whose `title` is plain text and whose `detail` is markup.
  std::string finish(std::string_view cssClass, std::string_view title, std::string_view detail);
  /// In characters. Maps line up if all are given the widest.
  std::size_t gutterWidth() const { return gutterWidth_; }

private:
  /// With more a browser would crawl, and nobody reads that far.
  static constexpr std::size_t mostCells = 10'000;

  void addPart(const Cell& cell, std::uint64_t firstBit, std::uint64_t endBit);
  std::string addToLegend(const Cell& cell, std::uint64_t firstBit, std::uint64_t endBit);
  void openLine(std::uint64_t offset);
  std::string gutter(std::uint64_t offset);
  void endLine();

  bool hasRegisters_;
  std::string html_;
  bool isInLine_ = false;
  /// Of the open line.
  std::string legend_;
  std::size_t legendCount_ = 0;
  /// Where the last cell of the open line ends.
  std::uint64_t nextBit_ = 0;
  std::size_t depth_ = 0;
  std::size_t cellCount_ = 0;
  std::size_t gutterWidth_ = 2;
};

} // namespace hlsl_layout::byte_map
