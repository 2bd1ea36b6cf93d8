#include "test/support/units.h"

#include <nlohmann/json.hpp>

namespace hlsl_layout::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// The sizes of a buffer of `COUNT` rows, and one more with `EXTRA`, as this program compiles it.
std::vector<std::string> sizesWhenCompiledBy(const std::string& code,
                                             const char* file = "app.cpp") {
  const Sandbox sandbox(R"(//// shaders/blur.hlsl
    #ifndef COUNT
    #define COUNT 1
    #endif
    cbuffer A { float4 a[COUNT];
    #ifdef EXTRA
      float4 extra;
    #endif
    };
    float4 PS() : SV_Target { return a[0]; })");
  sandbox.write(file, code);
  return sizesOf(sandbox);
}

TEST(ProgramMacros, ComeFromEachWayToPassThem) {
  for (
      const char* call : {
          R"(const D3D_SHADER_MACRO m[] = {{"COUNT", "4"}, {nullptr, nullptr}};
              D3DCompileFromFile(L"shaders\\Blur.hlsl", m, nullptr, "PS", "ps_5_0", 0, 0, &c, &e);)",
          R"(compile("data/blur.hlsl", {{"COUNT", "4"}}, "ps_5_0");)",
          R"(LPCWSTR args[] = {L"blur.hlsl", L"-T", L"ps_6_0", L"-D", L"COUNT=4"}; dxc->Compile(args);)",
          R"(run("blur.hlsl", "-T ps_6_0 -DCOUNT=4 -Zi");)",
          R"(Options options; options.Add("COUNT", 4); load(TEXT("blur.hlsl"), "PS", options);)",
          R"(std::map<std::string, std::string> m; m["COUNT"] = "4"; load("blur.hlsl", m);)",
          R"(Desc d; d.path = "blur.hlsl"; d.defines.push_back("COUNT=4"); create(d);)",
          R"(all.a.path = "other.hlsl"; AddDefine(all.a, L"EXTRA", 1); compile(all.a);
              all.b.path = "blur.hlsl"; AddDefine(all.b, L"COUNT", 4); AddDefine(all.b, L"N", f(n));
              compile(all.b);)",
          R"(auto path = find("blur.hlsl"); if (FAILED(compile(path, {{"COUNT", "4"}}))) return;)",
          R"(Row rows[] = {{"other.hlsl", {"COUNT=9"}}, {"blur.hlsl", {"COUNT=4"}}};)",
      })
    EXPECT_THAT(sizesWhenCompiledBy("void f() {\r\n" + std::string(call) + "\r\n}"),
                ElementsAre("A=64"))
        << call;
  EXPECT_THAT(sizesWhenCompiledBy(R"(class App { void F() {
      ShaderMacro[] macros = new[] { new ShaderMacro("COUNT", 4) };
      Compiler.CompileFromFile(@"shaders\blur.hlsl", macros, "PS"); } })",
                                  "App.cs"),
              ElementsAre("A=64"));
}

TEST(ProgramMacros, GiveAVariantForEachCall) {
  EXPECT_THAT(sizesWhenCompiledBy(R"(void f() {
      compile("blur.hlsl", {});
      std::vector<Macro> m = {{"COUNT", "2"}};
      compile("blur.hlsl", m);
      m.push_back({"EXTRA", nullptr});
      compile("blur.hlsl", m);
      m.clear();
      m.push_back({"COUNT", "8"});
      compile("blur.hlsl", m); })"),
              testing::UnorderedElementsAre("A=16", "A=32", "A=48", "A=128"));
}

TEST(ProgramMacros, AreNotTakenFromBranchesOtherShadersOrComputedValues) {
  for (
      const char* code : {
          R"(void f() { List m; if (x) { m.add("COUNT", 4); } if (y) m.add("EXTRA", 1);
                         compile("blur.hlsl", m); })",
          R"(void f() { List m = {{"COUNT", "4"}}; compile("other.hlsl", m); }
              void g() { List m; compile("blur.hlsl", m); })",
          R"(void f() { compile("blur.hlsl", {{"COUNT", std::to_string(n)}}); })",
          R"(void f() { Macro m[] = {{"COUNT", "4"}}; m[0].Definition = text; compile("blur.hlsl", m); })",
          R"(void f() { compile("blur.hlsl", Entry{"PS", "ps_5_0"}); })",
      })
    EXPECT_THAT(sizesWhenCompiledBy(code), ElementsAre("A=16")) << code;
}

TEST(ProgramMacros, AWrappersSoleValueServesAShaderThatNeedsOne) {
  const Sandbox sandbox(R"(cbuffer A { float4 a[LIGHTS]; };
    //// compiler.cpp
    void addCommon(Macros& all) { all.Add({"LIGHTS", "3"}); })");
  EXPECT_THAT(sizesOf(sandbox), ElementsAre("A=48"));
  sandbox.write("mobile.cpp", R"(void addMobile(Macros& all) { all.Add({"LIGHTS", "1"}); })");
  EXPECT_THAT(sandbox.run("show").out, HasSubstr("'LIGHTS' is not defined"));
}

TEST(ProgramMacros, LoseToTheUsersOwn) {
  const Sandbox sandbox(R"(cbuffer A { float4 a[COUNT]; };
    //// app.cpp
    void f() { compile("a.hlsl", {{"COUNT", "4"}}); })");
  EXPECT_THAT(sizesOf(sandbox, ". -- -D COUNT=2"), ElementsAre("A=32"));
}

