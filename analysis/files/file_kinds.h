#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

// What a file's name says of it, in any letter case.
namespace hlsl_layout {

enum class FileKind : std::uint8_t {
  Other,
  /// A compiler is run on it.
  Shader,
  /// Its suffix names a stage, as `.frag` does. GLSL has the same ones.
  StageShader,
  /// `.shader` and `.raytrace`, which other engines use too.
  UnityShader,
  ShaderHeader,
  CppHeader,
  CppSource,
  ObjectiveCpp,
  CSharp,
  /// A program in a language whose structs we cannot lay out.
  UnreadProgram,
  /// A scene, prefab, material or other asset.
  UnityAsset,
  UnrealProject,
  /// Ours, and `shadertoolsconfig.json`.
  Settings,
  ShaderMake,
  CompileCommands,
  MsBuildProject,
  /// Items that several projects import.
  MsBuildItems,
  MsBuildImport,
  Solution,
  CMake,
  /// Of a build system that we do not read, such as Premake.
  BuildScript,
  /// It may run a compiler.
  Script,
  Licence,
};

class FileKinds {
public:
  constexpr FileKinds(std::initializer_list<FileKind> kinds) {
    for (const FileKind kind : kinds)
      bits_ |= bitOf(kind);
  }
  constexpr bool contains(FileKind kind) const { return (bits_ & bitOf(kind)) != 0; }
  constexpr FileKinds operator|(FileKinds others) const {
    others.bits_ |= bits_;
    return others;
  }

private:
  static constexpr std::uint32_t bitOf(FileKind kind) { return 1U << static_cast<unsigned>(kind); }
  std::uint32_t bits_ = 0;
};

namespace kinds {

/// Shaders, and files that are if their text says so.
inline constexpr FileKinds possibleShaders{FileKind::Shader, FileKind::StageShader,
                                           FileKind::UnityShader};
inline constexpr FileKinds cpp{FileKind::CppHeader, FileKind::CppSource};
/// What the host program is made of.
inline constexpr FileKinds hostProgram = cpp | FileKinds{FileKind::CSharp, FileKind::UnityAsset};
/// What may tell how C++ is compiled.
inline constexpr FileKinds hostBuilds{FileKind::CompileCommands, FileKind::MsBuildProject,
                                      FileKind::MsBuildItems,    FileKind::MsBuildImport,
                                      FileKind::Solution,        FileKind::CMake,
                                      FileKind::BuildScript,     FileKind::UnrealProject};
/// What may tell how shaders are compiled.
inline constexpr FileKinds shaderBuilds{FileKind::Settings,        FileKind::ShaderMake,
                                        FileKind::CompileCommands, FileKind::MsBuildProject,
                                        FileKind::MsBuildItems,    FileKind::MsBuildImport};

} // namespace kinds

FileKind fileKindOf(std::string_view path);

inline bool isOfKind(std::string_view path, FileKinds wanted) {
  return wanted.contains(fileKindOf(path));
}

inline bool isShaderPath(std::string_view path) {
  return fileKindOf(path) == FileKind::Shader;
}

/// A file that shaders include, which a `.h` may be.
bool isShaderHeaderPath(std::string_view path);
/// A C++ source whose types other files import.
bool isCppModulePath(std::string_view path);

/// The profile that a suffix such as `.frag` or `.vs` stands for; otherwise empty.
std::string_view profileBySuffix(std::string_view path);
/// "Rust" for `.rs`. Empty for C#, and for all that may be C++, which comes under any suffix.
std::string_view unreadLanguageOf(std::string_view path);

/// Patterns for an editor to watch all files that we may read.
std::vector<std::string> watchedFileGlobs();

} // namespace hlsl_layout
