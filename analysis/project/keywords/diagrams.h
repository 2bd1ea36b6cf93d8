#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <unordered_map>
#include <vector>

namespace hlsl_layout {

/// A number for each combination of choices, as a node of `Diagrams`. Equal ones are the same node.
enum class Varying : std::uint32_t { Never, Always }; // NOLINT(performance-enum-size)

/// For each axis, the choice made, if one is.
using Choices = std::vector<std::optional<std::uint32_t>>;

class TooIntricate : public std::runtime_error {
public:
  TooIntricate() : std::runtime_error("the keywords are too entangled") {}
};

/// Reduced decision diagrams. A value that hangs on three of sixty axes takes the room of those
/// three. As a truth, any number but 0 holds. Operations throw `TooIntricate` past a limit on work.
class Diagrams {
public:
  /// Diagrams are as deep as there are axes.
  static constexpr std::size_t mostAxes = 1'000;

  /// It may do one in `share` parts of the usual work.
  explicit Diagrams(std::size_t share = 1);

  Varying constant(std::int64_t number);
  /// Takes the constant of whichever choice the axis has.
  Varying choice(std::uint32_t axis, std::vector<Varying> constants);
  std::optional<std::int64_t> constantOf(Varying value) const;

  Varying combine(Varying left, Varying right,
                  llvm::function_ref<std::int64_t(std::int64_t, std::int64_t)> operation);
  Varying select(Varying condition, Varying then, Varying otherwise);
  Varying both(Varying left, Varying right) { return select(left, right, Varying::Never); }
  Varying either(Varying left, Varying right) { return select(left, Varying::Always, right); }
  Varying unless(Varying value, Varying ban) { return select(ban, Varying::Never, value); }
  Varying equals(Varying value, std::int64_t number);
  /// What `make` gives for whichever number the value has.
  Varying branch(Varying value, llvm::function_ref<Varying(std::int64_t)> make);

  struct Outline {
    std::set<std::int64_t> numbers;
    std::set<std::uint32_t> axes;
    std::size_t nodes = 0;
  };
  Outline outlineOf(Varying value) const;
  /// An axis without a choice has its first.
  std::int64_t at(Varying value, const Choices& choices) const;
  /// Adds the earliest choices that make the condition hold. On false, nothing was added.
  bool satisfy(Varying condition, Choices& choices) const;

  /// Counts work that is done on top of the diagrams against the same limit.
  void spend(std::size_t work = 1);
  /// For another question about the same diagrams.
  void renewLimit() { work_ = 0; }

private:
  static constexpr std::uint32_t noAxis = UINT32_MAX;
  struct Node {
    std::uint32_t axis = noAxis;
    std::int64_t number = 0;
    std::vector<Varying> children;
  };
  using Operands = std::array<Varying, 3>;
  using Results = llvm::DenseMap<std::tuple<Varying, Varying, Varying>, Varying>;
  using Shortcut = llvm::function_ref<std::optional<Varying>(const Operands&)>;

  const Node& operator[](Varying value) const { return nodes_[static_cast<std::size_t>(value)]; }
  Varying apply(const Operands& operands, Shortcut shortcut, Results& known);
  bool satisfy(Varying condition, Choices& choices, std::set<Varying>& hopeless) const;

  std::vector<Node> nodes_;
  std::unordered_map<std::int64_t, Varying> constants_;
  std::map<std::pair<std::uint32_t, std::vector<Varying>>, Varying> decisions_;
  /// Of `select`, which is asked the same again and again.
  Results selections_;
  std::size_t mostWork_;
  std::size_t work_ = 0;
};

} // namespace hlsl_layout
