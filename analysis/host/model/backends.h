#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace hlsl_layout {

/// A path or a name, parted from the words in it that name a graphics API.
struct BackendName {
  /// In lower case. Equal for "fx/Fog_Dx11.h" and "fx/Fog_Vk.h".
  std::string rest;
  /// The last of them, as "d3d11", "vulkan", "gl" or "metal"; or empty.
  std::string backend;
};

BackendName splitBackend(llvm::StringRef name);

} // namespace hlsl_layout
