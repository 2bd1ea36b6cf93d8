#pragma once

#include "analysis/compare/mirror.h"
#include "analysis/measure/calls/vertex_format.h"
#include "analysis/model/pipeline.h"

namespace hlsl_layout {

struct FedElement {
  /// "TEXCOORD1", "location 2".
  std::string label;
  /// Direct3D's, or empty.
  std::string semantic;
  VertexFormat format;
  std::uint64_t stream = 0;
  std::uint64_t offset = 0;
  SourceRange where;
  /// Null if the shader does not take it.
  const VertexInput* input = nullptr;
  /// Unset if it follows the element before it.
  SourceRange offsetWhere;

  std::uint64_t end() const { return offset + format.bytes; }
};

/// A member of a vertex that is one number, or several of one kind.
struct VertexMember {
  HostMember member;
  /// `Opaque` if it is no number.
  HostKind kind = HostKind::Opaque;
  std::uint64_t scalarBytes = 0;
  bool isPadding = false;

  std::uint64_t end() const { return member.offset + member.size; }
};

/// A buffer that the elements of one stream are read from.
struct FedStream {
  std::uint64_t index = 0;
  std::optional<std::uint64_t> stride;
  SourceRange strideWhere;
  /// The rest is of the vertex struct, and empty if that is not known.
  std::string structName;
  SourceRange structWhere;
  std::uint64_t structSize = 0;
  std::vector<VertexMember> members;

  /// Null for padding.
  const VertexMember* memberAt(std::uint64_t byte) const;
};

struct VertexFault {
  /// The label of the element or the input, or "stride".
  std::string about;
  std::string message;
  /// Of the input or the entry point.
  SourceRange where;
  /// Of the element, the stride or the layout.
  SourceRange hostWhere;
  /// Of the member or the other element, and what stands there; may be unset.
  SourceRange otherWhere;
  std::string other;
  /// The shader is proved to get no wrong value from it.
  bool isHarmless = false;
  /// Of the number that is wrong, where it is written as one.
  std::optional<TextEdit> correction;
};

/// A vertex layout of the host program, between its structs and a shader's inputs.
struct VertexFeed {
  const StageFunction* shader = nullptr;
  SourceRange where;
  bool isVulkan = false;
  /// The program is seen to use the two together. Otherwise only their semantics agree.
  bool isTraced = false;
  std::vector<FedElement> elements;
  /// Several may have one index, where the layout is used with several kinds of vertex.
  std::vector<FedStream> streams;
  std::vector<VertexFault> faults;
  /// Why the layout was not set against a struct or a stride.
  std::optional<Unknown> unknown;

  Verdict verdict() const {
    return !faults.empty() ? Verdict::Differs : unknown ? Verdict::Unknown : Verdict::Matches;
  }
};

} // namespace hlsl_layout
