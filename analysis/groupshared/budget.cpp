#include "analysis/groupshared/budget.h"

#include "analysis/groupshared/flag_hazard.h"
#include "analysis/layout/layout.h"
#include "analysis/model/limits.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace hlsl_layout {
namespace {

constexpr std::uint64_t computeLimit = 32'768;
constexpr std::uint64_t meshLimit = 28'672;

using Accesses = std::vector<const GroupsharedAccess*>;

/// Components of 16-bit and minimum-precision types, and the bytes of all the others.
struct Tally {
  std::uint64_t halves = 0;
  std::uint64_t otherBytes = 0;

  void add(const Tally& part, std::uint64_t count = 1) {
    halves = llvm::SaturatingMultiplyAdd(part.halves, count, halves);
    otherBytes = llvm::SaturatingMultiplyAdd(part.otherBytes, count, otherBytes);
  }
  std::uint64_t bytes(HalfStorage storage) const {
    return llvm::SaturatingMultiplyAdd<std::uint64_t>(
        halves, storage == HalfStorage::Native ? 2 : 4, otherBytes);
  }
};

/// Bit-fields count by the units that they fill.
std::uint64_t bitFieldBytes(const Record& record, HalfStorage storage) {
  if (llvm::none_of(record.fields, [](const Field& field) { return field.bitWidth.has_value(); }))
    return 0;
  Record flat;
  for (const Field& field : record.fields)
    flat.fields.push_back(field.bitWidth ? field : Field{});
  const Field whole{
      .type = {.shape = Shape::Struct, .record = std::make_shared<Record>(std::move(flat))}};
  return layOut(whole, naturalPacking(storage)).usedBytes -
         (4 * llvm::count_if(record.fields, [](const Field& field) { return !field.bitWidth; }));
}

Tally tallyOf(const Type& type, HalfStorage storage) {
  Tally element;
  if (type.isNumeric()) {
    const std::uint64_t bytes = scalarBytes(type.scalar, HalfStorage::Native);
    element.add(bytes == 2 ? Tally{.halves = 1} : Tally{.otherBytes = bytes},
                type.componentCount());
  } else if (type.shape == Shape::Struct) {
    for (const Type& base : type.record->bases)
      element.add(tallyOf(base, storage));
    for (const Field& field : type.record->fields)
      if (!field.bitWidth)
        element.add(tallyOf(field.type, storage));
    element.add({.otherBytes = bitFieldBytes(*type.record, storage)});
  }
  Tally total;
  total.add(element, type.elementCount());
  return total;
}

/// An object passed to `DispatchMesh` is not split, so it keeps its padding.
std::uint64_t payloadPadding(const Type& type, const Accesses& accesses, HalfStorage storage) {
  if (llvm::none_of(accesses,
                    [](const auto* access) { return access->kind == AccessKind::MeshPayload; }))
    return 0;
  const Field whole{.type = type};
  const std::uint64_t size = layOut(whole, naturalPacking(storage)).size;
  return size - std::min(size, tightBytes(type, storage));
}

/// The optimiser keeps an array of numbers whole once any element is surely written.
bool isKeptWhole(const GroupsharedVariable& variable, const Accesses& accesses) {
  const Type& type = variable.declaration.type;
  const auto surely = [&](auto test) {
    return llvm::any_of(accesses,
                        [&](const auto* access) { return !access->mayBeDead && test(*access); });
  };
  if (surely([](const auto& access) {
        return access.kind == AccessKind::MeshPayload && access.path.empty();
      }))
    return true;
  if (variable.isStatic || !type.isNumeric())
    return false;
  if (!type.isArray())
    return type.componentCount() == 1 &&
           surely([](const auto& access) { return access.kind == AccessKind::Atomic; });
  return surely(
      [](const auto& access) { return access.kind != AccessKind::Read && !access.path.empty(); });
}

void setLimit(Budget& budget) {
  const EntryPoint& entry = *budget.entry;
  budget.stageHasGroupshared =
      llvm::is_contained({Stage::Compute, Stage::Amplification, Stage::Mesh, Stage::Node},
                         entry.stage) &&
      !entry.launchesPerThread;
  if (budget.stageHasGroupshared)
    budget.limit =
        entry.declaredLimit.value_or(entry.stage == Stage::Mesh ? meshLimit : computeLimit);
}

} // namespace

std::uint64_t tightBytes(const Type& type, HalfStorage storage) {
  return tallyOf(type, storage).bytes(storage);
}

Budget budgetOf(const Unit& unit, const EntryPoint& entry) {
  Budget budget{.entry = &entry, .unknown = entry.unknown};
  setLimit(budget);
  llvm::MapVector<std::size_t, Accesses> reached;
  for (const GroupsharedAccess& access : entry.accesses)
    reached[access.variable].push_back(&access);

  const HalfStorage storage = unit.options.halfStorage;
  Tally total;
  for (const auto& [index, accesses] : reached) {
    const GroupsharedVariable& variable = unit.groupshared[index];
    const Type& type = variable.declaration.type;
    if (!budget.unknown)
      budget.unknown = variable.unknown ? variable.unknown : refusalOf(variable.declaration);
    if (budget.unknown)
      return budget;
    Tally tally = tallyOf(type, storage);
    tally.add({.otherBytes = payloadPadding(type, accesses, storage)});
    // A 16-bit flag that is shrunk to one bit takes 4 bytes.
    if (variable.isStatic && storage == HalfStorage::Native)
      tally.add({.otherBytes = 2}, findFlagHazard(unit, variable, accesses).narrowPieces);
    const Contribution& added = budget.contributions.emplace_back(Contribution{
        &variable, tally.bytes(storage), isKeptWhole(variable, accesses), accesses.front()->where});
    if (added.bytes > limits::typeBytes)
      budget.unknown = tooLarge(variable.declaration);
    total.add(tally);
    budget.exactBytes += added.isExact ? added.bytes : 0;
  }
  budget.bytes = total.bytes(storage);
  budget.bytesWithNarrowHalves = total.bytes(HalfStorage::Native);
  budget.bytesWithWideHalves = total.bytes(HalfStorage::Widened);
  std::ranges::stable_sort(budget.contributions, std::greater{}, &Contribution::bytes);
  return budget;
}

} // namespace hlsl_layout
