#include "analysis/model/source.h"

#include "analysis/model/text.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace hlsl_layout {
namespace {

/// A code-page byte counts as one character, as editors show it.
std::uint32_t firstCharacterBytes(std::string_view text) {
  const auto* begin = reinterpret_cast<const llvm::UTF8*>(text.data());
  return *begin < 0x80 ? 1 : std::max(1U, llvm::getUTF8SequenceSize(begin, begin + text.size()));
}

/// Without a branch, so that the compiler can use vector instructions.
bool isAscii(std::string_view text) {
  unsigned char bits = 0;
  for (const char byte : text)
    bits |= static_cast<unsigned char>(byte);
  return bits < 0x80;
}

std::uint32_t columnsOfCharacter(std::uint32_t bytes, ColumnUnit unit) {
  if (unit == ColumnUnit::Byte)
    return bytes;
  return unit == ColumnUnit::Utf16 && bytes == 4 ? 2 : 1;
}

} // namespace

const std::vector<std::uint32_t>& SourceFile::lineStarts() const {
  std::call_once(linesFound_, [this] {
    lineStarts_.push_back(0);
    std::size_t feed = text_.find('\n');
    std::size_t carriage = text_.find('\r');
    while (feed != std::string::npos || carriage != std::string::npos) {
      const bool isPair = carriage != std::string::npos && feed == carriage + 1;
      const std::size_t next = (isPair ? feed : std::min(feed, carriage)) + 1;
      lineStarts_.push_back(static_cast<std::uint32_t>(next));
      if (feed < next)
        feed = text_.find('\n', next);
      if (carriage < next)
        carriage = text_.find('\r', next);
    }
  });
  return lineStarts_;
}

std::uint32_t SourceFile::lineOf(std::uint32_t offset) const {
  const auto& starts = lineStarts();
  return static_cast<std::uint32_t>(std::ranges::upper_bound(starts, offset) - starts.begin() - 1);
}

std::uint32_t SourceFile::lineStart(std::uint32_t line) const {
  return line < lineCount() ? lineStarts()[line] : static_cast<std::uint32_t>(text_.size());
}

std::string_view SourceFile::line(std::uint32_t line) const {
  if (line >= lineCount())
    return {};
  return llvm::StringRef(text_).slice(lineStart(line), lineStart(line + 1)).rtrim("\r\n");
}

std::string_view SourceFile::indentationAt(std::uint32_t offset) const {
  const std::string_view text = line(lineOf(offset));
  return text.substr(0, text.find_first_not_of(" \t"));
}

std::string_view SourceFile::newline() const {
  if (lineCount() == 1)
    return "\n";
  return llvm::StringRef(text_).slice(line(0).size(), lineStart(1));
}

Position SourceFile::positionOf(std::uint32_t offset, ColumnUnit unit) const {
  Position position{.line = lineOf(offset)};
  std::uint32_t at = lineStart(position.line);
  // Generated code can stand on one line, with a finding every few bytes.
  constexpr std::uint32_t block = 256;
  for (; at + block <= offset && isAscii(std::string_view(text_).substr(at, block)); at += block)
    position.column += block;
  while (at < offset) {
    const std::uint32_t bytes = firstCharacterBytes(std::string_view(text_).substr(at));
    position.column += columnsOfCharacter(bytes, unit);
    at += bytes;
  }
  return position;
}

std::uint32_t SourceFile::offsetOf(Position position, ColumnUnit unit) const {
  const std::string_view text = line(position.line);
  std::uint32_t at = 0;
  for (std::uint32_t column = 0; column < position.column && at < text.size();) {
    const std::uint32_t bytes = firstCharacterBytes(text.substr(at));
    column += columnsOfCharacter(bytes, unit);
    at += bytes;
  }
  return lineStart(position.line) + at;
}

std::string shortLocation(const SourceRange& range) {
  return format("{0}:{1}", llvm::sys::path::filename(range.file->path()), range.line() + 1);
}

std::string applyEdits(const SourceFile& file, std::vector<TextEdit> edits) {
  std::erase_if(edits, [&](const TextEdit& edit) { return edit.range.file != &file; });
  std::ranges::stable_sort(edits, {}, [](const TextEdit& edit) { return edit.range.begin; });
  std::string result;
  std::uint32_t copied = 0;
  for (const TextEdit& edit : edits) {
    result.append(file.text(), copied, edit.range.begin - copied).append(edit.text);
    copied = edit.range.end;
  }
  return result.append(file.text(), copied);
}

} // namespace hlsl_layout
