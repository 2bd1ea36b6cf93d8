#pragma once

#include "analysis/fixes/raw_text.h"

#include <optional>

namespace hlsl_layout {

/// The statement that declares one member of a struct in HLSL, C++ or C#, as it is written. Its
/// edits keep comments, line ends and indentation.
class MemberText {
public:
  /// Unset where a macro writes the member, or an `#if` cuts through it.
  static std::optional<MemberText> at(const SourceRange& name, std::string_view expected);

  const SourceFile& file() const { return *statement_.file; }
  /// Among the names that the statement declares.
  bool isFirst() const { return own_ == 0; }
  bool isLast() const { return own_ + 1 == declarators_.size(); }
  /// An attribute or a `packoffset` gives its offset.
  bool isPinned() const { return isPinned_; }
  bool hasInitializer() const { return hasInitializer_; }
  /// "public ", for a neighbour in C#.
  const std::string& access() const { return access_; }
  /// It stands before the first name: "alignas", "fixed".
  bool hasWord(llvm::StringRef word) const;

  /// Gives each name a statement of its own. Empty if the statement defines their type too.
  std::vector<TextEdit> split() const;
  TextEdit insertBefore(llvm::ArrayRef<std::string> statements) const;
  TextEdit insertAfter(llvm::ArrayRef<std::string> statements) const;

  // The rest is for a statement with one name.
  TextEdit prefixWith(const std::string& word) const;
  TextEdit replaceWith(llvm::ArrayRef<std::string> statements) const;
  /// With its comments, as `insertBefore` takes it.
  std::string text() const { return std::string(chunk_.range.text()); }
  /// The comments above it may speak of what follows too, and so go only if it moves.
  TextEdit remove(bool takesCommentsAbove) const;
  /// `type` may end in lengths: "float[3]". Empty if the old type cannot be told.
  std::vector<TextEdit> retype(llvm::StringRef type, bool keepsOuterLength = false) const;
  /// Of the outermost dimension. Unset if that is not written behind the name.
  std::optional<TextEdit> resize(std::uint64_t length) const;

private:
  struct Declarator {
    /// From the end of the one before, if no comment lies between; else only the comma.
    SourceRange comma;
    SourceRange name;
    /// "[4][2]", and the first "[4]" of that.
    SourceRange lengths;
    SourceRange outerLength;
  };

  bool read(llvm::ArrayRef<RawToken> code, const SourceRange& name);
  std::string separator(llvm::ArrayRef<std::string> statements) const;

  SourceRange statement_;
  Chunk chunk_;
  /// All before the first name, and the type at its end.
  SourceRange prefix_;
  SourceRange type_;
  std::vector<llvm::StringRef> words_;
  std::string access_;
  std::vector<Declarator> declarators_;
  std::size_t own_ = 0;
  bool isPinned_ = false;
  bool hasInitializer_ = false;
};

/// "float name[3];" for "float[3]".
std::string memberStatement(llvm::StringRef type, std::string_view name,
                            std::string_view initializer = {});

} // namespace hlsl_layout
