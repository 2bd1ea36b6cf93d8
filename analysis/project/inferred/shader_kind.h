#pragma once

#include "analysis/files/file_kinds.h"
#include "analysis/files/source_store.h"
#include "analysis/text/directive_tree.h"

#include <string>
#include <string_view>
#include <vector>

// What a file's suffix and text say about how it is compiled.
namespace hlsl_layout {

/// One of the suffixes that come from GLSL's tools, such as `.frag`.
bool hasKhronosSuffix(std::string_view path);

/// By extension and, where other languages share that, by what the text uses. C++ and C# count if
/// they hold a shader in a string literal.
bool isHlslShader(const SourceFile& file);
/// False too if the file cannot be read.
bool isHlslShader(const std::string& path, SourceStore& store);
/// It has a suffix that HLSL shares with other languages, and is plainly written in one of those.
bool isOtherLanguage(const std::string& path, SourceStore& store);

/// Whether compiling only this entry point leaves none out that `[numthreads]` marks. False too if
/// the file itself has no such function.
bool isSoleEntryPoint(const SourceFile& file, std::string_view name, std::string_view profile);

/// What a shader or header includes, in any branch that HLSL may take. None if it cannot be read.
std::vector<cpp::Include> includesOfShader(const std::string& path, SourceStore& store);

} // namespace hlsl_layout
