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

/// The struct has a member for each of the elements, and their names agree in order.
bool isNamedAlike(const HostStruct& host, llvm::ArrayRef<const FedElement*> elements);

} // namespace hlsl_layout
