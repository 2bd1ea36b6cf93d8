#pragma once

#include "analysis/layout/gap.h"
#include "analysis/layout/packing.h"
#include "analysis/model/type.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <string>
#include <vector>

namespace hlsl_layout {

/// Where one member, or a whole buffer, lies. Offsets count from the start of the buffer, through
/// the first element of any array.
struct Placed {
  /// Owned by the caller of `layOut`.
  const Field* field = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  /// `size`, for what is no array.
  std::uint64_t elementSize = 0;
  std::uint64_t arrayStride = 0;
  /// 0 unless a matrix stores several vectors.
  std::uint32_t matrixStride = 0;
  std::uint32_t componentBytes = 0;
  std::uint32_t alignment = 1;
  std::uint32_t bitOffset = 0;
  /// Bytes that hold data. Bit-fields count their unit once, at its first field.
  std::uint64_t usedBytes = 0;
  /// Of size 0 if there is none.
  Gap gapBefore;
  /// In declaration order, those of base structs first. Resources that take no space are left out.
  std::vector<Placed> members;

  const Type& type() const { return field->type; }
  const std::string& name() const { return field->name; }
  std::uint64_t end() const { return offset + size; }
};

/// Sizes saturate just above `limits::typeBytes`. The caller checks `refusalOf` first.
Placed layOut(const Field& contents, const Packing& packing);

/// Set if the type has too many members to be walked.
std::optional<Unknown> refusalOf(const Field& contents);
/// What to say of a size above `limits::typeBytes`.
Unknown tooLarge(const Field& contents);

/// The gaps that belong to `placed` itself, inside its first element or between its elements.
/// Gaps between and inside its members are theirs.
llvm::SmallVector<Gap, 2> innerGaps(const Placed& placed);

/// `parent.members` as they lie in memory, which explicit offsets can make another order.
std::vector<const Placed*> inMemoryOrder(const Placed& parent);

/// Calls `visit` on every member at every depth, with its path from `root`: "lights.color".
void forEachMember(const Placed& root,
                   llvm::function_ref<void(const Placed&, const std::string&)> visit);

/// "c2.y", or "c2.y+2" in the middle of a component.
std::string registerAt(std::uint64_t offset);

} // namespace hlsl_layout
