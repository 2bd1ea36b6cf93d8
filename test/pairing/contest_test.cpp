#include "analysis/model/text.h"
#include "test/support/units.h"

namespace hlsl_layout::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* smogShader = R"(//// shaders/smog.hlsl
cbuffer SmogConstants : register(b0) { float2 range; float3 tint; float density; };
float4 main() : SV_Target { return float4(tint, density * range.x); }
)";
constexpr const char* smogStruct =
    "struct SmogConstants { float range[4]; float tint[3]; float density; };\n";

std::string pairsOf(const std::string& files) {
  return Sandbox(files).run("pairs").out;
}

TEST(Contest, APairIsCertainIfTheHostNamesTheShaderAndNoRivalComesNear) {
  const std::string files = format("{0}//// src/air.cpp\n{1}", smogShader, smogStruct);
  EXPECT_THAT(pairsOf(files), HasSubstr("likely, inferred from"));
  const std::string named = files + "const char* file = \"smog.hlsl\";\n";
  EXPECT_THAT(pairsOf(named), HasSubstr("certain, inferred from"));
  EXPECT_THAT(Sandbox(named).run("pairs --format json").out, HasSubstr(R"("grade":"certain")"));
  EXPECT_THAT(pairsOf(named + "//// src/sky.cpp\n" + smogStruct),
              HasSubstr("likely, inferred from"));
}

TEST(Contest, WhyShowsEachCandidateAndWhatItLostBy) {
  const Sandbox sandbox(
      format("{0}//// src/air.cpp\n{1}const char* file = \"smog.hlsl\";\n//// src/sky.cpp\n{1}"
             "//// src/ui.cpp\nstruct Smog {{ bool shown; int row; int column; };",
             smogShader, smogStruct));
  EXPECT_THAT(sandbox.run("pairs --why SmogConstants").out,
              AllOf(HasSubstr("SmogConstants: matches"), HasSubstr("paired: likely"),
                    HasSubstr("(src/sky.cpp:1)"), HasSubstr("lost [outscored]"),
                    HasSubstr("lost [unlike-members]")));
  const Outcome wrong = sandbox.run("pairs --why Smoke");
  EXPECT_EQ(wrong.status, 2);
  EXPECT_THAT(wrong.err, HasSubstr("no buffer or struct 'Smoke'"));
}

TEST(Contest, AnUploadedStructOverrulesANamesake) {
  const Sandbox sandbox(R"(//// shaders/sparks.hlsl
    struct Spark { float3 position; float life; float3 speed; float size; };
    StructuredBuffer<Spark> sparks;
    //// src/scene.h
    struct Spark { float position[3], speed[3], life, size; };
    //// src/draw.cpp
    struct Packed { float position[3], life, speed[3], size; };
    void draw(Device& device) { Packed packed; device.UploadBuffer(&packed); })");
  EXPECT_THAT(sandbox.run("pairs --why Spark").out,
              AllOf(HasSubstr("(Spark): matches"), HasSubstr("lost [never-uploaded]")));
}

TEST(Contest, ACpuSideNamesakeIsTooWeakForAnyVerdict) {
  std::string files = R"(//// shaders/cull.hlsl
    struct Ray { float3 origin; float near; float3 direction; float far; };
    StructuredBuffer<Ray> rays;
    //// src/geometry.h
    struct Ray { float origin[3], direction[3], near, far; bool hits(float radius) const; };
    )";
  for (int source = 0; source < 13; ++source)
    files += format("\n//// src/{0}.cpp\n", source);
  EXPECT_THAT(pairsOf(files), HasSubstr("unknown, because the pair is too weak"));
}

TEST(Contest, AStructThatIsUploadedInPartsIsUnknown) {
  EXPECT_THAT(pairsOf(R"(
    cbuffer UBO { float4x4 projection; float4x4 view; float4 instances[8]; };
    //// main.cpp
    const char* file = "a.hlsl";
    struct Uniforms { struct { float projection[16], view[16]; } matrices; float* instances; } all;
    void draw(void* mapped) { memcpy(mapped, &all.matrices, sizeof all.matrices); })"),
              HasSubstr("may be uploaded in parts"));
}

TEST(Contest, ATableAtEitherEndMayBeUploadedByItself) {
  const auto check = [](const char* members) {
    return pairsOf(format("cbuffer SmogConstants {{ {0} };\n//// air.cpp\nstruct SmogConstants {{ "
                          "float range[4], tint[4], wind[4], sun[4]; };",
                          members));
  };
  EXPECT_THAT(check("float4 kernel[32]; float4 range, tint, wind, sun;"),
              HasSubstr("may upload by itself"));
  EXPECT_THAT(check("float4 range, tint; float4 kernel[32]; float4 wind, sun;"),
              HasSubstr("differs: C++ lacks 'kernel'"));
}

