#pragma once

#include "analysis/project/keywords/diagrams.h"

#include <llvm/ADT/STLExtras.h>

#include <set>
#include <vector>

namespace hlsl_layout {

/// Gathers variants until each goal holds in one, and lets goals share a variant where they can.
class Cover {
public:
  Cover(Diagrams& diagrams, std::size_t axes) : diagrams_(diagrams), axes_(axes) {}

  /// The goals that follow are sought among these variants.
  void seekAmong(Varying variants) {
    among_ = variants;
    covered_.clear();
  }

  /// A variant for this goal alone, so that its keywords are the ones to blame.
  void addAlone(Varying goal) { add(goal, true); }

  void addEachShape(Varying shape, bool isAlone) {
    if (!covered_.insert(shape).second)
      return;
    for (const std::int64_t number : diagrams_.outlineOf(shape).numbers)
      if (number != 0)
        add(diagrams_.equals(shape, number), isAlone);
  }

  const std::vector<Choices>& variants() const { return variants_; }
  bool isComplete() const { return isComplete_; }

private:
  static constexpr std::size_t mostVariants = 128;

  void add(Varying wanted, bool isAlone) {
    const Varying goal = diagrams_.both(wanted, among_);
    Choices choices(axes_);
    if (llvm::any_of(variants_, [&](Choices& other) { return diagrams_.satisfy(goal, other); }) ||
        !diagrams_.satisfy(goal, choices))
      return;
    isComplete_ &= variants_.size() < mostVariants;
    for (std::optional<std::uint32_t>& choice : choices)
      if (isAlone && !choice)
        choice = 0;
    if (isComplete_)
      variants_.push_back(std::move(choices));
  }

  Diagrams& diagrams_;
  std::size_t axes_;
  Varying among_ = Varying::Always;
  std::vector<Choices> variants_;
  std::set<Varying> covered_;
  bool isComplete_ = true;
};

} // namespace hlsl_layout
