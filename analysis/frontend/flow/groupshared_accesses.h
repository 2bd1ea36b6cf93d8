#pragma once

#include "analysis/frontend/flow/reach.h"
#include "analysis/frontend/flow/value_flow.h"
#include "analysis/frontend/types/faults.h"

#include <llvm/ADT/DenseMap.h>

#include <optional>
#include <vector>

namespace hlsl_layout {

/// Follows calls from a function to every use of groupshared memory. Where it cannot tell which
/// code runs, it takes all of it, so that a budget is never too low.
class AccessFinder {
public:
  /// `variables` are the declarations behind `Unit::groupshared`. `absence`, unless null, is an
  /// include that was not found, which may declare any name that nothing else does.
  AccessFinder(Calls& calls, const Declarations& variables, const Faults& faults,
               const Unknown* absence);

  /// Fills in `entry.accesses`, and `entry.unknown` if the code leads to what could not be read.
  void follow(const Declarations& functions, EntryPoint& entry);
  Values initialValueOf(DeclarationId variable);
  /// Forgets the work spent on values, so that one unit's answers do not hang on another's.
  void restart() { flow_.emplace(calls_); }

private:
  class Walk;

  Calls& calls_;
  Program& program_;
  std::optional<ValueFlow> flow_;
  llvm::DenseMap<DeclarationId, std::size_t> indices_;
  /// The names in unreadable statements, any of which may be a lost variable or function.
  llvm::DenseMap<SymbolId, Unknown> lostNames_;
  const Unknown* absence_;
  /// By symbol: the names of the variables, the lost ones, and those that may be absent.
  std::vector<bool> isTarget_;
  Reach reach_;
};

} // namespace hlsl_layout
