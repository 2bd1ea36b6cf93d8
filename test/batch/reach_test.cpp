#include "test/support/units.h"

#include <nlohmann/json.hpp>

namespace hlsl_layout::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string kernelWithout(const std::string& include, const std::string& tile,
                          const std::string& value) {
  return "#include \"" + include + "\"\nfloat gain;\ncbuffer Own { float4 own; };\n" +
         "groupshared float4 tile[" + tile + "];\n[numthreads(1, 1, 1)]\n" +
         "void main(uint i : SV_GroupIndex) { float4 v = " + value +
         "; tile[i] = v; GroupMemoryBarrierWithGroupSync(); }\n";
}

nlohmann::json firstUnitOf(const Sandbox& sandbox) {
  return sandbox.run("check --format json").json().at("units").at(0);
}

nlohmann::json totalOf(const nlohmann::json& unit) {
  return unit.at("entryPoints").at(0).at("groupshared").at("bytes");
}

TEST(AbsentInclude, CostsOnlyWhatRestsOnIt) {
  const Sandbox sandbox(kernelWithout("sdk/math.h", "64", "saturate(own * gain)"));
  EXPECT_FALSE(firstUnitOf(sandbox).contains("unanswered"));
  EXPECT_EQ(totalOf(firstUnitOf(sandbox)), 1024);
  EXPECT_THAT(sandbox.run("pairs").out,
              HasSubstr("$Globals: unknown, because the include 'sdk/math.h' was not found"));
  EXPECT_EQ(sandbox.run("check a.hlsl").status, 1);
}

TEST(AbsentInclude, LeavesATotalOpenIfItMayHoldWhatIsCalled) {
  for (const char* value :
       {"SdkReduce(own)", "sdkShared[i]", "own;\n#if SDK_WIDE\n#endif\nv = own"}) {
    const Sandbox sandbox(kernelWithout("sdk/math.h", "64", value));
    EXPECT_TRUE(totalOf(firstUnitOf(sandbox)).is_null()) << value;
  }
  const Sandbox sandbox(kernelWithout("sdk/math.h", "4096", "SdkReduce(own)"));
  EXPECT_THAT(sandbox.run("check").out, HasSubstr("'main' uses at least 65,536 bytes"));
}

TEST(AbsentInclude, SparesABufferThatItsMacrosCouldOnlyLeaveOut) {
  const Sandbox sandbox(R"(#include "sdk.h"
    #ifndef NO_RASTER
    cbuffer Whole { float4 whole; };
    cbuffer Cut { float4 cut;
    #ifdef WIDE
      float4 more;
    #endif
    };
    #endif
    #ifndef PACKED
    cbuffer Chosen { float4 chosen; };
    #else
    cbuffer Chosen { uint chosen; };
    #endif)");
  const std::string pairs = sandbox.run("pairs . -- -T ps_6_0").out;
  EXPECT_THAT(pairs, HasSubstr("Whole: no partner"));
  EXPECT_THAT(pairs, HasSubstr("Cut: unknown"));
  EXPECT_THAT(pairs, HasSubstr("a.hlsl:11: Chosen: unknown, because the include"));
}

TEST(AbsentInclude, IsSaidOnce) {
  const Sandbox sandbox;
  for (const char* name : {"a", "b", "c"})
    sandbox.write(name + std::string(".hlsl"),
                  kernelWithout("sdk/" + std::string(name) + ".h", "1", "0"));
  const Outcome outcome = sandbox.run("check --fail-on warning");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, Not(HasSubstr("not found")));
  EXPECT_THAT(outcome.err, HasSubstr("Did not find 3 includes of 3 shaders, so what rests on them "
                                     "is unknown: 3 in 'sdk/'."));
}

