#include "analysis/layout/dxc_oddities.h"

namespace hlsl_layout::oddities {
namespace {

bool isLoneMatrix(const Type& type) {
  return type.shape == Shape::Matrix && !type.isArray();
}

} // namespace

void spirvEnumsTakeFourBytes(Placed& placed, const Packing& packing) {
  if (packing.spirv && placed.type().isEnum)
    placed.componentBytes = 4;
}

Scalar spirvStoredType(const Type& type, const Packing& packing) {
  const bool isWidened = packing.halfStorage == HalfStorage::Widened;
  switch (type.isEnum ? Scalar::Int : type.scalar) {
  case Scalar::Int: return Scalar::Int;
  case Scalar::Bool: return Scalar::Uint;
  case Scalar::MinInt: return isWidened ? Scalar::Int : Scalar::Int16;
  case Scalar::MinUint: return isWidened ? Scalar::Uint : Scalar::Uint16;
  default: return type.scalar;
  }
}

void halfMatricesAreSizedAsFloat(Placed& placed, const Packing& packing) {
  if (packing.isD3DConstant() && placed.type().shape == Shape::Matrix && placed.componentBytes == 2)
    placed.size += std::uint64_t{2} * placed.type().vectorLength();
}

void wideMatricesAreUndersized(Placed& placed, const Packing& packing) {
  if (!packing.spirv || packing.rules != PackingRules::Rows || placed.matrixStride <= rowBytes)
    return;
  placed.size -= (placed.matrixStride - rowBytes) * (placed.type().vectorCount() - 1);
  placed.alignment = placed.matrixStride;
}

void emptyElementsTakeARow(Placed& placed, const Packing& packing) {
  if (packing.spirv && placed.elementSize == 0 && placed.alignment >= rowBytes)
    placed.elementSize = placed.alignment;
}

void oddScalarsAlignToFour(Demand& demand, const Placed& member) {
  const Type& type = member.type();
  if (type.isNumeric() && demand.alignment < rowBytes &&
      (type.isEnum || isMinimumPrecision(type.scalar)))
    demand.alignment = 4;
}

void matrixStartFollowsDefaultOrientation(Demand& demand, const Placed& member,
                                          const Packing& packing) {
  const Type& type = member.type();
  if (!isLoneMatrix(type))
    return;
  if ((packing.defaultOrientation == Orientation::RowMajor ? type.rows : type.columns) > 1)
    demand = {.alignment = rowBytes, .reason = GapReason::MatrixStartsRow};
  else
    demand = {.alignment = member.componentBytes, .bytesInOneRow = member.usedBytes};
}

void resourcesAreNotAligned(Demand& demand, const Placed& member) {
  if (member.type().shape == Shape::Resource && !member.type().isArray())
    demand = {};
}

void singleVectorMatricesAreUnaligned(Demand& demand, const Placed& member) {
  if (isLoneMatrix(member.type()) && member.type().vectorCount() == 1)
    demand.alignment = 1;
}

void emptyMembersStayPut(Demand& demand, const Placed& member) {
  if (member.size == 0)
    demand = {};
}

void precisionChangeStartsRow(Demand& demand, const Placed& member, const Packing& packing,
                              bool& rowIsMinimumPrecision) {
  const Type& type = member.type();
  if (packing.halfStorage == HalfStorage::Native || type.isArray() || member.size == 0)
    return;
  // DXC asks whether the component is narrower than 32 bits, and a matrix's `bool` has one.
  const bool isMinimum =
      type.isNumeric() && (isMinimumPrecision(type.scalar) ||
                           (type.shape == Shape::Matrix && type.scalar == Scalar::Bool));
  if (isMinimum != rowIsMinimumPrecision && demand.alignment < rowBytes)
    demand = {.alignment = rowBytes, .reason = GapReason::PrecisionChanges};
  rowIsMinimumPrecision = isMinimum;
}

} // namespace hlsl_layout::oddities
