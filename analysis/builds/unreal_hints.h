#pragma once

#include "analysis/files/file_tree.h"

#include <string>
#include <vector>

namespace hlsl_layout {

/// The flags that Unreal's build gives to the C++ below these `.uplugin` and `.uproject` files, the
/// nearest first: its core header, and its version where that can be told.
std::vector<std::string> unrealFlags(const FileTree::Files& descriptors, const FileTree& tree,
                                     SourceStore& store);

} // namespace hlsl_layout
