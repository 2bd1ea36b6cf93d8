#pragma once

#include "analysis/model/source.h"

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace hlsl_layout {

/// Literals of the host program that have the form of a macro for a shader. Whether they are one
/// shows only in the shader.
struct MacroSetting {
  std::string name;
  /// Empty where it is no literal.
  std::string value;
  /// Only the name is written, as in a list of flags. Its value is 1.
  bool isLone = false;
  /// Where it stands in its file.
  std::uint32_t offset = 0;
};

struct CompileCall {
  /// The shader's path as it is written, with forward slashes.
  std::string shader;
  /// In the order in which they are set.
  std::vector<MacroSetting> macros;
};

/// What one file of C++ or C# says of how shaders are compiled.
struct CompileCalls {
  std::vector<CompileCall> calls;
  /// The macros that go with no shader that the file names.
  std::vector<MacroSetting> others;
};

/// A macro goes with a shader's name if one statement has both, itself or through the variables
/// that it names. What a branch adds to a variable counts only within that branch.
CompileCalls readCompileCalls(const SourceFile& file);

/// By its suffix, the text of a string is the path of a shader.
bool namesShader(llvm::StringRef text);

} // namespace hlsl_layout
