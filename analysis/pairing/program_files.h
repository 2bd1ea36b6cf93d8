#pragma once

#include "analysis/host/index/host_index.h"

namespace hlsl_layout {

/// Whether the host program reads the file: it is a source, or one reaches it by includes. A file
/// that `isShaders` holds for proves nothing, whatever it includes.
bool isReadByProgram(const HostFile& file, const HostIndex& index,
                     llvm::function_ref<bool(const HostFile&)> isShaders);

/// It has the suffix of a C++ header, but only shaders read it.
bool isShaderCode(const HostFile& file, const HostIndex& index);

} // namespace hlsl_layout
