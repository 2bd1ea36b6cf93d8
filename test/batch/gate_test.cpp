#include "test/support/fog_project.h"

namespace hlsl_layout::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* deadShader = "#include \"gone.hlsli\"\ncbuffer Dead { Gone gone; };\n";

TEST(Gate, FailsForAMismatchThatIsReadInACertainPair) {
  const Sandbox sandbox(brokenFog);
  const Outcome outcome = sandbox.run("check");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("shaders/fog.hlsl:3:10: error: "));

  editFile(sandbox, fogShaderPath, "float4(tint * range.x, density)", "range.x");
  EXPECT_THAT(sandbox.run("check").out, HasSubstr("info: 'FogConstants' and C++"));
  EXPECT_EQ(sandbox.run("check --fail-on warning").status, 0);
}

TEST(Gate, OnlyWarnsOfALikelyPair) {
  const Sandbox sandbox(brokenFog);
  sandbox.write("src/fog.cpp", "");
  EXPECT_THAT(sandbox.run("pairs").out, HasSubstr("likely"));
  const Outcome outcome = sandbox.run("check");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("shaders/fog.hlsl:3:10: warning: "));
}

TEST(Gate, NamesADeadShaderButFailsOnlyIfSomeoneListsIt) {
  const Sandbox sandbox(soundFog);
  sandbox.write("dead.hlsl", deadShader);
  const Outcome outcome = sandbox.run("check --fail-on warning");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("dead.hlsl is unknown, because"));
  EXPECT_EQ(sandbox.run("check dead.hlsl").status, 1);
  EXPECT_EQ(sandbox.run("check . dead.hlsl").status, 1);

  sandbox.write("hlsl-layout.json", R"({"shaders": [{"files": "**/*.hlsl"}]})");
  EXPECT_EQ(sandbox.run("check").status, 1);
}

TEST(Gate, FailsForALockedShaderThatCanNoLongerBeAnswered) {
  const Sandbox sandbox(soundFog);
  ASSERT_EQ(sandbox.run("lock").status, 0);
  sandbox.write(fogShaderPath, deadShader);
  EXPECT_EQ(sandbox.run("check").status, 1);
}

std::vector<std::string> gateAnnotations(const Sandbox& sandbox) {
  std::vector<std::string> places;
  for (const std::string& line : linesOf(sandbox.run("check --format github").out))
    if (line.find("title=mirror-mismatch") != std::string::npos)
      places.push_back(line.substr(0, line.find(",endLine")));
  return places;
}

TEST(PullRequests, EachCauseIsAnnotatedOnceOnEachSide) {
  const Sandbox sandbox(fogProject("  float range[2];\n  float tint[3];\n  int density;\n"));
  EXPECT_THAT(gateAnnotations(sandbox),
              ElementsAre("::error file=shaders/fog.hlsl,line=3", "::error file=src/fog.h,line=3",
                          "::error file=shaders/fog.hlsl,line=4", "::error file=src/fog.h,line=4"));
}

TEST(PullRequests, ShadersThatShareAStructShareItsAnnotation) {
  const Sandbox sandbox(brokenFog);
  sandbox.write("shaders/mist.hlsl", sandbox.read(fogShaderPath));
  sandbox.write("shaders/haze.hlsl", "#include \"mist.hlsl\"");
  editFile(sandbox, "src/fog.cpp", "const char*",
           "const char* others[] = {\"shaders/mist.hlsl\", \"shaders/haze.hlsl\"};\nconst char*");
  EXPECT_THAT(gateAnnotations(sandbox),
              ElementsAre("::error file=shaders/fog.hlsl,line=3", "::error file=src/fog.h,line=3",
                          "::error file=shaders/mist.hlsl,line=3"));
}

TEST(PullRequests, EachCopyOfAStructIsAnnotated) {
  const Sandbox sandbox(brokenFog);
  for (const char* copy : {"src/fog.cpp", "tool/fog.cpp"})
    sandbox.write(copy, sandbox.read(fogHeaderPath) + "auto fog = \"shaders/fog.hlsl\";");
  sandbox.write(fogHeaderPath, "");
  EXPECT_THAT(gateAnnotations(sandbox),
              ElementsAre(HasSubstr("fog.hlsl,line=3"), HasSubstr("src/fog.cpp,line=3"),
                          HasSubstr("tool/fog.cpp,line=3")));
}

TEST(PullRequests, HostCodeStandsForTheShadersThatDependOnIt) {
  const Sandbox sandbox(brokenFog + "//// other.hlsl\ncbuffer Other { float4 v[5000]; };\n"
                                    "//// src/lone.cpp\nint main() {}");
  const Outcome outcome = sandbox.run("check src/fog.h");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("[mirror-mismatch]"), Not(HasSubstr("other.hlsl"))));
  EXPECT_THAT(outcome.err, HasSubstr("Checked 1 unit of 1 shader"));

  const Outcome lone = sandbox.run("check src/lone.cpp");
  EXPECT_EQ(lone.status, 0);
  EXPECT_THAT(lone.err, HasSubstr("No shader depends on src/lone.cpp"));
  EXPECT_THAT(sandbox.run("check src/lone.cpp other.hlsl").out, HasSubstr("[buffer-too-large]"));
}

TEST(PullRequests, AHeaderStandsForItsIncludersOrElseForItself) {
  for (const std::string header : {"common.hlsli", "common.hlsl"}) {
    const Sandbox sandbox("#define N 5000\n#include \"" + header + "\"\n//// b.hlsl");
    sandbox.write(header, "#ifndef ONCE\n#define ONCE\ncbuffer C { float4 v[N]; };\n#endif");
    const Outcome outcome = sandbox.run("check " + header);
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("[buffer-too-large]"), Not(HasSubstr("[syntax]"))));
    sandbox.write("a.hlsl", "");
    EXPECT_THAT(sandbox.run("check " + header).out, HasSubstr("'N' is not defined"));
    EXPECT_EQ(sandbox.run("check " + header + " -- -D N=1").status, 0);
  }
}

TEST(PullRequests, AnIgnoreCommentWorksAtAnyPlaceOfAFindingAndForAFile) {
  const std::string line = "// hlsl-layout: ignore mirror-mismatch\n";
  const std::string whole = "// hlsl-layout: ignore-file cbuffer-padding,mirror-mismatch\n\n";
  for (const auto& [file, before, comment] :
       std::vector<std::array<std::string, 3>>{{fogShaderPath, "  float3 tint", line},
                                               {fogShaderPath, "cbuffer", line},
                                               {fogHeaderPath, "  float tint", line},
                                               {fogHeaderPath, "struct", line},
                                               {fogShaderPath, "float4 main", whole},
                                               {fogHeaderPath, "struct", whole}}) {
    const Sandbox sandbox(brokenFog);
    editFile(sandbox, file, before, comment + before);
    EXPECT_EQ(sandbox.run("check").status, 0) << file << before;
  }
  const Sandbox sandbox(brokenFog);
  editFile(sandbox, fogHeaderPath, "  float range", line + "  float range");
  editFile(sandbox, fogShaderPath, "cbuffer", "// hlsl-layout: ignore-file tgsm-race\ncbuffer");
  EXPECT_EQ(sandbox.run("check").status, 1);
}

} // namespace
} // namespace hlsl_layout::test
