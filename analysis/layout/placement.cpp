#include "analysis/layout/placement.h"

#include "analysis/model/limits.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace hlsl_layout {
namespace {

bool isStd140(PackingRules rules) {
  return rules == PackingRules::Std140 || rules == PackingRules::RelaxedStd140;
}

bool isGlsl(PackingRules rules) {
  return rules != PackingRules::Rows && rules != PackingRules::Natural;
}

bool isRelaxed(PackingRules rules) {
  return rules == PackingRules::RelaxedStd140 || rules == PackingRules::RelaxedStd430;
}

/// The least alignment of an array, a struct or a matrix of several vectors.
std::uint32_t aggregateAlignment(PackingRules rules) {
  return rules == PackingRules::Rows || isStd140(rules) ? rowBytes : 1;
}

/// GLSL has no 1xN or Nx1 matrices, so there they are vectors in either orientation.
bool packsAsVector(const Type& type, PackingRules rules) {
  return type.vectorCount() == 1 || (rules != PackingRules::Rows && type.vectorLength() == 1);
}

std::uint32_t vectorAlignment(std::uint32_t length, std::uint32_t componentBytes,
                              PackingRules rules) {
  return componentBytes * (!isGlsl(rules) ? 1 : length == 3 ? 4 : length);
}

std::uint32_t roundUp(std::uint32_t value, std::uint32_t step) {
  return static_cast<std::uint32_t>(llvm::alignTo(value, step));
}

/// One past the limit stands for every larger size, so that sums stay far from overflow.
std::uint64_t capped(std::uint64_t bytes) {
  return std::min(bytes, limits::typeBytes + 1);
}

} // namespace

void measureNumeric(Placed& placed, const Packing& packing) {
  const Type& type = placed.type();
  const std::uint32_t component = placed.componentBytes;
  placed.usedBytes = std::uint64_t{component} * type.componentCount();
  if (packsAsVector(type, packing.rules)) {
    placed.size = placed.usedBytes;
    placed.alignment = vectorAlignment(type.componentCount(), component, packing.rules);
    return;
  }
  const std::uint32_t vectorBytes = component * type.vectorLength();
  placed.alignment = std::max(vectorAlignment(type.vectorLength(), component, packing.rules),
                              aggregateAlignment(packing.rules));
  placed.matrixStride = roundUp(vectorBytes, placed.alignment);
  placed.size = (std::uint64_t{placed.matrixStride} * (type.vectorCount() - 1)) +
                (packing.rules == PackingRules::Rows ? vectorBytes : placed.matrixStride);
}

void finishStruct(Placed& placed, std::uint64_t end, const Packing& packing) {
  placed.alignment = std::max(placed.alignment, aggregateAlignment(packing.rules));
  placed.size =
      capped(packing.rules == PackingRules::Rows ? end : llvm::alignTo(end, placed.alignment));
  placed.usedBytes = capped(placed.usedBytes);
}

void finishArray(Placed& placed, const Packing& packing) {
  const std::uint64_t count = placed.type().elementCount();
  placed.alignment = std::max(placed.alignment, aggregateAlignment(packing.rules));
  placed.arrayStride = llvm::alignTo(placed.elementSize, placed.alignment);
  // In a constant buffer the next member may move into the last element's row.
  const std::uint64_t last =
      packing.rules == PackingRules::Rows ? placed.elementSize : placed.arrayStride;
  placed.size =
      count == 0 ? 0 : capped(llvm::SaturatingMultiplyAdd(placed.arrayStride, count - 1, last));
  placed.usedBytes = capped(llvm::SaturatingMultiply(placed.usedBytes, count));
}

Demand demandOf(const Placed& placed, const Packing& packing) {
  const Type& type = placed.type();
  if (type.isNumeric() && !type.isArray() && packsAsVector(type, packing.rules)) {
    if (packing.rules != PackingRules::Rows && !isRelaxed(packing.rules))
      return {.alignment = placed.alignment};
    // Relaxed GLSL rules keep 64-bit vectors strict.
    return {.alignment = placed.componentBytes <= 4 ? placed.componentBytes : placed.alignment,
            .bytesInOneRow = placed.size};
  }
  if (placed.alignment != aggregateAlignment(packing.rules))
    return {.alignment = placed.alignment};
  return {.alignment = placed.alignment,
          .reason = type.isArray()                ? GapReason::ArrayStartsRow
                    : type.shape == Shape::Matrix ? GapReason::MatrixStartsRow
                                                  : GapReason::StructStartsRow};
}

Slot firstSlot(std::uint64_t cursor, const Demand& demand) {
  const std::uint64_t offset = llvm::alignTo(cursor, demand.alignment);
  if (offset % rowBytes != 0 && (offset % rowBytes) + demand.bytesInOneRow > rowBytes)
    return {.offset = llvm::alignTo(offset, rowBytes),
            .reason = GapReason::WouldCrossRow,
            .alignment = rowBytes};
  return {.offset = offset, .reason = demand.reason, .alignment = demand.alignment};
}

} // namespace hlsl_layout
