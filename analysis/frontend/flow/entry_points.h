#pragma once

#include "analysis/frontend/flow/groupshared_accesses.h"
#include "analysis/frontend/types/declared_types.h"

#include <llvm/ADT/StringMap.h>

namespace hlsl_layout {

/// Reads the entry points of one preprocessed text, for as many units as have that text.
class EntryPointReader {
public:
  EntryPointReader(Calls& calls, const Need& need, DeclaredTypes& types, const Faults& faults,
                   const Preprocessed& source);

  /// Fills in the unit's groupshared variables, its entry points and what they access. Returns the
  /// function of each entry point, or `noDeclaration` for one that was not found.
  Declarations addTo(Unit& unit);

private:
  void addVariables(Unit& unit);

  const Program& program_;
  DeclaredTypes& types_;
  const Preprocessed& source_;
  const Declarations variables_;
  AccessFinder accesses_;
  /// Those with a body, outside all structs, by their last name.
  llvm::StringMap<Declarations> functions_;
};

/// Adds those that a macro hides, and names it where the entry point that was asked for is missing.
void addHiddenEntryPoints(Unit& unit, const Outline& outline, const Preprocessor& preprocessor);

} // namespace hlsl_layout
