#include "analysis/model/text.h"
#include "test/support/units.h"

namespace hlsl_layout::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string outputOf(const std::string& command, const std::string& files) {
  return Sandbox(files).run(command).out;
}

/// So many that no struct is near the shader merely for lying in its project.
std::string largeProgramIn(const std::string& folder) {
  std::string files;
  for (int source = 0; source < 13; ++source)
    files += format("\n//// {0}/{1}.cpp\n", folder, source);
  return files;
}

TEST(Arrangements, AHeaderThatTheProgramIncludesIsSharedWhateverItsSuffixOrGuard) {
  for (const char* name : {"lamp.h", "lamp.hlsl", "lamp.hlsli", "lamp.fxh"}) {
    const Sandbox sandbox(format(R"(//// gpu/draw.hlsl
      #define ON_GPU
      #include "{0}"
      float4 main() : SV_Target {{ return range[1]; }
      //// gpu/{0}
      #ifdef ON_GPU
      #define BLOCK(name) cbuffer name
      #else
      #define BLOCK(name) struct name
      #endif
      BLOCK(Lamp) {{ float range[2]; };
      //// gpu/all.hlsli
      #include "{0}"
      //// src/main.cpp
      #include "../gpu/all.hlsli")",
                                 name));
    EXPECT_THAT(sandbox.run("pairs").out,
                AllOf(HasSubstr("Lamp: differs"), HasSubstr("a header that both include")))
        << name;
    sandbox.run("pairs --reject Lamp gpu/draw.hlsl");
    EXPECT_THAT(sandbox.run("pairs").out, HasSubstr("Lamp: no partner")) << name;
  }
}

TEST(Arrangements, TheListThatIsUploadedIsNotThePartnerOfItsElement) {
  EXPECT_THAT(outputOf("pairs", R"(//// lit.hlsl
      struct Lamp { float3 posW; float range; float4 color; };
      cbuffer Block : register(b4) { Lamp point_lamp[4]; int total; };
      float4 main() : SV_Target { return point_lamp[total].color; }
      //// light.cpp
      struct Lamp { float where[3]; float range; float color[4]; };
      struct LampList { Lamp all[4]; int count; float dummy[3]; };
      void create() { D3D11_BUFFER_DESC desc{}; desc.ByteWidth = sizeof(LampList); })"),
              AllOf(HasSubstr(": matches"), Not(HasSubstr("differs"))));
}

TEST(Arrangements, AMemberIsTheOneInItsPlaceThatHasItsNameAmongOtherWords) {
  const auto pairsWith = [](const char* first) {
    return outputOf("pairs", format(R"(//// mesh.hlsl
      cbuffer Transforms {{ float4x4 world, projection, view; };
      float4 main(float4 at : POSITION) : SV_Position {{ return mul(at, world * view * projection); }
      //// mesh.cpp
      struct Transforms {{ float {0}[16], projection[16], worldToViewM[16]; };
      void create() {{ load("mesh.hlsl"); desc.ByteWidth = sizeof(Transforms); })",
                                    first));
  };
  EXPECT_THAT(pairsWith("objectToWorldM"), HasSubstr("Transforms: matches"));
  EXPECT_THAT(pairsWith("view"), HasSubstr("Transforms: differs"));
}

TEST(Arrangements, OneLikeNameInAnotherPlaceBearsNoVerdict) {
  EXPECT_THAT(outputOf("pairs", R"(//// lit.hlsl
      struct Entry { float4x4 shadow; float4 glow; };
      cbuffer LampBuffer { Entry pointLamp[10]; };
      float4 main() : SV_Target { return pointLamp[0].glow; }
      //// lit.cpp
      struct LampCB { float shadowing[16]; float lamp[4]; };
      void update(int index) { LampCB one; load("lit.hlsl"); writeConstantBuffer(index * 80, &one); })"),
              Not(HasSubstr("LampBuffer: differs")));
}

TEST(Arrangements, AModuleMayExportAStructAndImportItsTypes) {
  for (const char* declaration :
       {"export struct Lamp { Rgb tint; float range; };",
        "export { struct Lamp { Rgb tint; float range; }; }",
        "export namespace gfx { struct Lamp { Rgb tint; float range; }; }"})
    EXPECT_THAT(outputOf("pairs", format(R"(//// lamp.hlsl
      cbuffer Lamp {{ float3 tint; float range; };
      float4 main() : SV_Target {{ return float4(tint, range); }
      //// colour.ixx
      export module colour;
      export struct Rgb {{ float r, g, b; };
      //// lamp.cppm
      module;
      #include <cstdint>
      export module gfx.lamp;
      export import colour;
      import <vector>;
      {0})",
                                         declaration)),
                HasSubstr("Lamp: matches"))
        << declaration;
}

TEST(Arrangements, AHeaderThatOnlyOtherShadersIncludeIsNotShared) {
  EXPECT_THAT(outputOf("pairs", R"(#include "flags.h"
    ConstantBuffer<Flags> flags;
    //// flags.h
    struct Flags { bool first; bool second; };
    //// fog.h
    #include "flags.h")"),
              HasSubstr("no partner"));
}

TEST(Arrangements, EachBackendsCopyIsComparedWithAShaderThatTheyShare) {
  const auto pairsWith = [](const char* shader, const char* other) {
    constexpr const char* upload =
        "void draw(List& list) { Packed packed; list.SetConstants(0, packed); }";
    return outputOf("pairs", format(R"(//// {0}
      cbuffer Params {{ float sharpness, contrast, threshold, limit; int width, height; };
      //// src/Sharpen_Dx11.cpp
      struct Packed {{ float sharpness, contrast, threshold, limit; int width, height; }; {2}
      //// src/Sharpen_{1}.cpp
      struct Packed {{ float sharpness, threshold, limit; int width, height; }; {2})",
                                    shader, other, upload));
  };
  const auto differs = HasSubstr("differs: C++ lacks 'contrast'");
  const auto matches = HasSubstr("Params: matches");
  EXPECT_THAT(pairsWith("src/sharpen.hlsl", "Dx12"), AllOf(matches, differs));
  EXPECT_THAT(pairsWith("src/sharpen_dx11.hlsl", "Dx12"), AllOf(matches, Not(differs)));
  EXPECT_THAT(pairsWith("src/sharpen.hlsl", "GL"), AllOf(matches, Not(differs)));
}

TEST(Arrangements, RivalsThatAreWrittenAlikeSplitNothing) {
  EXPECT_THAT(outputOf("pairs", R"(cbuffer Eye { float2 range; float3 tint; float density; };
    //// one.cpp
    struct OneCB { float range[2]; float tint[3]; float density; };
    //// two.cpp
    struct TwoCB { float range[2];  float tint[3]; /* linear */ float density; };)"),
              AllOf(HasSubstr("Eye: differs"), Not(HasSubstr("split"))));
}

TEST(Arrangements, APassesArgumentsYieldToTheStructThatIsUploaded) {
  EXPECT_THAT(outputOf("pairs --why Params", R"(//// sharpen.hlsl
    cbuffer Params { float amount; int isDynamic; int isDebug; float limit; };
    //// sharpen_common.h
    struct SharpenConstants { float amount; bool isDynamic, isDebug; float limit; };
    //// effect.cpp
    struct Packed { float amount; int isDynamic, isDebug; float limit; };
    void draw(List& list) { Packed packed; list.SetConstants(0, packed); })"),
              AllOf(HasSubstr("Params: matches"), HasSubstr("lost [never-uploaded]")));
}

TEST(Arrangements, ASamplesCopyOfABufferIsComparedWithTheEnginesStruct) {
  const std::string files = R"(//// demo/toon.hlsl
    cbuffer cbFrame { float4 eye, sun, wind, fog; float power, slope; };
    //// demo/main.cpp
    void start(Device& device) { device.SetShader("toon.hlsl"); }
    //// engine/frame.cpp
    struct Globals { float eye[4], sun[4], wind[4], fog[4], bias, power, slope; };
    void draw(List& list) { Globals globals; list.SetConstants(0, globals); }
    )";
  EXPECT_THAT(outputOf("pairs", files + "const char* pattern = \"%s.cso\";"),
              HasSubstr("differs: the shader lacks 'bias'"));
  EXPECT_THAT(outputOf("pairs", files + "const char* own = \"other.hlsl\";"),
              HasSubstr("no partner"));
}

TEST(Arrangements, OnePartnerLeadsToThatOfAnotherBuffer) {
  const auto pairsWith = [](const char* other) {
    return outputOf("pairs", format(R"(//// shaders/sky.hlsl
      cbuffer First {{ matrix matViewProj[6]; }; {0}
      //// src/probes.cpp
      void filter(Heap& heap) {{
        struct cb0 {{ float viewProj[6][16]; };
        struct cb1 {{ float width, height, roughness; int mip; };
        heap.AllocConstantBuffer(sizeof(cb0));
        heap.AllocConstantBuffer(sizeof(cb1));
      })",
                                    other) +
                                 largeProgramIn("src"));
  };
  EXPECT_THAT(pairsWith(""), Not(HasSubstr("First: matches")));
  EXPECT_THAT(pairsWith("cbuffer Second { float width, height, roughness; int mip; };"),
              AllOf(HasSubstr("First: matches"), HasSubstr("its place beside 'filter::cb1'")));
}

TEST(Arrangements, MembersThatAllHaveAPrefixStillLeadToTheirStruct) {
  EXPECT_THAT(outputOf("pairs", R"(//// shaders/world.hlsl
    cbuffer Info { float4 MI_SpecularTint; float MI_NormalStrength; float MI_ParallaxDepth; };
    //// src/surface.cpp
    struct Packed { float specularTint[4], parallaxDepth, normalStrength; };
    void draw(List& list) { Packed packed; list.SetConstants(0, packed); }
    const char* all[] = {"world.hlsl"};)" +
                                    largeProgramIn("src")),
              HasSubstr("Info: differs"));
}

TEST(Arrangements, TheFunctionOrTheStageTellsLikeStructsApart) {
  EXPECT_THAT(outputOf("pairs", R"(//// overlay.hlsl
    cbuffer Data { float4 scale; float4 shift; };
    //// frame.cpp
    void drawScene(List& list) { struct A { float scale[4], shift[3]; } a; list.SetConstants(a); }
    void drawOverlay(List& list) { struct B { float scale[4], shift[4]; } b; list.SetConstants(b); })"),
              AllOf(HasSubstr("Data: matches"), HasSubstr("a function named for the shader")));
  EXPECT_THAT(outputOf("pairs", R"(//// ShadePS.hlsl
    cbuffer Data { float4 scale; float4 shift; };
    //// frame.cpp
    struct VSConstants { float scale[4], shift[3]; };
    struct PSConstants { float scale[4], shift[4]; };)"),
              AllOf(HasSubstr("Data: matches"), HasSubstr("'PSConstants'")));
}

TEST(Arrangements, TheElementsOfAnArrayWithNoStructAroundItKeepItsStride) {
  const auto pairsWith = [](const char* rest) {
    return outputOf("pairs", format(R"(
      struct Cascade {{ float4 near; float4 far; float4 scale; };
      cbuffer Shadows {{ Cascade cascades[4]; };
      //// shadows.cpp
      struct CascadeGPU {{ float near[4], far[4], scale[4]; {0})",
                                    rest));
  };
  EXPECT_THAT(pairsWith("};"), HasSubstr("(Cascade): matches"));
  EXPECT_THAT(pairsWith("float padding[4]; };"),
              HasSubstr("the stride is 48 bytes in the shader but 64 in C++"));
  EXPECT_THAT(pairsWith("float padding[4]; }; const char* byName = \"cascades\";"),
              HasSubstr("(Cascade): matches"));
}

TEST(Arrangements, APieceOfABufferThatHasAnotherSizeMovesTheNext) {
  const auto checkWith = [](const char* shader, const char* host) {
    return outputOf("check", format(R"(
      struct Grass {{ float4 tint; float4 sway; float4 shine; {0} };
      cbuffer Features {{ Grass grass; float4 rain; };
      float4 main() : SV_Target {{ return grass.tint + rain; }
      //// features.cpp
      struct Grass {{ float tint[4], sway[4], shine[4]; {1} };
      void send(Stream& all, Grass grass) {{ all.Upload(grass); })",
                                    shader, host));
  };
  EXPECT_EQ(checkWith("", ""), "");
  EXPECT_THAT(checkWith("float4 unread;", ""),
              AllOf(HasSubstr("lacks 'unread'"), Not(HasSubstr("info:"))));
  EXPECT_THAT(checkWith("", "float added[4];"), HasSubstr("which moves 'rain'"));
}

TEST(Arrangements, TheHostsStructTakesTheShadersValueOfAMacroThatItDoesNotDefine) {
  const std::string shader = R"(
    cbuffer HazeConstants {
    #if STEREO
      float4 otherEye;
    #endif
      float4 tint; float4 wind; };
    //// haze.cpp
    const char* macro = "STEREO";
    )";
  const std::string host = R"(
    struct HazeConstants {
    #if STEREO
      float otherEye[4];
    #endif
      float tint[4], wind[4]; };)";
  for (const char* command : {"pairs -- -D STEREO=0", "pairs -- -D STEREO=1"})
    EXPECT_THAT(outputOf(command, shader + host), HasSubstr("HazeConstants: matches")) << command;
  EXPECT_THAT(
      outputOf("pairs -- -D STEREO=1", shader + "#ifndef STEREO\n#define STEREO 0\n#endif" + host),
      HasSubstr("HazeConstants: differs"));
}

TEST(Arrangements, AMacroExcusesNoDifferenceThatItCannotCause) {
  const auto pairsWith = [](const char* macros, const char* length) {
    return outputOf("pairs", format(R"({0}
      #ifndef COUNT
      #define COUNT 4
      #endif
      cbuffer HazeConstants {{
      #if LAYERED
        float4 layers[COUNT];
      #endif
        float2 range; float3 tint; };
      //// haze.cpp
      const char* macros[] = {{"LAYERED", "COUNT"};
      struct HazeConstants {{ float layers[{1}][4], range[2], tint[3]; };)",
                                    macros, length));
  };
  constexpr const char* always = "#define ON 1\n#if ON\n#define LAYERED 1\n#endif";
  EXPECT_THAT(pairsWith(always, "4"), HasSubstr("differs: 'tint' is at byte 80"));
  EXPECT_THAT(pairsWith(always, "8"), HasSubstr("hangs on the macro 'COUNT'"));
  EXPECT_THAT(pairsWith("#ifndef LAYERED\n#define LAYERED 1\n#endif", "4"),
              HasSubstr("hangs on the macro 'LAYERED'"));
}

TEST(Arrangements, AStructThatHangsOnAMacroOnBothSidesIsComparedUnderEachValue) {
  const auto checkWith = [](const char* member) {
    return outputOf("check", format(R"(
      cbuffer HazeConstants {{ float4 tint;
      #ifdef STEREO
        float4 otherEye;
      #endif
        float4 wind; };
      float4 main() : SV_Target {{ return tint + wind; }
      //// haze.cpp
      #ifdef STEREO
      const char* macro = "STEREO";
      #endif
      struct HazeConstants {{ float tint[4];
      #ifdef STEREO
        {0}
      #endif
        float wind[4]; };)",
                                    member));
  };
  EXPECT_EQ(checkWith("float otherEye[4];"), "");
  EXPECT_THAT(checkWith("float otherEye[3];"), HasSubstr("[mirror-mismatch]"));
}

TEST(Arrangements, AMacroExcusesNoDifferenceBeforeWhatItSteers) {
  EXPECT_THAT(outputOf("pairs", R"(
    cbuffer HazeConstants { float4 tint; float near; float far; float2 drift; float4 wind;
    #if LAYERED
      float4 layer;
    #endif
    };
    //// haze.cpp
    const char* macro = "LAYERED";
    struct HazeConstants { float tint[4], far, near, drift[2], wind[4]; };)"),
              HasSubstr("HazeConstants: differs"));
}

TEST(Arrangements, AnotherShadersHeaderIsNoRivalAndNoPartner) {
  const std::string files = R"(//// dx/shaders/draw.hlsl
    struct Lamp { float3 tint; float range; float3 place; int kind; };
    ConstantBuffer<Lamp> lamp;
    //// vk/shaders/lamp.h
    struct Lamp { float3 tint; float range; float3 place; int kind; };
    )";
  EXPECT_THAT(outputOf("pairs", files), HasSubstr("no partner"));
  EXPECT_THAT(outputOf("pairs", files + "//// common/scene.h\nstruct Lamp { float tint[3], range, "
                                        "place[3]; int kind; };"),
              HasSubstr("(Lamp): matches"));
}

TEST(Arrangements, TheCodeThatNamesTheShaderKeepsToItsOwnStruct) {
  for (const char* naming : {"const char* file = \"rock_vs.hlsl\";", "#include \"rock_vs.h\""})
    EXPECT_THAT(outputOf("pairs --why DrawConstants", format(R"(//// rock_vs.hlsl
      cbuffer DrawConstants {{ float4 place, tint, glow; float4 spin; };
      //// own.cpp
      {0}
      struct DrawConstants {{ float place[4], tint[4], glow[4], turn[4]; };
      //// other.cpp
      struct DrawConstants {{ float spin[4], place[4], tint[4], glow[4]; };)",
                                                             naming)),
                AllOf(HasSubstr("DrawConstants: matches"), HasSubstr("lost [namers-own]")))
        << naming;
}

TEST(Arrangements, AShaderInAStringIsPairedWithTheStructBesideIt) {
  EXPECT_THAT(outputOf("pairs", R"hlsl(//// ui/overlay.cpp
    struct Packed { float projection[4][4]; };
    const char* code = R"(cbuffer vertexBuffer : register(b0) { float4x4 Projection; };
      float4 main(float4 at : POSITION) : SV_Position { return mul(Projection, at); })";
    void draw(List& list) { Packed packed; list.SetConstants(0, packed); })hlsl" +
                                    largeProgramIn("ui")),
              AllOf(HasSubstr("vertexBuffer: matches"),
                    HasSubstr("the shader's text in the code of 'overlay'")));
}

TEST(Arrangements, ABufferMayBeWrittenByTheTriangleAndReadByTheVertex) {
  const auto pairsWith = [](const char* element, const char* allocated, const char* members) {
    return outputOf("pairs", format(R"(//// Assets/Draw.compute
      #pragma kernel Main
      struct Vertex {{ float3 position; float3 normal; };
      struct Triangle {{ Vertex a, b, c; };
      StructuredBuffer<{0}> items;
      [numthreads(1, 1, 1)] void Main() {{}
      //// Assets/Draw.cs
      using UnityEngine;
      using System.Runtime.InteropServices;
      struct Vertex {{ public Vector3 {2}; }
      struct Triangle {{ public Vertex a, b, c; }
      class Draw : MonoBehaviour {{
        public ComputeShader shader;
        void Start() {{
          var buffer = new ComputeBuffer(9, Marshal.SizeOf<{1}>());
          buffer.SetData(new {1}[9]);
          shader.SetBuffer(0, "items", buffer);
        }
      })",
                                    element, allocated, members));
  };
  const auto agrees = AllOf(HasSubstr("matches"), Not(HasSubstr("differs")));
  EXPECT_THAT(pairsWith("Vertex", "Triangle", "position, normal"), agrees);
  EXPECT_THAT(pairsWith("Triangle", "Vertex", "position, normal"), agrees);
  EXPECT_THAT(pairsWith("Vertex", "Triangle", "position, normal, tint"), HasSubstr("differs"));
}

TEST(Arrangements, AStockNameDoesNotChooseAmongStructsOfOneMember) {
  EXPECT_THAT(outputOf("pairs", R"(//// dump.hlsl
    cbuffer cbPS { uint4 param; };
    //// main.cpp
    const char* files[] = {"dump.hlsl", "final.hlsl"};
    struct CB_PS { float param[4]; };
    struct CB_CS { unsigned param[4]; };
    void draw(List& list, CB_PS ps, CB_CS cs) { list.SetConstants(ps); list.SetConstants(cs); })"),
              HasSubstr("the evidence is split"));
}

TEST(Arrangements, AVertexIsNoConstantBuffer) {
  EXPECT_THAT(outputOf("pairs", R"(//// scene.hlsl
    cbuffer cbLamp { float3 position; float3 color; };
    //// main.cpp
    const char* file = "scene.hlsl";
    struct SCENE_VERTEX { float position[3], color[3]; };
    void load(Device& device, SCENE_VERTEX vertex) { device.UploadBuffer(vertex); })"),
              HasSubstr("it is named as a vertex"));
}

TEST(Arrangements, ANamespaceOfCSharpMayHangOnASymbol) {
  EXPECT_THAT(outputOf("pairs", R"(cbuffer Haze { float near; float far; float density; };
    //// Haze.cs
    #if STORE
    namespace Engine.Store
    #else
    namespace Engine.Desktop
    #endif
    {
      public struct Haze { public float Far, Near, Density; }
    })"),
              AllOf(HasSubstr("Haze: differs"), HasSubstr("'Engine.Desktop.Haze'")));
}

} // namespace
} // namespace hlsl_layout::test
