#include "analysis/model/text.h"
#include "test/support/fog_project.h"

#include <filesystem>

namespace hlsl_layout::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* projectPath = "hlsl-layout.json";

std::string verdictCounts(const Sandbox& sandbox) {
  return sandbox.run("pairs --format json").json()["counts"].dump();
}

TEST(Accepting, BindsNoBufferThatWasNotInferred) {
  const Sandbox sandbox(R"(//// shaders/lights.hlsl
    struct Light { float2 range; float3 tint; };
    StructuredBuffer<Light> lights;
    cbuffer Frame { float4 time; Light sun; };
    float4 main() : SV_Target { return lights[0].tint.x + sun.tint.x + time; }
    //// src/lights.cpp
    struct Light { float range[2]; float tint[3]; };
    struct Frame { float time[4]; float sunRange[2]; float pad[2]; float sunTint[3]; };
    const char* shader = "shaders/lights.hlsl";
    void upload(Light* all, Frame& frame) { UpdateBuffer(all); UpdateBuffer(&frame); })");
  const std::string before = verdictCounts(sandbox);
  ASSERT_THAT(before, HasSubstr(R"("matches":2)"));
  sandbox.run("pairs --accept");
  EXPECT_THAT(sandbox.read(projectPath),
              HasSubstr(R"("cppType": "Light", "buffers": ["lights"]})"));
  EXPECT_EQ(verdictCounts(sandbox), before);
  EXPECT_EQ(sandbox.run("check").status, 0);
}

TEST(Accepting, KeepsAHeadersPartnersToTheirOwnShaders) {
  std::string files = R"(//// shaders/common.hlsli
    cbuffer Params { float4 taps[COUNT]; float radius; float sigma; };
    float4 main() : SV_Target { return taps[0] * radius * sigma; }
  )";
  for (const auto& [name, count] : {std::pair("blur", 2), std::pair("bloom", 3)})
    files += format(R"(//// shaders/{0}.hlsl
      #define COUNT {1}
      #include "common.hlsli"
      //// src/{0}.cpp
      struct Params {{ float taps[{1}][4]; float radius; float sigma; };
      void {0}(Params& p) {{ Load("shaders/{0}.hlsl"); UpdateBuffer(&p); }
      )",
                    name, count);
  const Sandbox sandbox(files);
  const std::string before = verdictCounts(sandbox);
  ASSERT_THAT(before, HasSubstr(R"("matches":2)"));
  sandbox.run("pairs --accept shaders/blur.hlsl");
  EXPECT_THAT(sandbox.read(projectPath), HasSubstr(R"("shaders": ["shaders/blur.hlsl"])"));
  sandbox.run("pairs --accept");
  EXPECT_EQ(verdictCounts(sandbox), before);
  EXPECT_THAT(sandbox.run("pairs").out, Not(HasSubstr("inferred")));
}

TEST(Accepting, LeavesADifferenceThatTheShaderDoesNotRead) {
  const Sandbox sandbox(brokenFog);
  editFile(sandbox, fogShaderPath, "float4(tint * range.x, density)", "range.x");
  EXPECT_THAT(sandbox.run("pairs --accept").err, HasSubstr("Left 1 pair inferred"));
  EXPECT_EQ(sandbox.run("check").status, 0);
}

constexpr const char* localParameters = R"(//// shaders/blur.hlsl
  cbuffer Blur { float radius; float sigma; uint passes; };
  float4 main() : SV_Target { return radius * sigma * passes; }
  //// src/blur.cpp
  void run() {
    Load("shaders/blur.hlsl");
    { struct { int width; int height; } parameters; SetConstants(parameters); }
    { struct { float radius; float sigma; unsigned passes; } parameters; SetConstants(parameters); }
  })";

void addLocalAbove(const Sandbox& sandbox) {
  editFile(sandbox, "src/blur.cpp", "    {", "    { struct { char name[8]; } parameters; }\n    {");
}

TEST(Accepting, ALocalStructOutlastsANamesakeAboveItAndItsOwnEdits) {
  const Sandbox sandbox(localParameters);
  sandbox.run("pairs --accept");
  EXPECT_THAT(sandbox.read(projectPath), HasSubstr("run::parameters{radius,sigma,passes}"));
  addLocalAbove(sandbox);
  EXPECT_THAT(sandbox.run("pairs").out, HasSubstr("Blur: matches"));
  editFile(sandbox, "src/blur.cpp", "float radius;", "float gain; float radius;");
  EXPECT_THAT(sandbox.run("check").out, HasSubstr("the shader lacks 'gain'"));
}

TEST(Accepting, StillReadsANumberedName) {
  const Sandbox sandbox(localParameters);
  sandbox.write(projectPath, R"({"mirrors": [
    {"hlslName": "Blur", "cppFile": "src/blur.cpp", "cppType": "run::parameters#2"}]})");
  EXPECT_THAT(sandbox.run("pairs").out, AllOf(HasSubstr("Blur: matches"), HasSubstr("named")));
}

