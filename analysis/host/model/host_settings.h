#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace hlsl_layout {

enum class CppLayout : std::uint8_t { Host, Msvc };

/// How to parse C++. Paths are absolute.
struct CppSettings {
  /// Compiler flags; relative paths in them count from the project's folder.
  std::vector<std::string> args;
  /// Headers to include before the one that holds a struct.
  std::vector<std::string> includeFirst;
  /// A `compile_commands.json`, or empty.
  std::string compileCommands;
  CppLayout layout = CppLayout::Host;
  /// Otherwise a file's own surroundings may choose the layout.
  bool isLayoutStated = false;
  /// The values of a shader's macros, for those that neither the C++ nor all its builds define.
  std::map<std::string, std::string> assumedMacros;

  bool operator==(const CppSettings&) const = default;
};

/// What a project file says of how to read the host program.
struct HostSettings {
  /// Of the project file; empty without one.
  std::string folder;
  CppSettings cpp;
};

} // namespace hlsl_layout
