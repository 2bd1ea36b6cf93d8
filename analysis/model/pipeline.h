#pragma once

#include "analysis/model/unit.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hlsl_layout {

/// A root signature in HLSL, as a function's attribute or as a subobject.
struct RootSignature {
  /// Of the function or the subobject.
  std::string name;
  SourceRange nameSite;
  /// With its string literals joined.
  std::string text;
  SourceRange where;
  bool isSubobject = false;
  bool isLocal = false;
};

/// A `RaytracingShaderConfig` subobject. A size that is not proved constant is unset.
struct ShaderConfig {
  std::string name;
  SourceRange where;
  std::optional<std::uint64_t> payloadBytes;
  std::optional<std::uint64_t> attributeBytes;
};

struct MeshShader {
  std::string name;
  SourceRange where;
  /// The arrays of vertices and of primitives.
  std::vector<Type> outputs;
  std::optional<Type> payload;
  std::optional<Unknown> unknown;
};

/// A member of `$Globals` with an initialiser, and with nothing that says that the host sets it.
struct InitializedGlobal {
  std::string name;
  Site site;
  bool isConst = false;
  bool isArray = false;
  /// An empty range before its qualifiers; unset where a macro writes them.
  SourceRange start;
};

/// An address in a `ByteAddressBuffer` that cannot be meant as one.
struct BadByteAddress {
  std::string buffer;
  SourceRange where;
  /// The address, if it is a constant. Otherwise it is the thread id of `semantic`.
  std::optional<std::int64_t> constant;
  std::string semantic;
};

/// A scalar or a vector that a vertex brings. A matrix or an array is one for each of its vectors.
struct VertexInput {
  std::string name;
  SourceRange where;
  /// In capitals, without its `index`.
  std::string semantic;
  std::uint32_t index = 0;
  /// For Vulkan; unset where it is not known.
  std::optional<std::uint32_t> location;
  Scalar scalar = Scalar::Float;
  /// 0 where its type is not known.
  std::uint32_t components = 0;
  /// It is no member of a struct.
  bool isParameter = false;
};

/// A function whose semantics or attributes show that it can be an entry point.
struct StageFunction {
  std::string name;
  SourceRange where;
  /// Unset where they do not tell.
  std::optional<Stage> stage;
  /// Were it a vertex shader; without the system's values.
  std::vector<VertexInput> inputs;
  /// An `#if` stands among them, so the host's macros may give it others.
  bool inputsMayVary = false;
};

/// What a shader says of the pipeline around it, and of how it uses what it is given.
struct Pipeline {
  std::vector<RootSignature> rootSignatures;
  std::vector<ShaderConfig> shaderConfigs;
  std::vector<MeshShader> meshShaders;
  std::vector<InitializedGlobal> initializedGlobals;
  /// It has a `technique`, so a framework may set its globals to their initialisers.
  bool isEffect = false;
  std::vector<BadByteAddress> badByteAddresses;
  std::vector<StageFunction> stageFunctions;
  /// From `[[vk::binding]]`, by the name of the buffer; unset where it is no constant.
  std::vector<std::pair<SourceRange, std::optional<Register>>> vulkanBindings;
};

} // namespace hlsl_layout
