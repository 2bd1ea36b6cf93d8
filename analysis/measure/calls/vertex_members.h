#pragma once

#include "analysis/host/model/host_file.h"
#include "analysis/measure/calls/vertex_feed.h"

namespace hlsl_layout {

/// What a name says that a part of a vertex is for.
enum class VertexRole : std::uint8_t {
  None,
  Position,
  Normal,
  Tangent,
  Bitangent,
  Color,
  Coordinates,
  Weights,
  Joints
};

VertexRole vertexRoleOf(std::string_view name);

/// In the order of their offsets.
std::vector<VertexMember> vertexMembersOf(const HostType& vertex);

/// How a struct's members, but for padding, answer to a layout's elements.
enum class Agreement : std::uint8_t {
  InOrder,
  InAnyOrder,
  /// One side has a member more, as when the other was forgotten.
  ButForOne,
};

bool isNamedAlike(const HostStruct& host, llvm::ArrayRef<VertexRole> ofElements,
                  Agreement agreement);

} // namespace hlsl_layout
