#include "analysis/files/file_kinds.h"

#include "analysis/files/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>

#include <array>

namespace hlsl_layout {
namespace {

struct KindRow {
  FileKind kind = FileKind::Other;
  /// Suffixes with their dots, or whole names, which win.
  std::string_view names;
  /// The profile of a stage, or the language of a program.
  std::string_view detail;
};

constexpr auto kindRows = std::to_array<KindRow>({
    {FileKind::Shader, ".hlsl .fx .usf .compute .vsh .psh"},
    {FileKind::StageShader, ".vert .vs", "vs_6_8"},
    {FileKind::StageShader, ".frag .ps", "ps_6_8"},
    {FileKind::StageShader, ".geom .gs .gsh", "gs_6_8"},
    {FileKind::StageShader, ".tesc .hs .hsh", "hs_6_8"},
    {FileKind::StageShader, ".tese .ds .dsh", "ds_6_8"},
    {FileKind::StageShader, ".comp .csh", "cs_6_8"},
    {FileKind::StageShader, ".mesh .msh", "ms_6_8"},
    {FileKind::StageShader, ".task .ash", "as_6_8"},
    {FileKind::StageShader, ".rgen .rchit .rahit .rmiss .rint .rcall", "lib_6_8"},
    {FileKind::UnityShader, ".shader .raytrace"},
    {FileKind::ShaderHeader, ".hlsli .fxh .ush .cginc"},
    {FileKind::CppHeader, ".h .hh .hpp .hxx .inl .inc .ipp"},
    {FileKind::CppSource, ".c .cc .cpp .cxx .ixx .cppm"},
    {FileKind::ObjectiveCpp, ".mm"},
    {FileKind::CSharp, ".cs"},
    {FileKind::UnreadProgram, ".rs", "Rust"},
    {FileKind::UnreadProgram, ".zig", "Zig"},
    {FileKind::UnreadProgram, ".odin", "Odin"},
    {FileKind::UnreadProgram, ".jai", "Jai"},
    {FileKind::UnreadProgram, ".go", "Go"},
    {FileKind::UnreadProgram, ".d", "D"},
    {FileKind::UnreadProgram, ".nim", "Nim"},
    {FileKind::UnreadProgram, ".swift", "Swift"},
    {FileKind::UnreadProgram, ".java", "Java"},
    {FileKind::UnreadProgram, ".kt", "Kotlin"},
    {FileKind::UnreadProgram, ".fs", "F#"},
    {FileKind::UnreadProgram, ".vb", "Visual Basic"},
    {FileKind::UnreadProgram, ".pas", "Pascal"},
    {FileKind::UnreadProgram, ".js", "JavaScript"},
    {FileKind::UnreadProgram, ".ts", "TypeScript"},
    {FileKind::UnityAsset, ".unity .prefab .mat .asset"},
    {FileKind::UnrealProject, ".uplugin .uproject"},
    {FileKind::Settings,
     "hlsl-layout.json hlsl-layout.lock hlsl-layout.baseline shadertoolsconfig.json"},
    {FileKind::ShaderMake, ".cfg"},
    {FileKind::CompileCommands, "compile_commands.json"},
    {FileKind::MsBuildProject, ".vcxproj"},
    {FileKind::MsBuildItems, ".vcxitems"},
    {FileKind::MsBuildImport, ".props .targets"},
    {FileKind::Solution, ".sln .slnx"},
    {FileKind::CMake, "CMakeLists.txt .cmake"},
    {FileKind::BuildScript, "premake5.lua xmake.lua meson.build Makefile"},
    {FileKind::Script, ".bat .cmd .sh .ps1"},
    {FileKind::Script, ".py", "Python"},
    {FileKind::Script, ".lua", "Lua"},
});

const KindRow& kindRowOf(std::string_view path) {
  static constexpr KindRow other;
  static constexpr KindRow licence{FileKind::Licence};
  static const llvm::StringMap<const KindRow*> rows = [] {
    llvm::StringMap<const KindRow*> made;
    for (const KindRow& row : kindRows)
      for (const llvm::StringRef name : llvm::split(row.names, ' '))
        made[name.lower()] = &row;
    return made;
  }();
  const llvm::StringRef written = llvm::sys::path::filename(path);
  const std::string name = written.lower();
  if (const KindRow* row = rows.lookup(name))
    return *row;
  if (const KindRow* row = rows.lookup(llvm::StringRef(name).substr(name.rfind('.'))))
    return *row;
  return name.starts_with("licen") || written.starts_with("COPYING") ? licence : other;
}

} // namespace

FileKind fileKindOf(std::string_view path) {
  return kindRowOf(path).kind;
}

bool isShaderHeaderPath(std::string_view path) {
  return fileKindOf(path) == FileKind::ShaderHeader || extensionOf(path) == ".h";
}

bool isCppModulePath(std::string_view path) {
  return llvm::is_contained({".ixx", ".cppm"}, extensionOf(path));
}

std::string_view profileBySuffix(std::string_view path) {
  const KindRow& row = kindRowOf(path);
  return row.kind == FileKind::StageShader ? row.detail : "";
}

std::string_view unreadLanguageOf(std::string_view path) {
  const KindRow& row = kindRowOf(path);
  return row.kind == FileKind::StageShader ? "" : row.detail;
}

std::vector<std::string> watchedFileGlobs() {
  constexpr FileKinds watched = kinds::possibleShaders | FileKinds{FileKind::ShaderHeader} |
                                kinds::hostProgram | kinds::hostBuilds | kinds::shaderBuilds;
  std::vector<std::string> globs;
  std::vector<llvm::StringRef> suffixes;
  for (const KindRow& row : kindRows) {
    if (!watched.contains(row.kind))
      continue;
    for (llvm::StringRef name : llvm::split(row.names, ' ')) {
      if (name.consume_front("."))
        suffixes.push_back(name);
      else
        globs.push_back("**/" + name.str());
    }
  }
  globs.push_back("**/*.{" + llvm::join(suffixes, ",") + '}');
  return globs;
}

} // namespace hlsl_layout
