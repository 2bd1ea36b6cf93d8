#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace hlsl_layout {

/// How a file is stored. `Bytes` is UTF-8 or any code page, passed through untouched.
enum class Encoding : std::uint8_t { Bytes, Utf8WithBom, Utf16Little, Utf16Big };

enum class ColumnUnit : std::uint8_t { Byte, Utf16, CodePoint };

/// Both counted from zero.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

/// One version of a file's text, without its byte order mark. Immutable, so threads may share it.
class SourceFile {
public:
  SourceFile(std::string path, std::string text, Encoding encoding = Encoding::Bytes)
      : path_(std::move(path)), text_(std::move(text)), encoding_(encoding) {}

  const std::string& path() const { return path_; }
  const std::string& text() const { return text_; }
  Encoding encoding() const { return encoding_; }

  std::uint32_t lineCount() const { return static_cast<std::uint32_t>(lineStarts().size()); }
  std::uint32_t lineOf(std::uint32_t offset) const;
  /// The end of the text for a line past the last.
  std::uint32_t lineStart(std::uint32_t line) const;
  /// Without the line end.
  std::string_view line(std::uint32_t line) const;
  /// The blanks that open the line holding `offset`.
  std::string_view indentationAt(std::uint32_t offset) const;
  /// The line end that new lines should use.
  std::string_view newline() const;

  Position positionOf(std::uint32_t offset, ColumnUnit unit) const;
  /// Positions past the end of a line or of the text fall back to that end, as in LSP.
  std::uint32_t offsetOf(Position position, ColumnUnit unit) const;

  /// The one `T` that is made from this text, for all units that read it. Threads share it.
  template <typename T>
  T& derived() const {
    // Not constant, or a linker might fold those of two types into one.
    static char kind = 0;
    const std::scoped_lock lock(deriving_);
    for (const auto& [other, made] : derived_)
      if (other == &kind)
        return *static_cast<T*>(made.get());
    return *static_cast<T*>(derived_.emplace_back(&kind, std::make_shared<T>(*this)).second.get());
  }

private:
  const std::vector<std::uint32_t>& lineStarts() const;

  std::string path_;
  std::string text_;
  Encoding encoding_;
  mutable std::once_flag linesFound_;
  mutable std::vector<std::uint32_t> lineStarts_;
  mutable std::mutex deriving_;
  mutable std::vector<std::pair<const void*, std::shared_ptr<void>>> derived_;
};

/// Byte offsets into a file that a `Unit` or `SourceStore` keeps alive. `end` is exclusive.
struct SourceRange {
  const SourceFile* file = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  bool operator==(const SourceRange&) const = default;
  explicit operator bool() const { return file != nullptr; }
  std::string_view text() const {
    return std::string_view(file->text()).substr(begin, end - begin);
  }
  std::uint32_t line() const { return file->lineOf(begin); }
  /// Ends count, since a cursor stands between characters.
  bool touches(const SourceRange& other) const {
    return file == other.file && begin <= other.end && other.begin <= end;
  }
};

/// "common.hlsli:12", for use inside a message.
std::string shortLocation(const SourceRange& range);

struct TextEdit {
  SourceRange range;
  std::string text;

  bool operator==(const TextEdit&) const = default;
};

/// The text of `file` after those of `edits` that belong to it. They must not overlap.
std::string applyEdits(const SourceFile& file, std::vector<TextEdit> edits);

} // namespace hlsl_layout
