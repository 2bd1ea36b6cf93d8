#pragma once

#include "analysis/project/project.h"

#include <vector>

// Arguments that do nothing, and so are most likely misspelt.

namespace hlsl_layout {

/// One for each `-I` that names no folder.
std::vector<FileError> absentIncludeFolders(const Arguments& arguments, SourceStore& store);

/// Those that the project file itself holds, and the macros of its variants that no shader or
/// header mentions.
std::vector<FileError> idleArgumentsOf(const Project& project, SourceStore& store);

} // namespace hlsl_layout
