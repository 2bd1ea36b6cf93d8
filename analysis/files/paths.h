#pragma once

#include <string>
#include <string_view>

namespace hlsl_layout {

/// `path` against `folder`, with dots removed. Backslashes separate on every system.
std::string joinPath(std::string_view folder, std::string_view path);
std::string folderOf(std::string_view path);
std::string currentFolder();
/// The one spelling by which a file is known: absolute, with links resolved where they exist.
std::string canonicalPath(std::string_view path);
/// With forward slashes, and `..` where needed.
std::string relativePath(std::string_view path, std::string_view folder);
bool isInside(std::string_view path, std::string_view folder);
/// In lower case, with the dot.
std::string extensionOf(std::string_view path);

/// By extension: a file that a compiler is run on.
bool isShaderPath(std::string_view path);
/// By extension: a file that shaders include.
bool isShaderHeaderPath(std::string_view path);

} // namespace hlsl_layout
