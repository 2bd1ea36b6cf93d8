#pragma once

#include "analysis/model/source.h"
#include "analysis/text/token.h"

#include <memory>
#include <optional>
#include <vector>

namespace hlsl_layout::lsp {

/// What differs between two texts of one file, and where the rest has gone.
class TextChange {
public:
  enum class Reach : std::uint8_t {
    /// Only blanks, and comments that say nothing to us or to a compiler.
    Cosmetic,
    /// Also statements of one function, which declares no type and gives no constant.
    Body,
    Anything,
  };

  TextChange(std::shared_ptr<const SourceFile> before, std::shared_ptr<const SourceFile> after);

  const SourceFile& before() const { return *before_; }
  const SourceFile& after() const { return *after_; }
  Reach reach() const { return reach_; }
  /// With `Reach::Body`, that function's braces and all between them.
  const SourceRange& bodyBefore() const { return bodyBefore_; }
  const SourceRange& bodyAfter() const { return bodyAfter_; }

  /// Where a range of the earlier text lies now. Unset unless it starts and ends in tokens that
  /// have stayed.
  std::optional<SourceRange> moved(const SourceRange& range) const;
  /// The same for a line, whose tokens must still share one.
  std::optional<std::uint32_t> movedLine(std::uint32_t line) const;

private:
  struct Word {
    cpp::Token token;
    bool isInDirective = false;

    std::uint32_t end() const {
      return token.offset + static_cast<std::uint32_t>(token.text.size());
    }
    bool operator==(const Word& other) const;
  };
  using Words = std::vector<Word>;

  static Words wordsIn(const SourceFile& file);
  /// Of the function that holds the words from `first` to `end`; or unset.
  static SourceRange bodyAround(const Words& words, std::size_t first, std::size_t end);
  Reach findReach();
  /// What an earlier word has become, or null.
  const Word* successorOf(Words::const_iterator word) const;

  std::shared_ptr<const SourceFile> before_;
  std::shared_ptr<const SourceFile> after_;
  Words old_;
  Words new_;
  /// How many words at the start, and at the end, are the same.
  std::size_t head_ = 0;
  std::size_t tail_ = 0;
  SourceRange bodyBefore_;
  SourceRange bodyAfter_;
  Reach reach_ = Reach::Anything;
};

} // namespace hlsl_layout::lsp
