#pragma once

#include "analysis/execute/kernel.h"
#include "analysis/frontend/bodies/program.h"
#include "analysis/frontend/flow/reach.h"
#include "analysis/model/unit.h"

#include <optional>
#include <variant>

namespace hlsl_layout {

/// An entry point that has a thread group, and groupshared memory or a barrier.
struct LoweredEntryPoint {
  /// Into `Unit::entryPoints`.
  std::size_t entryPoint = 0;
  std::variant<execute::Kernel, Unknown> kernel;
};

struct Kernels {
  std::vector<LoweredEntryPoint> entryPoints;
};

/// Lowers the entry points of one preprocessed text, for as many units as have that text.
class KernelLowerer {
public:
  explicit KernelLowerer(Program& program) : program_(program) {}

  /// A quick look, which may say yes in vain.
  bool mayHaveKernels(const Unit& unit);
  /// `functions` has one for each of the unit's entry points.
  Kernels lower(const Unit& unit, const Declarations& functions);

private:
  Program& program_;
  /// These are worked out when first needed.
  std::optional<bool> namesBarrier_;
  std::optional<Reach> reach_;
};

} // namespace hlsl_layout
