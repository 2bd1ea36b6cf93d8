#pragma once

#include "analysis/files/file_tree.h"

#include <string>
#include <vector>

namespace hlsl_layout {

/// What a tree's own program and scripts show of the API that its shaders are compiled for.
struct ApiEvidence {
  /// A file that uses Vulkan or compiles for it; empty if none does.
  std::string vulkanUser;
  bool usesDirect3D = false;
  /// `-spirv`, and the options that those files pass with it and that move bytes.
  std::vector<std::string> vulkanArguments{"-spirv"};
};

/// By its path from the tree's root, the file is of a library that the tree has copied in.
bool isVendored(llvm::StringRef relative);

/// Libraries that the tree has copied in do not count, since they have back ends for every API.
ApiEvidence findApiEvidence(const FileTree& tree);

} // namespace hlsl_layout
