#pragma once

#include "analysis/compare/member_names.h"
#include "analysis/host/model/host_file.h"
#include "analysis/layout/layout.h"

// How alike two lists of members are, told from their text alone: laying out every candidate would
// take too long. Names are linked as a comparison links them.

namespace hlsl_layout {

/// `Other` is a struct, or a type whose name says nothing.
enum class MemberForm : std::uint8_t { Scalar, Vector, Matrix, Other };

/// In order, without padding, and only the first 256. It points into the struct that it lists.
struct MemberList {
  struct Form {
    MemberForm form = MemberForm::Other;
    bool isInteger = false;
    /// Of a shader's vector, which the host may spell out.
    std::uint32_t components = 1;
  };

  /// Their words are worked out, so that threads may share them.
  std::vector<MemberName> names;
  std::vector<Form> forms;

  std::size_t size() const { return names.size(); }
};

/// A struct's members as they are declared, and then with those of some or all of its structs in
/// their place, where that makes a difference.
using MemberLists = std::vector<MemberList>;

MemberLists membersOf(const Placed& shader);
/// The struct that a member is of, or with no `memberName` a base; null unless that can be told.
using StructFinder = llvm::function_ref<const HostStruct*(
    const HostStruct& outer, llvm::StringRef typeName, llvm::StringRef memberName)>;
MemberLists membersOf(const HostStruct& host, StructFinder structOf);

struct Likeness {
  /// From 0 to 1: how much of the shader's members the host has.
  double ofShader = 0;
  /// The same, lowered for what only the host has.
  double overall = 0;
  /// The shader's members, and those of them that have a namesake, or nearly one.
  std::size_t count = 0;
  std::size_t namesakes = 0;
  /// The host's members that stand for none of the shader's.
  std::size_t hostStrangers = 0;
  bool isReordered = false;
  /// Each of the shader's members has a namesake, where the part that it declares may lie.
  bool isInStep = true;

  bool sharesMostNames() const { return 2 * namesakes > count; }
};

/// Whether the shader may declare just a part of the host's struct.
enum class Coverage : std::uint8_t { Whole, Prefix, AnyPart };

/// The best of either side's groups being kept or flattened.
Likeness likenessOf(const MemberLists& shader, const MemberLists& host, Coverage coverage);

} // namespace hlsl_layout
