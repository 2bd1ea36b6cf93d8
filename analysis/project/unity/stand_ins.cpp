#include "analysis/project/unity/stand_ins.h"

#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout {
namespace {

/// `alias`, `alias2`, `alias3x4` and so on.
void defineScalarAlias(std::string& text, llvm::StringRef alias, llvm::StringRef scalar) {
  for (const llvm::StringRef shape : llvm::split(" 2 3 4 2x2 2x3 2x4 3x2 3x3 3x4 4x2 4x3 4x4", ' '))
    text += defaultMacro((alias + shape).str(), (scalar + shape).str());
}

/// For members that the engine fills or that only stages pass on, and which lie in no buffer.
void defineAsNothing(std::string& text, llvm::StringRef heads) {
  for (const llvm::StringRef head : llvm::split(heads, ' '))
    text += defaultMacro(head, "");
}

std::string sharedMacros() {
  std::string text;
  text += defaultMacro("CBUFFER_START(name)", "cbuffer name {");
  text += defaultMacro("CBUFFER_END", "};");
  return text;
}

std::string instancingBuffer(llvm::StringRef start, llvm::StringRef end, llvm::StringRef member,
                             llvm::StringRef access) {
  return defaultMacro("UNITY_INSTANCING_BUFFER_START(name)", start) +
         defaultMacro("UNITY_INSTANCING_BUFFER_END(name)", end) +
         defaultMacro("UNITY_DEFINE_INSTANCED_PROP(type, name)", member) +
         defaultMacro("UNITY_ACCESS_INSTANCED_PROP(buffer, name)", access);
}

/// With instancing the buffer holds an array, which Unity compiles with two elements and lengthens
/// when it draws. Procedural instances have no buffer.
std::string instancingMacros() {
  std::string text;
  defineAsNothing(text, "UNITY_VERTEX_INPUT_INSTANCE_ID UNITY_VERTEX_OUTPUT_STEREO");
  return text + "#if defined(INSTANCING_ON)\n#define UNITY_INSTANCING_ENABLED\n" +
         "#ifdef UNITY_FORCE_MAX_INSTANCE_COUNT\n" +
         defaultMacro("UNITY_INSTANCED_ARRAY_SIZE", "UNITY_FORCE_MAX_INSTANCE_COUNT") + "#endif\n" +
         defaultMacro("UNITY_INSTANCED_ARRAY_SIZE", "2") +
         instancingBuffer("cbuffer UnityInstancing_##name { struct {",
                          "} name##Array[UNITY_INSTANCED_ARRAY_SIZE]; };", "type name;",
                          "buffer##Array[unity_InstanceID].name") +
         "#elif defined(PROCEDURAL_INSTANCING_ON)\n#define UNITY_PROCEDURAL_INSTANCING_ENABLED\n" +
         instancingBuffer("", "", "static type name;", "name") + "#else\n" +
         instancingBuffer("cbuffer name {", "};", "type name;", "name") + "#endif\n";
}

std::string supportMacros() {
  std::string text = sharedMacros();
  defineScalarAlias(text, "fixed", "half");
  for (const llvm::StringRef kind : {"2D", "3D", "CUBE"})
    for (const llvm::StringRef precision : {"_float", "_half"})
      text += defaultMacro(("sampler" + kind + precision).str(), ("sampler" + kind).str());
  for (const llvm::StringRef kind :
       llvm::split("TEX2D TEX2D_HALF TEX2D_FLOAT TEX2D_NOSAMPLER TEX2DARRAY TEX2DARRAY_NOSAMPLER "
                   "TEX3D TEX3D_FLOAT TEX3D_NOSAMPLER TEXCUBE TEXCUBE_NOSAMPLER TEXCUBEARRAY "
                   "SHADOWMAP DEPTH_TEXTURE DEPTH_TEXTURE_MS",
                   ' '))
    text += defaultMacro(format("UNITY_DECLARE_{0}(name)", kind), "Texture2D name");
  text += defaultMacro("UNITY_DECLARE_SCREENSPACE_TEXTURE(name)", "Texture2D name;");
  return text;
}

std::string editorMacros() {
  std::string text = supportMacros() + instancingMacros();
  defineAsNothing(text, "UNITY_FOG_COORDS(n) SHADOW_COORDS(n) UNITY_SHADOW_COORDS(n) "
                        "LIGHTING_COORDS(a,b) UNITY_LIGHTING_COORDS(a,b) INTERNAL_DATA");
  return text;
}

std::string pipelineMacros() {
  std::string text = sharedMacros() + instancingMacros();
  defineScalarAlias(text, "real", "float");
  for (const llvm::StringRef kind : llvm::split("2D 2D_ARRAY 2D_X CUBE CUBE_ARRAY 3D", ' ')) {
    for (const llvm::StringRef suffix : {"", "_FLOAT", "_HALF", "_SHADOW", "_UINT", "_UINT2"})
      text += defaultMacro(format("TEXTURE{0}{1}(name)", kind, suffix), "Texture2D name");
    text += defaultMacro(format("RW_TEXTURE{0}(type, name)", kind), "RWTexture2D<type> name");
  }
  text += defaultMacro("SAMPLER(name)", "SamplerState name");
  text += defaultMacro("SAMPLER_CMP(name)", "SamplerComparisonState name");
  return text;
}

} // namespace

std::string defaultMacro(std::string_view head, std::string_view body) {
  return format("#ifndef {0}\n#define {1} {2}\n#endif\n", head.substr(0, head.find('(')), head,
                body);
}

bool isEditorInclude(std::string_view name) {
  const std::string lower = llvm::StringRef(name).lower();
  llvm::StringRef stem = lower;
  return stem.consume_back(".cginc") && !stem.contains('/') &&
         (stem.starts_with("unity") || stem.starts_with("terrain") ||
          stem.starts_with("speedtree") ||
          llvm::is_contained({"hlslsupport", "autolight", "lighting", "tessellation"}, stem));
}

bool isImplicitInclude(std::string_view name) {
  return name == "HLSLSupport.cginc" || name == "UnityShaderVariables.cginc";
}

std::string_view packageOfInclude(std::string_view name) {
  llvm::StringRef rest = name;
  return rest.consume_front_insensitive("Packages/") ? rest.split('/').first : "";
}

std::string adviceOnAbsent(std::string_view include) {
  if (const std::string_view package = packageOfInclude(include); !package.empty())
    return format("Open the project in Unity once, or map \"Packages/{0}\" under 'virtualFolders' "
                  "in hlsl-layout.json.",
                  package);
  return isEditorInclude(include) ? "Give the editor's Data/CGIncludes folder with -I." : "";
}

std::optional<SourceProvider::StandIn> unityStandInFor(std::string_view name) {
  static const std::string support = supportMacros();
  static const std::string editor = editorMacros();
  static const std::string pipeline = pipelineMacros();
  const llvm::StringRef path = name;
  if (isEditorInclude(name))
    return {{isImplicitInclude(name) ? support : editor, true}};
  const llvm::StringRef package = packageOfInclude(name);
  if (package.empty())
    return std::nullopt;
  // The pipelines' libraries hold no groupshared memory, but for what emulates waves with it.
  return {{pipeline, package.starts_with("com.unity.render-pipelines.") &&
                         path.contains("/ShaderLibrary/") && !path.contains("Threading")}};
}

} // namespace hlsl_layout
