#pragma once

#include "analysis/layout/placement.h"

#include <cstdint>

// Where DXC departs from the plain rules. Each oddity is one function, which does nothing where it
// does not apply.
namespace hlsl_layout::oddities {

// Sizes

/// SPIR-V stores every enum as an `int`.
void spirvEnumsTakeFourBytes(Placed& placed, const Packing& packing);
/// Bit-fields share a unit in SPIR-V only if this is the same for them.
Scalar spirvStoredType(const Type& type, const Packing& packing);
/// D3D sizes a 16-bit matrix as if each component took 4 bytes, though the data stays 2 apart.
void halfMatricesAreSizedAsFloat(Placed& placed, const Packing& packing);
/// The dx layout sizes a matrix with 16 bytes between vectors, even where they are 32 apart.
void wideMatricesAreUndersized(Placed& placed, const Packing& packing);
/// Where arrays start a row, SPIR-V gives each empty struct in one a row.
void emptyElementsTakeARow(Placed& placed, const Packing& packing);

// Members of a struct in a D3D constant buffer

/// Minimum-precision types and enums align to 4, whatever their size.
void oddScalarsAlignToFour(Demand& demand, const Placed& member);
/// Whether a matrix starts a row follows the command line's orientation, not its own.
void matrixStartFollowsDefaultOrientation(Demand& demand, const Placed& member,
                                          const Packing& packing);
/// A lone resource stays where it stands, even one that takes space.
void resourcesAreNotAligned(Demand& demand, const Placed& member);

// Direct members of a D3D cbuffer, tbuffer or $Globals

/// A matrix that stays in its row is not aligned at all.
void singleVectorMatricesAreUnaligned(Demand& demand, const Placed& member);
/// What takes no space does not start a row.
void emptyMembersStayPut(Demand& demand, const Placed& member);
/// Without 16-bit types, a row holds either minimum-precision or full types.
void precisionChangeStartsRow(Demand& demand, const Placed& member, const Packing& packing,
                              bool& rowIsMinimumPrecision);

} // namespace hlsl_layout::oddities
