#pragma once

#include "analysis/fixes/source_index.h"
#include "analysis/measure/analysis.h"

#include <optional>
#include <string>

// What a fix may do to one unit. Each function gives a reason, or nothing if all is well.
namespace hlsl_layout {

enum class FixPromise : std::uint8_t { MovesNoByte, GrowsNoBuffer, Mends, None };

struct Harm {
  std::string reason;
  /// Otherwise the fix is only not safe.
  bool refuses = true;
};

FixPromise promiseOf(Rule fixed, const Fix& fix);

/// Code that would no longer compile, or would mean something else.
std::optional<std::string> harmToCode(const Fix& fix, const SourceIndex& index);

/// A lost answer, a new fault, or a broken promise.
std::optional<std::string> harmToAnswers(FixPromise promise, const Analysis& before,
                                         const Analysis& after);

/// A buffer on which D3D and Vulkan agreed, and no longer would.
std::optional<std::string> harmToAgreement(const Analysis& before, const Analysis& otherBefore,
                                           const Analysis& after, const Analysis& otherAfter);

/// A verdict on a pair that would be lost or turn round. `mirrors` are of the unit before the fix.
std::optional<std::string> harmToMirrors(llvm::ArrayRef<const Mirror*> mirrors,
                                         const Analysis& after);

/// Of a fix that mends a pair or is a correction: what it is for would still be wrong.
std::optional<std::string> failureToMend(const Fix& fix, const Analysis& before,
                                         const Analysis& after);

/// Of such a fix: another pair would be worse off, or there would be a new warning or error.
std::optional<std::string> harmByMending(const Analysis& before, const Analysis& after);

/// Why the unit may behave otherwise after the fix, though it keeps its layouts.
std::optional<std::string> riskToBehaviour(const Fix& fix, const Unit& unit);

} // namespace hlsl_layout
