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

enum class MemberOrder : std::uint8_t { Same, Any };

/// But for padding, the struct has a member for each of the elements, and their names agree.
bool isNamedAlike(const HostStruct& host, llvm::ArrayRef<const FedElement*> elements,
                  MemberOrder order);

} // namespace hlsl_layout