constexpr const char* staged = R"(#include "common.hlsli"
  #ifdef VERTEX
  cbuffer Stage { float4x4 turn; };
  #endif
  #if defined(PIXEL) && PASS == 2
  cbuffer Stage { float4 tint; };
  #endif
  #if 0
  cbuffer Dead { float4 dead; };
  #endif
  //// common.hlsli
  #ifdef PIXEL
  cbuffer Lights { float4 lights[3]; };
  #endif
  #ifdef CONSOLE
  cbuffer Console { float4 console; };
  #endif)";

TEST(GuessedMacros, BringOutEachBufferWithTheFewestMacros) {
  const Sandbox sandbox(staged);
  EXPECT_THAT(unitsOf(sandbox), ElementsAre("a.hlsl", "a.hlsl -D PIXEL=1", "a.hlsl -D VERTEX=1",
                                            "a.hlsl -D PASS=2 -D PIXEL=1"));
  EXPECT_THAT(unitsOf(sandbox, ". -- -T ps_6_0"), ElementsAre("a.hlsl -T ps_6_0"));
}

TEST(GuessedMacros, AreNeitherLockedNorWrittenAsAHeader) {
  const Sandbox sandbox("cbuffer Always { float4 always; };\n" + std::string(staged));
  EXPECT_EQ(sandbox.run("lock").status, 0);
  EXPECT_THAT(sandbox.read("hlsl-layout.lock"), Not(HasSubstr("Stage")));
  const Outcome checked = sandbox.run("check");
  EXPECT_EQ(checked.status, 0);
  EXPECT_THAT(checked.out, Not(HasSubstr("layout-changed")));
  EXPECT_THAT(sandbox.run("header a.hlsl").out, HasSubstr("struct Always"));
}

TEST(GuessedMacros, NeverBecomeASize) {
  const Sandbox sandbox(R"(#if LIGHTS > 0
    cbuffer Lights { float4 lights[LIGHTS]; };
    cbuffer Sun { float4 sun; };
    #endif)");
  const Outcome pairs = sandbox.run("pairs");
  EXPECT_THAT(pairs.out, HasSubstr("Lights: unknown, because 'LIGHTS' is not defined"));
  EXPECT_THAT(pairs.out, HasSubstr("Sun: no partner"));
  EXPECT_EQ(sandbox.run("check a.hlsl").status, 0);
}

TEST(GuessedMacros, GetPastAnErrorButFailNoCheck) {
  const Sandbox sandbox(R"(#include "platform.hlsli"
    groupshared float4 tile[4096];
    [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { tile[i] = 0; }
    //// platform.hlsli
    #if !defined(LEVEL)
    #error The engine sets it.
    #endif)");
  const Outcome outcome = sandbox.run("check a.hlsl");
  EXPECT_THAT(outcome.out, HasSubstr("warning: 'main' uses 65,536 bytes"));
  EXPECT_EQ(outcome.status, 0);
}

TEST(GuessedMacros, FindTheValueThatASharedHeaderHasOnTheHostsSide) {
  const Sandbox sandbox(R"(#include "object.h"
    ConstantBuffer<Object> object;
    float4 main() : SV_Target { return object.tint; }
    //// object.h
    #ifdef __cplusplus
    struct float4 { float x, y, z, w; };
    #define INSTANCED 1
    #endif
    struct Object {
    #if INSTANCED
      float4 places[8];
    #endif
      float4 tint;
    };
    //// app.cpp
    #include "object.h"
    const Macro instanced = {"INSTANCED", "1"};)");
  EXPECT_THAT(sandbox.run("check").out, Not(HasSubstr("mirror-mismatch")));
  EXPECT_THAT(sandbox.run("pairs").out, HasSubstr("matches: only for some values of 'INSTANCED'"));
}

TEST(GuessedMacros, RaiseNoAlarmForAShapeThatTheGuessGave) {
  const Sandbox sandbox(R"(//// sky.hlsl
    cbuffer SkyConstants {
    #ifdef STEREO
      float4 otherEye;
    #endif
      float4 eye; float4 tint; float haze; };
    #ifdef STEREO
    cbuffer Stereo { float4 shift; };
    #endif
    float4 main() : SV_Target { return eye * tint * haze; }
    //// sky.cpp
    struct SkyConstants { float eye[4]; float tint[4]; float haze; };)");
  EXPECT_THAT(sandbox.run("check").out, Not(HasSubstr("mirror-mismatch")));
  EXPECT_THAT(sandbox.run("pairs").out, HasSubstr("SkyConstants: matches"));
}

TEST(ProgramMacros, OneThatDefinesTheShadersTypesCountsForAllShaders) {
  const Sandbox sandbox(R"(//// shaders/types.hlsli
    #ifdef FOR_GPU
    #define VEC4 float4
    #endif
    #ifdef WIDE
    #define COUNT 4
    #else
    #define COUNT 2
    #endif
    //// shaders/blur.hlsl
    #include "types.hlsli"
    cbuffer A { VEC4 a[COUNT]; };
    float4 PS() : SV_Target { return a[0]; }
    //// compiler.cpp
    void compile(Path path) { DxcDefine all[] = {{L"FOR_GPU", L"1"}}; dxc->Compile(path, all); }
    void widen(Options& options) { options.Add("WIDE", "1"); })");
  EXPECT_THAT(sizesOf(sandbox), ElementsAre("A=32"));
}

} // namespace
} // namespace hlsl_layout::test
