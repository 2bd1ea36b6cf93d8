#pragma once

#include "analysis/model/source.h"

#include <memory>
#include <string>
#include <string_view>

namespace hlsl_layout {

/// Throws `InputError` if the file is missing, too large or no text.
std::shared_ptr<const SourceFile> readSourceFile(const std::string& path);

/// Replaces the file in one step or, throwing `InputError`, leaves it as it was.
void writeSourceFile(const std::string& path, std::string_view text, Encoding encoding);

} // namespace hlsl_layout
