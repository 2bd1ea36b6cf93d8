#include "analysis/project/keywords/diagrams.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

constexpr std::size_t mostDiagramWork = 2'000'000;

} // namespace

Diagrams::Diagrams(std::size_t share) : mostWork_(mostDiagramWork / share) {
  constant(0);
  constant(1);
}

void Diagrams::spend(std::size_t work) {
  work_ += work;
  if (work_ > mostWork_)
    throw TooIntricate();
}

Varying Diagrams::constant(std::int64_t number) {
  if ((number == 0 || number == 1) && nodes_.size() > 1)
    return static_cast<Varying>(number);
  const auto [known, isNew] = constants_.try_emplace(number, static_cast<Varying>(nodes_.size()));
  if (isNew)
    nodes_.push_back({.number = number});
  return known->second;
}

Varying Diagrams::choice(std::uint32_t axis, std::vector<Varying> constants) {
  if (llvm::all_equal(constants))
    return constants.front();
  const auto [known, isNew] =
      decisions_.try_emplace({axis, constants}, static_cast<Varying>(nodes_.size()));
  if (isNew)
    nodes_.push_back({.axis = axis, .children = std::move(constants)});
  return known->second;
}

std::optional<std::int64_t> Diagrams::constantOf(Varying value) const {
  const Node& node = (*this)[value];
  return node.axis == noAxis ? std::optional(node.number) : std::nullopt;
}

Varying Diagrams::apply(const Operands& operands, Shortcut shortcut, Results& known) {
  if (const auto result = shortcut(operands))
    return *result;
  const std::tuple key(operands[0], operands[1], operands[2]);
  if (const auto result = known.find(key); result != known.end())
    return result->second;
  spend();
  const Varying first =
      std::ranges::min(operands, {}, [&](Varying operand) { return (*this)[operand].axis; });
  const std::uint32_t axis = (*this)[first].axis;
  std::vector<Varying> children((*this)[first].children.size());
  for (std::size_t index = 0; index < children.size(); ++index) {
    Operands chosen = operands;
    for (Varying& operand : chosen)
      if ((*this)[operand].axis == axis)
        operand = (*this)[operand].children[index];
    children[index] = apply(chosen, shortcut, known);
  }
  const Varying result = choice(axis, std::move(children));
  known.try_emplace(key, result);
  return result;
}

Varying Diagrams::combine(Varying left, Varying right,
                          llvm::function_ref<std::int64_t(std::int64_t, std::int64_t)> operation) {
  if (const Node &first = (*this)[left], &second = (*this)[right];
      first.axis == noAxis && second.axis == noAxis)
    return constant(operation(first.number, second.number));
  Results known;
  const auto onConstants = [&](const Operands& operands) -> std::optional<Varying> {
    const Node& first = (*this)[operands[0]];
    const Node& second = (*this)[operands[1]];
    if (first.axis != noAxis || second.axis != noAxis)
      return std::nullopt;
    return constant(operation(first.number, second.number));
  };
  return apply({left, right, Varying::Never}, onConstants, known);
}

Varying Diagrams::select(Varying condition, Varying then, Varying otherwise) {
  if (condition == Varying::Always || condition == Varying::Never)
    return condition == Varying::Always ? then : otherwise;
  const auto whenDecided = [&](const Operands& operands) -> std::optional<Varying> {
    if (operands[1] != operands[2] && (*this)[operands[0]].axis != noAxis)
      return std::nullopt;
    return operands[operands[0] == Varying::Never ? 2 : 1];
  };
  return apply({condition, then, otherwise}, whenDecided, selections_);
}

Varying Diagrams::equals(Varying value, std::int64_t number) {
  return combine(value, Varying::Never,
                 [&](std::int64_t own, std::int64_t) { return own == number ? 1 : 0; });
}

Varying Diagrams::branch(Varying value, llvm::function_ref<Varying(std::int64_t)> make) {
  spend();
  if (const auto number = constantOf(value))
    return make(*number);
  Varying result = Varying::Never;
  for (const std::int64_t number : outlineOf(value).numbers)
    result = select(equals(value, number), make(number), result);
  return result;
}

Diagrams::Outline Diagrams::outlineOf(Varying value) const {
  Outline outline;
  std::set<Varying> seen{value};
  for (std::vector pending{value}; !pending.empty(); ++outline.nodes) {
    const Node& node = (*this)[pending.back()];
    pending.pop_back();
    if (node.axis == noAxis)
      outline.numbers.insert(node.number);
    else
      outline.axes.insert(node.axis);
    for (const Varying child : node.children)
      if (seen.insert(child).second)
        pending.push_back(child);
  }
  return outline;
}

std::int64_t Diagrams::at(Varying value, const Choices& choices) const {
  while ((*this)[value].axis != noAxis)
    value = (*this)[value].children[choices[(*this)[value].axis].value_or(0)];
  return (*this)[value].number;
}

bool Diagrams::satisfy(Varying condition, Choices& choices) const {
  std::set<Varying> hopeless;
  return satisfy(condition, choices, hopeless);
}

bool Diagrams::satisfy(Varying condition, Choices& choices, std::set<Varying>& hopeless) const {
  const Node& node = (*this)[condition];
  if (node.axis == noAxis)
    return node.number != 0;
  if (!hopeless.insert(condition).second)
    return false;
  std::optional<std::uint32_t>& chosen = choices[node.axis];
  if (chosen)
    return satisfy(node.children[*chosen], choices, hopeless);
  for (std::uint32_t index = 0; index < node.children.size(); ++index) {
    chosen = index;
    if (satisfy(node.children[index], choices, hopeless))
      return true;
  }
  chosen.reset();
  return false;
}

} // namespace hlsl_layout
