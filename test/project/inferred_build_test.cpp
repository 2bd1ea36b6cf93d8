#include "analysis/project/workspace.h"
#include "test/support/units.h"

#include <nlohmann/json.hpp>

namespace hlsl_layout::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string visualStudioProject(const std::string& items) {
  return "\n//// game.vcxproj\n<Project><ItemGroup>" + items + "</ItemGroup></Project>";
}

TEST(InferredBuild, TakesEachIncludeFromTheNearestFolderThatHasIt) {
  const Sandbox sandbox(R"(
    //// one/include/size.h
    #define N 1
    //// one/shaders/a.hlsl
    #include <Size.h>
    cbuffer A { float4 a[N]; };
    //// two/include/size.h
    #include "/Plugin/Water/Private/depth.ush"
    //// two/shaders/b.hlsl
    #include "size.h"
    cbuffer B { float4 a[N]; };
    //// water/Private/depth.ush
    #define N 2)");
  EXPECT_THAT(sizesOf(sandbox), ElementsAre("A=16", "B=32"));
  EXPECT_THAT(sizesOf(sandbox, "two/shaders/b.hlsl"), ElementsAre("B=32"));
}

TEST(InferredBuild, DoesNotChooseBetweenHeadersThatAreAsNear) {
  const Sandbox sandbox(R"(#include "size.h"
    cbuffer A { float4 a[N]; };
    //// pc/size.h
    #define N 1
    //// console/size.h
    #define N 2)");
  EXPECT_THAT(sandbox.run("check a.hlsl").out, HasSubstr("the include 'size.h' was not found"));
  sandbox.write("console/size.h", sandbox.read("pc/size.h"));
  EXPECT_THAT(sizesOf(sandbox), ElementsAre("A=16"));
}

TEST(InferredBuild, FollowsAPrefixThatTheEngineMapsToTheOnlyFileOfThatName) {
  const Sandbox sandbox(R"(//// shaders/a.hlsl
    #include "./Core/size.hlsli"
    cbuffer A { float4 a[N]; };
    //// shaders/size.hlsli
    #define N 2)");
  EXPECT_THAT(sizesOf(sandbox), ElementsAre("A=32"));
  sandbox.write("tools/size.hlsli", "#define N 3");
  EXPECT_THAT(sandbox.run("check shaders/a.hlsl").out,
              HasSubstr("'./Core/size.hlsli' was not found"));
  sandbox.write("tools/size.hlsli", sandbox.read("shaders/size.hlsli"));
  EXPECT_THAT(sandbox.run("init").out, HasSubstr(R"("./Core": "shaders")"));
  EXPECT_THAT(sizesOf(sandbox), ElementsAre("A=32"));
}

TEST(InferredBuild, TakesPlainHlslUnderUnitysSuffixAndPassesOverOtherLanguages) {
  const Sandbox sandbox(R"(//// a.shader
    cbuffer A { float4 a; };
    //// godot.shader
    shader_type spatial; uniform vec4 tint;
    //// quake.shader
    textures/base/wall { map wall.tga })");
  EXPECT_THAT(sizesOf(sandbox), ElementsAre("A=16"));
  EXPECT_THAT(unitsOf(sandbox), ElementsAre("a.shader"));
}

TEST(InferredBuild, LosesToAProjectFileThatSaysHowToCompile) {
  const Sandbox sandbox("#include \"x.h\"\n//// include/x.h\ncbuffer A { float a; };");
  sandbox.write("hlsl-layout.json", R"({"rules": {"cbuffer-padding": "off"}})");
  EXPECT_EQ(sandbox.run("check a.hlsl").status, 0);
  sandbox.write("hlsl-layout.json", R"({"args": "-D X"})");
  EXPECT_EQ(sandbox.run("check a.hlsl").status, 1);
}

TEST(InferredBuild, ReadsBuildFilesAndKeepsTheShadersThatTheyLeaveOut) {
  const Sandbox sandbox(R"([numthreads(1, 1, 1)] void main() {}
    //// b.hlsl
    //// c.hlsl
    //// shaders.cfg
    b.hlsl -T ps -m 6_0 -D N={1,2}
    gone.hlsl -T ps)" + visualStudioProject(R"(<FxCompile Include="a.hlsl" ShaderType="Compute"
      PreprocessorDefinitions="PC"/>)"));
  EXPECT_THAT(unitsOf(sandbox), ElementsAre("a.hlsl -T cs_6_0 -E main -D PC", HasSubstr("-D N=1"),
                                            HasSubstr("-D N=2"), "c.hlsl"));
  EXPECT_THAT(unitsOf(sandbox, "a.hlsl -- -T lib_6_6"), ElementsAre("a.hlsl -T lib_6_6"));
}

TEST(InferredBuild, DropsAStageThatTheShaderDoesNotBearOut) {
  const Sandbox sandbox(R"(groupshared float x; [numthreads(1, 1, 1)] void main() { x = 1; }
    //// b.hlsl
    [numthreads(1, 1, 1)] void main() {} [numthreads(1, 1, 1)] void other() {})" +
                        visualStudioProject(R"(<FxCompile Include="a.hlsl" ShaderType="Pixel"/>
      <FxCompile Include="b.hlsl" ShaderType="Compute" PreprocessorDefinitions="PC"/>)"));
  EXPECT_THAT(unitsOf(sandbox), ElementsAre("a.hlsl", "b.hlsl -D PC"));
}

TEST(InferredBuild, NamesABrokenBuildFileButFailsNothing) {
  const Outcome outcome =
      Sandbox("float x;" +
              visualStudioProject(R"(<FxCompile Include="a.hlsl" ShaderType="Tile"/>)"))
          .run("check .");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("game.vcxproj:1: 'Tile' is no ShaderType"));
}

TEST(InferredBuild, TakesHlslUnderStageSuffixesAndPassesOverGlsl) {
  const Sandbox sandbox(R"(
    //// glsl/a.frag
    // cbuffer float4
    #version 450
    //// glsl/b.vert
    layout(location = 0) in vec3 position;
    //// hlsl/a.frag
    [[vk::binding(0)]] cbuffer C { float a; };
    float4 main() : SV_Target { return a; }
    //// hlsl/b.vs
    float4 main() : SV_Position { return 0; }
    //// models/ship.mesh
    vertices 12)");
  EXPECT_THAT(unitsOf(sandbox), ElementsAre("hlsl/a.frag -T ps_6_8 -spirv", "hlsl/b.vs -T vs_6_8"));
  EXPECT_THAT(unitsOf(sandbox, "glsl/a.frag hlsl/b.vs"), ElementsAre("hlsl/b.vs -T vs_6_8"));
  SourceStore store;
  Workspace workspace(store, {}, {});
  EXPECT_TRUE(workspace.jobsFor(workspace.shadersUnder(sandbox.folder()).shaders[0])[0].isOptional);

  EXPECT_EQ(sandbox.run("init").status, 0);
  EXPECT_THAT(unitsOf(sandbox), ElementsAre("hlsl/a.frag -T ps_6_8 -spirv", "hlsl/b.vs -T vs_6_8"));
}

TEST(InferredBuild, CompilesForVulkanOnlyWhereTheProgramHasNoOtherApi) {
  const Sandbox sandbox(R"(float x;
    //// main.cpp
    #include <vulkan/vulkan.h>
    //// external/ui/backend.cpp
    #include <d3d12.h>
    //// compile.sh
    # dxc -Zpr
    dxc -spirv -fvk-use-dx-layout "$1")");
  EXPECT_THAT(unitsOf(sandbox), ElementsAre("a.hlsl -spirv -fvk-use-dx-layout"));
  sandbox.write("device.cpp", "ID3D12Device* device;");
  EXPECT_THAT(unitsOf(sandbox), ElementsAre("a.hlsl"));
  for (int pass = 0; pass < 20; ++pass)
    sandbox.write("pass" + std::to_string(pass) + ".cpp", "VkCommandBuffer commands;");
  EXPECT_THAT(unitsOf(sandbox), ElementsAre("a.hlsl -spirv -fvk-use-dx-layout"));
}

TEST(InferredBuild, APartThatAShaderIncludesNeedNotStandAlone) {
  const Sandbox sandbox(R"(struct Knobs { float gain; };
    #include "Part.hlsl"
    //// part.hlsl
    ConstantBuffer<Knobs> knobs;)");
  const Outcome outcome = sandbox.run("check");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, testing::HasSubstr("part.hlsl"));
  EXPECT_EQ(sandbox.run("check part.hlsl").status, 1);
}

TEST(InferredBuild, EnablesSixteenBitTypesWhereTheShaderMust) {
  const Sandbox sandbox(R"(#include "packed.hlsli"
    StructuredBuffer<Packed> items;
    //// b.hlsl
    #ifdef FAST
    float16_t x;
    #endif
    //// packed.hlsli
    #ifndef PACKED
    #define PACKED
    struct Packed { float16_t a; half b; };
    #endif)");
  EXPECT_THAT(unitsOf(sandbox), ElementsAre("a.hlsl -enable-16bit-types", "b.hlsl"));
}

TEST(InferredBuild, DefinesTheMacroThatSelectsTheShaderSideOfAHeader) {
  const Sandbox sandbox(R"(#include "shared.h"
    ConstantBuffer<Light> light;
    //// shared.h
    #ifndef SHARED_H
    #define SHARED_H
    #ifndef ON_GPU
    #include <cstdint>
    #include "vector.h"
    #endif
    #ifdef __cplusplus
    #ifndef NO_STL
    #include <vector>
    #endif
    #endif
    #ifndef FAST
    #define COUNT 2
    #endif
    struct Light { float4 color[COUNT]; };
    #endif
    //// math/vector.h
    class float4 { public: float x; };)");
  EXPECT_THAT(unitsOf(sandbox), ElementsAre("a.hlsl -D ON_GPU"));
  EXPECT_THAT(sizesOf(sandbox), ElementsAre("light=32"));
  EXPECT_THAT(sandbox.run("init").out, Not(HasSubstr("math")));
  EXPECT_THAT(sizesOf(sandbox), ElementsAre("light=32"));
}

TEST(InferredBuild, WidensAFolderWithoutProgramSourcesToItsCheckout) {
  const Sandbox sandbox(R"(
    //// game/.git/HEAD
    //// game/src/main.cpp
    //// game/shaders/a.hlsl
    //// game/tool/main.cpp
    //// game/tool/b.hlsl
    //// loose/c.hlsl)");
  const auto rootOf = [&](const std::string& shader, std::vector<std::string> folders) {
    SourceStore store;
    return Workspace(store, {}, {}, std::move(folders)).jobsFor(sandbox.path(shader))[0].root;
  };
  EXPECT_EQ(rootOf("game/shaders/a.hlsl", {sandbox.path("game/shaders")}), sandbox.path("game"));
  EXPECT_EQ(rootOf("game/shaders/a.hlsl", {sandbox.folder()}), sandbox.path("game"));
  EXPECT_EQ(rootOf("game/tool/b.hlsl", {sandbox.path("game/tool")}), sandbox.path("game/tool"));
  EXPECT_EQ(rootOf("game/tool/b.hlsl", {}), sandbox.path("game"));
  EXPECT_EQ(rootOf("loose/c.hlsl", {sandbox.folder()}), sandbox.folder());
  EXPECT_EQ(rootOf("loose/c.hlsl", {"/"}), sandbox.path("loose"));
}

} // namespace
} // namespace hlsl_layout::test
