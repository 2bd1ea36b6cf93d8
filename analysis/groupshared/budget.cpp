#include "analysis/groupshared/budget.h"

#include "analysis/groupshared/flag_hazard.h"
#include "analysis/layout/layout.h"
#include "analysis/model/limits.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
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

/// An access, and how much of its path has been followed.
struct Cursor {
  const GroupsharedAccess* access = nullptr;
  std::size_t step = 0;
  /// It names a struct around this place, and not the place itself.
  bool isIndirect = false;

  bool isAtEnd() const { return step >= access->path.size(); }
  const std::string& member() const { return access->path[step].member; }
};

/// Splits a variable as DXC does: each field of a struct becomes a variable of its own, and those
/// that nothing touches go.
class Split {
public:
  Split(const GroupsharedVariable& variable, const Accesses& accesses, HalfStorage storage)
      : isStatic_(variable.isStatic), storage_(storage) {
    std::vector<Cursor> cursors;
    for (const GroupsharedAccess* access : accesses)
      cursors.push_back({access});
    add(variable.declaration.type, std::move(cursors), 1, false);
  }

  Tally kept;
  /// The part that the optimiser cannot remove.
  Tally certain;

private:
  /// `copies` is how many there are of `type`, through the arrays around it.
  void add(const Type& type, std::vector<Cursor> cursors, std::uint64_t copies, bool isInArray) {
    isInArray |= type.isArray();
    for (Cursor& cursor : cursors)
      cursor.step += type.dimensions.size();
    if (type.shape != Shape::Struct) {
      keep(tallyOf(type, storage_), copies, isCertain(type, cursors, isInArray));
      return;
    }
    const auto isPayload = [&](const Cursor& cursor) {
      return cursor.access->kind == AccessKind::MeshPayload && (cursor.isAtEnd() || isInArray);
    };
    if (llvm::any_of(cursors, isPayload)) {
      addPayload(type, copies, llvm::any_of(cursors, [&](const Cursor& cursor) {
                   return isPayload(cursor) && cursor.isAtEnd() && !cursor.access->mayBeDead;
                 }));
      return;
    }
    llvm::StringMap<std::vector<Cursor>> byMember;
    forEachField(*type.record, [&](const Field& field) { byMember[field.name]; });
    // What names no field, such as a method call or a cast, may touch them all.
    std::vector<Cursor> whole;
    for (const Cursor& cursor : cursors) {
      const auto named = cursor.isAtEnd() ? byMember.end() : byMember.find(cursor.member());
      if (named != byMember.end() && !named->first().empty())
        named->second.push_back({cursor.access, cursor.step + 1});
      else if (whole.empty() || surelyAssigns(cursor))
        whole = {{cursor.access, cursor.access->path.size(), true}};
    }
    addFields(*type.record, byMember, whole, llvm::SaturatingMultiply(copies, type.elementCount()),
              isInArray);
  }

  void addFields(const Record& record, const llvm::StringMap<std::vector<Cursor>>& byMember,
                 const std::vector<Cursor>& whole, std::uint64_t copies, bool isInArray) {
    for (const Type& base : record.bases)
      addFields(*base.record, byMember, whole, copies, isInArray);
    bool touchesBits = false;
    for (const Field& field : record.fields) {
      std::vector<Cursor> inside = byMember.lookup(field.name);
      llvm::append_range(inside, whole);
      if (field.bitWidth)
        touchesBits |= !inside.empty();
      else if (!inside.empty())
        add(field.type, std::move(inside), copies, isInArray);
    }
    if (touchesBits)
      keep({.otherBytes = bitFieldBytes(record, storage_)}, copies, false);
  }

  /// An object passed to `DispatchMesh` is not split, so it keeps its padding.
  void addPayload(const Type& type, std::uint64_t copies, bool isSure) {
    Tally tally = tallyOf(type, storage_);
    const Field whole{.type = type};
    const std::uint64_t size = layOut(whole, naturalPacking(storage_)).size;
    tally.add({.otherBytes = size - std::min(size, tally.bytes(storage_))});
    keep(tally, copies, isSure);
  }

  void keep(const Tally& tally, std::uint64_t copies, bool isSure) {
    kept.add(tally, copies);
    if (isSure)
      certain.add(tally, copies);
  }

  static void forEachField(const Record& record, llvm::function_ref<void(const Field&)> visit) {
    for (const Type& base : record.bases)
      forEachField(*base.record, visit);
    llvm::for_each(record.fields, visit);
  }

  /// A copy of the whole variable does not count, as its source may stand in for it.
  static bool surelyWrites(const Cursor& cursor) {
    const GroupsharedAccess& access = *cursor.access;
    return !access.mayBeDead && access.kind != AccessKind::Read && !access.path.empty();
  }

  static bool surelyAssigns(const Cursor& cursor) {
    return surelyWrites(cursor) && cursor.access->kind == AccessKind::Write;
  }

  /// The optimiser keeps an array of numbers whole once any element is written.
  bool isCertain(const Type& type, const std::vector<Cursor>& cursors, bool isInArray) const {
    return !isStatic_ && llvm::any_of(cursors, [&](const Cursor& cursor) {
      if (!isInArray)
        return type.componentCount() == 1 && !cursor.access->mayBeDead &&
               cursor.access->kind == AccessKind::Atomic;
      return cursor.isIndirect ? surelyAssigns(cursor) : surelyWrites(cursor);
    });
  }

  bool isStatic_;
  HalfStorage storage_;
};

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
    if (const auto unknown = variable.unknown ? variable.unknown : refusalOf(variable.declaration))
      return {.entry = &entry,
              .limit = budget.limit,
              .stageHasGroupshared = budget.stageHasGroupshared,
              .unknown = entry.unknown ? entry.unknown : unknown};
    const Split split(variable, accesses, storage);
    Tally tally = split.kept;
    // A 16-bit flag that is shrunk to one bit takes 4 bytes.
    if (variable.isStatic && storage == HalfStorage::Native)
      tally.add({.otherBytes = 2}, findFlagHazard(unit, variable, accesses).narrowPieces);
    const std::uint64_t bytes = tally.bytes(storage);
    const std::uint64_t certain = split.certain.bytes(storage);
    budget.contributions.push_back({&variable, bytes, certain == bytes, accesses.front()->where});
    if (bytes > limits::typeBytes)
      budget.unknown = tooLarge(variable.declaration);
    total.add(tally);
    budget.exactBytes = llvm::SaturatingAdd(budget.exactBytes, certain);
  }
  budget.bytes = total.bytes(storage);
  budget.bytesWithNarrowHalves = total.bytes(HalfStorage::Native);
  budget.bytesWithWideHalves = total.bytes(HalfStorage::Widened);
  std::ranges::stable_sort(budget.contributions, std::greater{}, &Contribution::bytes);
  return budget;
}

} // namespace hlsl_layout
