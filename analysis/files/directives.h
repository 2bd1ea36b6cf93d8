#pragma once

#include "analysis/model/source.h"

#include <string>
#include <string_view>
#include <vector>

namespace hlsl_layout {

inline constexpr std::string_view directivePrefix = "hlsl-layout:";

/// A comment such as `// hlsl-layout: ignore cbuffer-padding`.
struct Directive {
  std::string verb;
  /// Split as on a Windows command line, so quotes protect spaces.
  std::vector<std::string> arguments;
  SourceRange where;
};

/// The directives at the end of a line, and in the run of comment lines right above it.
std::vector<Directive> directivesFor(const SourceFile& file, std::uint32_t line);

/// All that the file has.
std::vector<Directive> directivesIn(const SourceFile& file);

/// Splits as Windows does, which keeps backslashes in paths.
std::vector<std::string> splitCommandLine(std::string_view text);

} // namespace hlsl_layout
