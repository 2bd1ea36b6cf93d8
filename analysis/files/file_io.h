#pragma once

#include "analysis/model/source.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <memory>
#include <string>
#include <string_view>

namespace hlsl_layout {

inline constexpr std::string_view utf8Bom = "\xEF\xBB\xBF";

/// Throws `InputError` if the file is missing, too large or no text.
std::shared_ptr<const SourceFile> readSourceFile(const std::string& path);

/// The first bytes of a file, as they are. None if it is no regular file, or cannot be read.
std::string readBytes(const std::string& path, std::size_t most);

/// Replaces the file or, throwing `InputError`, leaves it as it was. It keeps its owner, its mode
/// and its links. An interrupt takes effect once the write is over.
void writeSourceFile(const std::string& name, std::string_view text, Encoding encoding);

/// Writes what `change` makes of the file's present text, which is empty if there is no file. Other
/// processes that update it wait their turn. False if there was nothing to change.
bool updateSourceFile(const std::string& name,
                      llvm::function_ref<std::string(const SourceFile&)> change);

} // namespace hlsl_layout