TEST(Reach, NamesEachBufferThatNoUnitHas) {
  const Sandbox sandbox(R"(#include "common.hlsli"
    float4 f(StructuredBuffer<float4> parameter) { StructuredBuffer<float4> local = parameter; return 0; }
    //// common.hlsli
    #ifndef COMMON
    #define COMMON
    cbuffer Frame { float4 frame; };
    #ifdef CONSOLE
    RWStructuredBuffer<vector<float, 4>> console : register(u0);
    #endif
    #if 0
    cbuffer Dead { float4 dead; };
    #endif
    #endif
    //// orphan.hlsli
    namespace old { cbuffer Orphan { float4 orphan; }; })");
  std::vector<std::string> rows = linesOf(sandbox.run("pairs").out);
  std::erase_if(rows, [](const std::string& row) { return row.starts_with("a.hlsl"); });
  EXPECT_THAT(rows, ElementsAre("common.hlsli:3: Frame: no partner",
                                "common.hlsli:5: console: unknown, because no variant that was "
                                "read passes #ifdef CONSOLE",
                                "orphan.hlsli:1: Orphan: unknown, because no shader that was read "
                                "includes its file"));
  EXPECT_EQ(sandbox.run("check --format json").json().at("pairs").at("unknown"), 2);
}

TEST(Reach, NamesFilesThatLookLikeShadersAndAreNotRead) {
  const Sandbox sandbox(R"(#include "part.own"
    //// part.own
    cbuffer Part { float4 part; };
    //// water.own
    [pixel] cbuffer Water { float4 water; };
    //// notes.own
    Nothing of a cbuffer here.
    //// sky.slang
    import scene;
    //// sky.frag
    #version 450
    //// README.md
    cbuffer Example { float4 example; };)");
  const Outcome outcome = sandbox.run("check --format json");
  EXPECT_EQ(outcome.json().at("unread"), nlohmann::json({"sky.frag", "sky.slang", "water.own"}));
  EXPECT_THAT(outcome.err, HasSubstr("Did not read 3 shaders in another language or format"));
  expectRefusal("//// sky.slang\nimport scene;", "sky.slang");
}

TEST(Reach, TakesNoVariableOfACppHeaderForAGlobal) {
  const Sandbox sandbox(R"(#include "tools.h"
    float4 main() : SV_Target { return level; }
    //// tools.h
    const int level = 3;
    extern "C" void* operator new(size_t) = delete (;)");
  const Outcome outcome = sandbox.run("check a.hlsl");
  EXPECT_THAT(outcome.out, HasSubstr("[syntax]"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("initializer-dropped")));
}

TEST(Reach, TurnsOnSixteenBitTypesForAShaderThatCannotDoWithout) {
  EXPECT_THAT(sizesOf(Sandbox("struct S { uint16_t a; half b; }; StructuredBuffer<S> s;")),
              ElementsAre("s=4"));
  EXPECT_THAT(sizesOf(Sandbox("#define uint16_t min16uint\n"
                              "struct S { uint16_t a; half b; }; StructuredBuffer<S> s;")),
              ElementsAre("s=8"));
}

TEST(Reach, KernelsThatShareTheirTextKeepTheirOwnAnswers) {
  const Sandbox sandbox(R"(//// a.compute
    #pragma kernel Small
    #pragma kernel Large
    #pragma kernel None
    groupshared float small[4];
    groupshared float large[16384];
    [numthreads(1, 1, 1)] void Small(uint i : SV_GroupIndex) { small[i] = 0; }
    [numthreads(1, 1, 1)] void Large(uint i : SV_GroupIndex) { large[i] = 0; }
    [numthreads(1, 1, 1)] void None() {})");
  const nlohmann::json together = sandbox.run("show --format json -j 1").json().at("units");
  ASSERT_EQ(together.size(), 3U);
  for (const auto& [index, name] : {std::pair(0, "Small"), {1, "Large"}, {2, "None"}})
    EXPECT_EQ(together.at(index).at("entryPoints"),
              sandbox.run("show --format json a.compute -- -E " + std::string(name))
                  .json()
                  .at("units")
                  .at(0)
                  .at("entryPoints"));
}

} // namespace
} // namespace hlsl_layout::test
