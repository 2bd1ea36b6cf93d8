#pragma once

#include "analysis/model/unit.h"

#include <cstdint>
#include <string_view>

namespace hlsl_layout {

inline constexpr std::uint64_t rowBytes = 16;

enum class PackingRules : std::uint8_t {
  /// D3D constant buffers: 16-byte rows.
  Rows,
  /// C's layout: D3D structured buffers and Vulkan's scalar layout.
  Natural,
  Std140,
  Std430,
  /// DXC's Vulkan defaults, where vectors pack as in D3D.
  RelaxedStd140,
  RelaxedStd430,
};

/// Everything besides the type that decides a layout.
struct Packing {
  PackingRules rules = PackingRules::Rows;
  bool spirv = false;
  HalfStorage halfStorage = HalfStorage::Widened;
  Orientation defaultOrientation = Orientation::ColumnMajor;
  /// Elements follow each other, so the size of one is its stride. A buffer of constants ends with
  /// its last member.
  bool isStrided = true;

  bool operator==(const Packing&) const = default;
  /// Only here do the oddities of DXC's DXIL back end apply.
  bool isD3DConstant() const { return rules == PackingRules::Rows && !spirv; }
};

Packing packingOf(BufferKind kind, const CompileOptions& options);
Packing packingOf(const Buffer& buffer, const CompileOptions& options);
/// What `sizeof` and a whole groupshared object follow, whatever the target.
Packing naturalPacking(HalfStorage storage);

/// "D3D constant buffer rules".
std::string_view describe(const Packing& packing);

} // namespace hlsl_layout
