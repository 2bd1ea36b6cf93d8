#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <string>

namespace hlsl_layout {

/// How an element of a vertex is stored.
struct VertexFormat {
  enum class Kind : std::uint8_t {
    Float,
    /// Integers that the shader gets as floats, such as `UNORM`.
    Scaled,
    Integer,
  };

  /// Without the API's prefix: "R32G32_FLOAT".
  std::string name;
  Kind kind = Kind::Float;
  std::uint64_t components = 0;
  std::uint64_t bytes = 0;
  /// 0 where they are packed into one word.
  std::uint64_t componentBytes = 0;
};

/// Of an enumerator of DXGI, Vulkan or vulkan.hpp. Unset for one that no vertex can have.
std::optional<VertexFormat> vertexFormatNamed(llvm::StringRef enumerator);

} // namespace hlsl_layout
