#pragma once

#include "analysis/model/source.h"

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace hlsl_layout {

/// HLSL in a string literal of C++ or C#, or in several that are joined.
struct ShaderLiteral {
  /// That of its variable, or else "string 2". No other of the file has it.
  std::string name;
  /// From after the first opening quote to before the last closing one.
  SourceRange range;
  /// The HLSL, as long as `range`: blanks fill what escapes and joints leave over.
  std::string text;
  /// The program gets every byte as it is written.
  bool isRaw = false;
};

/// A quick test, which may say yes wrongly.
bool mayHoldHlsl(llvm::StringRef text);
/// It declares a buffer or groupshared memory, or has a system value or `[numthreads]`.
bool showsHlsl(const SourceFile& text);

/// In the order of the text; none for a file of another language. A piece whose braces do not
/// close is a part of a shader that the program puts together, and is left out.
std::vector<ShaderLiteral> findShaderLiterals(const SourceFile& file);

} // namespace hlsl_layout
