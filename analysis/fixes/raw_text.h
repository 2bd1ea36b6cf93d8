#pragma once

#include "analysis/model/source.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>
#include <vector>

// What an edit must know of a file's text, be it HLSL, C++ or C#.
namespace hlsl_layout {

/// A token of a file as it is written, before preprocessing.
struct RawToken {
  enum class Kind : std::uint8_t { Word, Comment, Other };
  Kind kind = Kind::Other;
  bool isInDirective = false;
  bool opensDirective = false;
  std::uint32_t begin = 0;
  llvm::StringRef text;

  std::uint32_t end() const { return begin + static_cast<std::uint32_t>(text.size()); }
  bool isComment() const { return kind == Kind::Comment; }
};

/// With those inside its raw string literals.
std::vector<RawToken> rawTokensOf(const SourceFile& file);
/// Those of a file's tokens that start in `range`.
llvm::ArrayRef<RawToken> tokensIn(const SourceRange& range, llvm::ArrayRef<RawToken> all);

/// Only blanks stand before the offset on its line, or after it.
bool startsLine(const SourceFile& file, std::uint32_t offset);
bool endsLine(const SourceFile& file, std::uint32_t offset);
/// With the indentation of the offset's line.
std::string lineBreakAt(const SourceFile& file, std::uint32_t offset);

/// A statement with the comments that speak of it: those on the lines right above it, and those
/// that follow it on its last line.
struct Chunk {
  SourceRange range;
  /// A comment above it needs a line of its own.
  bool needsLineStart = false;
  bool needsLineEnd = false;
};

Chunk chunkOf(const SourceRange& statement, llvm::ArrayRef<RawToken> all);

} // namespace hlsl_layout
