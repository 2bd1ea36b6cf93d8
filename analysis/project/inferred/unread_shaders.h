#pragma once

#include "analysis/files/file_listing.h"
#include "analysis/files/source_store.h"

#include <string>
#include <vector>

namespace hlsl_layout {

/// The files that look like shaders and are not taken for one: those of another language, and those
/// with HLSL under a suffix of an engine's own.
std::vector<std::string> findUnreadShaders(const std::vector<ListedFile>& files,
                                           SourceStore& store);

} // namespace hlsl_layout
