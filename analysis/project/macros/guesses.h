#pragma once

#include "analysis/project/keywords/digest_walker.h"

#include <map>
#include <string>
#include <vector>

namespace hlsl_layout {

/// A macro that nothing defines, though the shader's build may.
struct OpenMacro {
  std::string name;
  /// The likeliest first.
  std::vector<std::string> values;
  /// Each of the values is wanted, whether or not it brings out a buffer.
  bool isWanted = false;
};

using Defines = std::map<std::string, std::string>;

/// Few sets of macros that between them bring out every buffer, each with no macro that it can do
/// without. The first only gets past `#error`, and is as a rule empty.
std::vector<Defines> guessMacros(const SourceFile& shader, const CompileOptions& options,
                                 const std::vector<OpenMacro>& open, Digests& digests);

} // namespace hlsl_layout