TEST(Contest, AShaderThatNothingNamesMayHaveAnyUploadedStruct) {
  const auto check = [](const char* scalars) {
    return pairsOf(format(R"(//// samples/retro.hlsl
      cbuffer Look {{ {0} float2 resolution; float4 background; };
      //// src/backend.cpp
      struct Custom {{ float time, scale, resolution[2], background[4]; };
      const char* own = "text.hlsl";
      void draw(List& list) {{ Custom custom; list.SetConstants(0, custom); })",
                          scalars));
  };
  EXPECT_THAT(check("float time; float scale;"), HasSubstr("Look: matches"));
  for (const char* scalars : {"uint time; float scale;", "float scale; float time;",
                              "float time; float scale; float4 added;"})
    EXPECT_THAT(check(scalars), HasSubstr("Look: differs")) << scalars;
}

TEST(Contest, AToolBesideTheShadersHidesNothing) {
  const std::string files =
      format("{0}//// src/air.cpp\nstruct Haze {{ float range[4], tint[3], density; };\n"
             "void draw(List& list) {{ Haze haze; list.SetConstants(0, haze); }\n",
             smogShader);
  for (const char* tool :
       {"int f() { return 0; }",
        "struct Options { bool verbose; };\nint main() { CompileShader(\"other.hlsl\"); }"})
    EXPECT_THAT(pairsOf(files + "//// shaders/tool.cpp\n" + tool),
                HasSubstr("SmogConstants: matches"))
        << tool;
}

TEST(Contest, NoPartnerMeansThatNoFileWasLeftOut) {
  EXPECT_THAT(pairsOf(format("{0}//// external/lib/a.h\nstruct Other {{ int a; };", smogShader)),
              HasSubstr("no partner"));
  EXPECT_THAT(pairsOf(format("{0}//// external/lib/a.h\n{1}", smogShader, smogStruct)),
              HasSubstr("unknown, because its partner may be in 'a.h'"));
  EXPECT_THAT(pairsOf(format("{0}//// src/big.h\n{1}{2}", smogShader, smogStruct,
                             std::string(1U << 20, '\n'))),
              HasSubstr("larger than the limit"));
  EXPECT_THAT(
      pairsOf(format(
          "{0}//// src/air.rs\nstruct SmogConstants {{ range: Vec2, tint: Vec3, density: f32 }",
          smogShader)),
      HasSubstr("as it is Rust"));
  EXPECT_THAT(pairsOf(format("{0}//// src/air.cpp\n#if WEATHER\n{1}#else\n#endif\n", smogShader,
                             smogStruct)),
              HasSubstr("unknown, because an #if"));
}

TEST(Contest, AHeaderThatNoHostFileIncludesHidesNoPartner) {
  EXPECT_THAT(pairsOf(R"(#include "spark.hlsli"
    StructuredBuffer<Spark> sparks;
    //// spark.hlsli
    #ifdef __cplusplus
    #endif
    struct Spark { float life; float size; float spin; };
    //// sparks.cpp
    struct Spark { float life; int kind; float size; float spin; };
    const char* file = "a.hlsl";)"),
              HasSubstr("differs: the shader lacks 'kind'"));
}

TEST(Contest, ANamesakeOfMereBytesKeepsAStrangerOut) {
  const std::string files = R"(//// sparks.hlsl
    struct Spark { float3 position; float mass; float3 velocity; float lifespan; float startSize, endSize; };
    RWStructuredBuffer<Spark> sparks;
    //// sparks.cpp
    struct EmitterConstants { float position[4], velocity[4]; int most; float lifespan, startSize, endSize, mass; int index, streaks; };
    void load() { compile("sparks.hlsl"); desc.ByteWidth = sizeof(EmitterConstants); }
    )";
  EXPECT_THAT(pairsOf(files), HasSubstr("differs"));
  EXPECT_THAT(pairsOf(files + "struct Spark { float words[10]; };"), HasSubstr("no partner"));
}

TEST(Contest, AShaderThatTheProgramLeavesOutGetsNoStructOfAnotherName) {
  const auto pairsLoading = [](const char* names) {
    return pairsOf(format(R"(//// shaders/old.hlsl
      cbuffer Params {{ float3 center; float radius; float4 fill; };
      //// shaders/a.hlsl
      //// shaders/b.hlsl
      //// app.cpp
      struct ImpulseConstants {{ float center[3]; float amount; float radius; float fill[4]; };
      void load() {{ compile({0}); desc.ByteWidth = sizeof(ImpulseConstants); })",
                          names));
  };
  EXPECT_THAT(pairsLoading(R"("a.hlsl", "old.hlsl")"), HasSubstr("differs"));
  EXPECT_THAT(pairsLoading(R"("a.hlsl", "b.hlsl")"), HasSubstr("names most shaders but not this"));
}

TEST(Contest, APlaceholderIsNotReadByCodeThatIsLeftOutForItsNamesake) {
  const auto checkWith = [](const char* other) {
    return Sandbox(format(R"(//// shade.hlsl
      {0}
      struct ShadeConstants {{ float4 tint, splits; uint4 extra; };
      ConstantBuffer<ShadeConstants> shade;
      float4 main() : SV_Target {{
      #ifdef SOFT
        return soft.extra;
      #endif
        return shade.tint * shade.splits;
      }
      //// shade.cpp
      struct ShadeConstants {{ float tint[4], splits[4]; unsigned dummy[4]; };)",
                          other))
        .run("check")
        .out;
  };
  EXPECT_THAT(checkWith(""), HasSubstr("warning: 'ShadeConstants'"));
  EXPECT_THAT(checkWith("struct Soft { float4 extra; };"), HasSubstr("info: 'ShadeConstants'"));
}

} // namespace
} // namespace hlsl_layout::test
