#pragma once

#include "analysis/fixes/member_text.h"
#include "analysis/fixes/source_index.h"
#include "analysis/measure/finding.h"

namespace hlsl_layout {

/// One change to one struct, on the way to a pair that matches.
struct MendingStep {
  /// It has no title, and `obstacle` is set if the change cannot be written.
  Fix fix;
  /// "add 'density' to C++ 'Fog'". Empty for one that only makes way for the change.
  std::string phrase;
  /// What that calls the struct.
  std::string label;
  /// What the host's code must go on to fill.
  std::string unfilled;
  bool isOfShader = false;
  /// The code that uses the member has to change too.
  bool isInvasive = false;
  /// It does by `alignas` what another does by a member.
  bool aligns = false;
};

/// One side's struct, in no language's terms.
struct EditedStruct {
  enum class Language : std::uint8_t { Hlsl, Cpp, CSharp };
  struct Member {
    std::string name;
    SourceRange where;
  };

  Language language = Language::Hlsl;
  /// "C++ 'Fog'", "the shader's 'Fog'".
  std::string label;
  /// In their order.
  std::vector<Member> members;
  /// A shader and C++ both read its text.
  bool isShared = false;
  /// Where a shader reads it: the name that it has there, and whether its members are globals.
  std::string hlslName;
  bool isBlock = false;
};

/// Writes steps for one struct. A position counts its members, and one past the last is its end.
class StructEditor {
public:
  /// `shader` has the files of the unit.
  StructEditor(EditedStruct edited, const SourceIndex& shader)
      : struct_(std::move(edited)), shader_(shader) {}

  const EditedStruct& edited() const { return struct_; }
  std::vector<std::string> names() const;
  /// The shader has that name for something else.
  bool clashes(const std::string& name) const { return struct_.isBlock && shader_.mentions(name); }

  /// With `replaces`, in place of the padding at that position.
  MendingStep add(std::size_t position, const std::string& type, const std::string& name,
                  bool replaces = false) const;
  /// `offset` is where the padding starts.
  MendingStep pad(std::size_t position, std::uint64_t bytes, std::uint64_t offset,
                  bool replaces = false) const;
  MendingStep align(std::size_t position) const;
  MendingStep remove(std::size_t position) const;
  MendingStep move(std::size_t from, std::size_t position) const;
  /// One member takes the place of `count`.
  MendingStep retype(std::size_t position, std::size_t count, const std::string& type,
                     bool keepsOuterLength) const;
  MendingStep resize(std::size_t position, std::uint64_t length) const;

private:
  enum class Need : std::uint8_t { First, Last, Alone };
  /// Unset if the step has an obstacle now, or must first split the statement.
  std::optional<MemberText> textAt(std::size_t position, Need need, MendingStep& step) const;
  std::optional<MemberText> neighbourAt(std::size_t position, bool replaces,
                                        MendingStep& step) const;
  void insert(const MemberText& neighbour, std::size_t position, bool replaces,
              llvm::ArrayRef<std::pair<std::string, std::string>> members, MendingStep& step) const;
  /// Unless the language can write it there, the step gets an obstacle.
  std::string spell(const std::string& type, const MemberText& near, MendingStep& step) const;
  std::string placeOf(std::size_t position) const;
  void noteRemoval(std::size_t position, MendingStep& step) const;
  MendingStep begin() const;
  bool isReadByShader() const {
    return struct_.language == EditedStruct::Language::Hlsl || struct_.isShared;
  }

  EditedStruct struct_;
  const SourceIndex& shader_;
};

} // namespace hlsl_layout