TEST(Rejecting, UndoesAnAcceptance) {
  const Sandbox sandbox(brokenFog);
  sandbox.write("b.hlsl", "cbuffer B { float b; };");
  sandbox.write("b.h", "struct B { float b; };");
  sandbox.write(projectPath, "{\r\n  \"mirrors\": [\r\n    // Ours.\r\n    {\"hlslName\": \"B\", "
                             "\"cppFile\": \"b.h\"} // This too.\r\n  ]\r\n}\r\n");
  sandbox.run("pairs --accept");
  EXPECT_EQ(sandbox.run("pairs --reject FogConstants").status, 0);
  EXPECT_THAT(
      sandbox.read(projectPath),
      testing::StartsWith("{\r\n  \"mirrors\": [\r\n    // Ours.\r\n    {\"hlslName\": \"B\", "
                          "\"cppFile\": \"b.h\"} // This too.\r\n  ],\r\n  \"notMirrors\""));
  EXPECT_EQ(sandbox.run("check").status, 0);
}

TEST(Rejecting, ALocalStructStaysRejectedBelowANewNamesake) {
  const Sandbox sandbox(localParameters);
  ASSERT_EQ(sandbox.run("pairs --reject Blur").status, 0);
  addLocalAbove(sandbox);
  EXPECT_THAT(sandbox.run("pairs").out, Not(HasSubstr("matches")));
}

TEST(Rejecting, PointsToTheCommentThatNamesAPair) {
  const Sandbox sandbox(brokenFog);
  editFile(sandbox, fogShaderPath, "", "// hlsl-layout: mirror ../src/fog.h FogConstants\n");
  EXPECT_THAT(sandbox.run("pairs --reject FogConstants").err, HasSubstr("the text at fog.hlsl:1"));
}

#ifndef _WIN32
/// Runs the first command that `check` suggests, in a shell.
void followSuggestion(const Sandbox& sandbox, const std::string& check = "check") {
  const std::string out = sandbox.run(check).out;
  const std::size_t at = out.find("hlsl-layout pairs --reject");
  ASSERT_NE(at, std::string::npos) << out;
  const std::size_t start = out.find(' ', at);
  const Outcome outcome = sandbox.runProgram(
      {"sh", "-c", "\"$0\"" + out.substr(start, out.find('\n', at) - start), HLSL_LAYOUT_BINARY});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST(Rejecting, TheSuggestedCommandWorksAsPrinted) {
  const Sandbox sandbox(brokenFog);
  sandbox.write("it's $HOME/fog.hlsl", sandbox.read(fogShaderPath));
  followSuggestion(sandbox);
  EXPECT_THAT(sandbox.read(projectPath), HasSubstr("it's $HOME/fog.hlsl"));
  EXPECT_THAT(sandbox.run("check").out, testing::StartsWith("it's $HOME/fog.hlsl:3:10: info"));
  followSuggestion(sandbox);
  EXPECT_THAT(sandbox.run("check").out, Not(HasSubstr("mirror-mismatch")));
}

TEST(Rejecting, TheSuggestedCommandHasTheArgumentsThatWereTyped) {
  const Sandbox sandbox(brokenFog);
  editFile(sandbox, fogShaderPath, "float3 tint", "TINT tint");
  followSuggestion(sandbox, "check -- -D \"TINT=vector<float, 3>\"");
  EXPECT_THAT(sandbox.read(projectPath), HasSubstr("notMirrors"));
}

TEST(Rejecting, TheSuggestedCommandSparesAnotherPartner) {
  const Sandbox sandbox(soundFog);
  sandbox.write("src/fog.cpp", sandbox.read(fogHeaderPath) + "auto fog = \"shaders/fog.hlsl\";");
  sandbox.write("tool/fog.cpp", sandbox.read("src/fog.cpp"));
  sandbox.write(fogHeaderPath, "");
  editFile(sandbox, "tool/fog.cpp", "float pad[2];", "");
  followSuggestion(sandbox);
  EXPECT_THAT(verdictCounts(sandbox),
              AllOf(HasSubstr(R"("matches":1)"), HasSubstr(R"("differs":0)")));
}

TEST(Accepting, WritesThroughALink) {
  for (const bool exists : {true, false}) {
    const Sandbox sandbox(soundFog);
    if (exists)
      sandbox.write("real.json", "{}");
    std::filesystem::create_symlink("real.json", projectPath);
    sandbox.run("pairs --accept");
    EXPECT_TRUE(std::filesystem::is_symlink(projectPath));
    EXPECT_THAT(sandbox.read("real.json"), HasSubstr("FogConstants"));
  }
}

#endif

TEST(Accepting, RunsAtOnceKeepEachOthersEntries) {
  const Sandbox sandbox;
  std::vector<std::string> lines;
  for (const std::string name : {"Fog", "Sky", "Sun", "Rain", "Snow", "Wind", "Dust", "Haze"}) {
    const std::string members = format("{{ float start{0}; float end{0}; };", name);
    sandbox.write(name + ".hlsl", format("cbuffer {0}{1}", name, members));
    sandbox.write(name + ".cpp", format("struct {0}{1}", name, members));
    lines.push_back("pairs --accept " + name + ".hlsl");
  }
  runAtOnce(sandbox, lines);
  EXPECT_EQ(nlohmann::json::parse(sandbox.read(projectPath))["mirrors"].size(), 8U);
}

} // namespace
} // namespace hlsl_layout::test
