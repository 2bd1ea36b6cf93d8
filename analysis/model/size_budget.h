#pragma once

#include "analysis/model/unit.h"

#include <cstdint>
#include <optional>
#include <string>

namespace hlsl_layout {

enum class SizeKind : std::uint8_t {
  RootConstants,
  RootSignature,
  PushConstants,
  RayPayload,
  RayAttributes,
  MeshPayload,
  MeshOutput,
  MeshPayloadAndOutput,
  ConstantBuffer,
  Stride,
};

/// The bytes that a shader needs of something, against those that it is granted.
struct SizeBudget {
  SizeKind kind = SizeKind::RootConstants;
  /// Null where the bytes are an entry point's or a root signature's.
  const Buffer* buffer = nullptr;
  /// Of the buffer, entry point or signature.
  std::string name;
  SourceRange where;
  /// The name of the one entry point for which this holds, if there is such a one.
  SourceRange user;
  std::uint64_t bytes = 0;
  std::uint64_t limit = 0;
  /// The API takes only a `limit` that is a multiple of this.
  std::uint64_t granule = 1;
  /// Who sets `limit`, fit to stand before "allows": "D3D12", "'InitAsConstants'".
  std::string grantor;
  /// Where the number is written, in the shader or the host program. Unset for an API's own limit.
  SourceRange grantedAt;
  /// Up to where the host program sets constants, and the call; unset where that is not known.
  std::uint64_t written = 0;
  SourceRange writtenAt;
  /// Where that reaches the API, if that is in a helper.
  SourceRange inHelper;
  /// The one literal that `limit` is made from, if there is one, and the bytes that it counts in.
  SourceRange literal;
  std::uint64_t literalUnit = 1;
  /// The first byte that is granted.
  std::uint64_t start = 0;
  /// If set, the numbers mean nothing.
  std::optional<Unknown> unknown;

  bool isOver() const { return !unknown && bytes > limit; }
  bool isOverfilled() const { return !unknown && written > limit; }
};

/// "root constants".
std::string_view spelling(SizeKind kind);
/// "36 of 32 bytes of root constants", or "root constants: unknown, because …".
std::string describe(const SizeBudget& budget);

} // namespace hlsl_layout
