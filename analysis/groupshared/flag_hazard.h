#pragma once

#include "analysis/model/unit.h"

#include <llvm/ADT/ArrayRef.h>

#include <cstdint>
#include <optional>
#include <string>

namespace hlsl_layout {

/// LLVM shrinks a `static` integer that holds only two values to one bit, which DXIL cannot
/// address in groupshared memory.
struct FlagHazard {
  /// A store that gives some piece its second value; null if there is no hazard.
  const GroupsharedAccess* store = nullptr;
  /// That piece, after the variable's name: ".visible", or nothing.
  std::string piece;
  /// At most how many 16-bit scalars are affected.
  std::uint64_t narrowPieces = 0;
};

/// Finds a hazard wherever it cannot be ruled out. `accesses` are all those of the variable.
FlagHazard findFlagHazard(const Unit& unit, const GroupsharedVariable& variable,
                          llvm::ArrayRef<const GroupsharedAccess*> accesses);

/// How deleting `static` could change what the shader does, if it could.
std::optional<std::string> riskOfDeletingStatic(const Unit& unit, std::size_t variable);

} // namespace hlsl_layout
