#include "analysis/model/text.h"
#include "test/support/editor.h"
#include "test/support/fog_project.h"

#include <filesystem>
#include <set>

namespace hlsl_layout::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* baselinePath = "hlsl-layout.baseline";
constexpr const char* bigTile = R"(//// tile.hlsl
groupshared float tile[9000];
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { tile[i] = i; }
)";

/// Files that users have committed hold these lines, so no key may ever change.
TEST(Baseline, HasThisFormat) {
  const Sandbox sandbox(brokenFog + bigTile);
  ASSERT_EQ(sandbox.run("baseline").status, 0);
  EXPECT_EQ(sandbox.read(baselinePath), R"({"version": 1}
{"file": "shaders/fog.hlsl", "answered": true}
{"file": "shaders/fog.hlsl", "pair": "FogConstants", "partner": "FogConstants", "partnerFile": "src/fog.h"}
{"file": "shaders/fog.hlsl", "rule": "cbuffer-padding", "about": "FogConstants.tint", "severity": "info", "amount": 8}
{"file": "shaders/fog.hlsl", "rule": "mirror-mismatch", "about": "FogConstants~FogConstants", "severity": "error", "causes": ["tint"]}
{"file": "tile.hlsl", "answered": true}
{"file": "tile.hlsl", "rule": "tgsm-budget", "about": "main", "severity": "error", "amount": 36000}
)");
  EXPECT_THAT(sandbox.run("baseline").err, HasSubstr("was up to date"));
}

TEST(Baseline, HidesTodaysFindingsWhereverTheyMove) {
  const Sandbox sandbox(brokenFog + bigTile);
  const auto fingerprints = [&] {
    std::vector<Json> all;
    const Json log = sandbox.run("check --no-baseline --format sarif").json();
    for (const Json& result : log["runs"][0]["results"])
      all.push_back(result.at("partialFingerprints"));
    return all;
  };
  const std::vector<Json> before = fingerprints();
  EXPECT_EQ(std::set(before.begin(), before.end()).size(), 3U);
  sandbox.run("baseline");
  for (const char* file : {fogShaderPath, fogHeaderPath, "tile.hlsl"})
    sandbox.write(file, "// New.\r\n\r\n" + sandbox.read(file));
  editFile(sandbox, fogShaderPath, "float2 range;", "float3 range;");
  editFile(sandbox, fogHeaderPath, "range[2]", "range[3]");
  const Outcome outcome = sandbox.run("check --fail-on info");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("The baseline hides 3 findings"));
  EXPECT_EQ(sandbox.run("check --no-baseline").status, 1);
  EXPECT_EQ(fingerprints(), before);
  const Json report = sandbox.run("check --format json").json();
  EXPECT_EQ(report["baseline"]["hidden"], 3);
  EXPECT_EQ(report["units"][1]["diagnostics"][0]["key"], "tgsm-budget:tile.hlsl:main");
  EXPECT_EQ(report["units"][1]["diagnostics"][0]["baselined"], true);
}

TEST(Baseline, FailsForWhatIsNewOrWorse) {
  for (const auto& [file, old, text, status] :
       std::vector<std::tuple<std::string, std::string, std::string, int>>{
           {"tile.hlsl", "9000", "8500", 0},
           {"tile.hlsl", "9000", "9001", 1},
           {"tile.hlsl", "groupshared", "cbuffer Big { float4 v[5000]; };\ngroupshared", 1},
           {fogHeaderPath, "float density", "int density", 1}}) {
    const Sandbox sandbox(brokenFog + bigTile);
    sandbox.run("baseline");
    editFile(sandbox, file, old, text);
    EXPECT_EQ(sandbox.run("check").status, status) << text;
  }
}

TEST(Baseline, AnnotatesOnlyTheNewCause) {
  const Sandbox sandbox(brokenFog);
  sandbox.run("baseline");
  editFile(sandbox, fogHeaderPath, "float density", "int density");
  EXPECT_THAT(sandbox.run("check --format github").out,
              AllOf(HasSubstr("file=src/fog.h,line=4"), Not(HasSubstr("line=3"))));
}

TEST(Baseline, FailsForAPairThatIsNoLongerCompared) {
  const Sandbox sandbox(soundFog);
  sandbox.run("baseline");
  editFile(sandbox, fogHeaderPath, "float range[2]", "Vec2 range");
  EXPECT_EQ(sandbox.run("check --no-baseline --fail-on warning").status, 0);
  for (const std::string paths : {".", "src/fog.h", "shaders/fog.hlsl", "--shard 1/2"}) {
    const Outcome outcome = sandbox.run("check " + paths);
    EXPECT_EQ(outcome.status, 1) << paths;
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("fog.hlsl:1:9: error: 'FogConstants' is no longer"),
                                   HasSubstr("Vec2")));
  }
  EXPECT_EQ(sandbox.run("check --shard 2/2").status, 0);
  EXPECT_THAT(sandbox.run("check --format github").out, HasSubstr("::error file=src/fog.h"));
  EXPECT_EQ(sandbox.run("check --format json").json()["baseline"]["unchecked"].size(), 1U);
  EXPECT_THAT(sandbox.run("check --format sarif").out, HasSubstr("is no longer compared"));
  sandbox.run("baseline");
  EXPECT_EQ(sandbox.run("check").status, 0);
}

TEST(Baseline, FailsForAShaderThatIsNoLongerChecked) {
  const Sandbox sandbox(soundFog + bigTile);
  sandbox.run("baseline");
  editFile(sandbox, "tile.hlsl", "9000", "SIZE");
  EXPECT_EQ(sandbox.run("check").status, 1);
  editFile(sandbox, "tile.hlsl", "SIZE", "9000");
  sandbox.write("hlsl-layout.json", R"({"exclude": ["tile.hlsl"]})");
  const Outcome outcome = sandbox.run("check");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("tile.hlsl:1:1: error: this shader is no longer checked"));
  EXPECT_EQ(sandbox.run("check shaders").status, 0);
}

TEST(Baseline, NamesStaleEntriesAndFailsForNone) {
  const Sandbox sandbox(brokenFog + bigTile);
  sandbox.run("baseline");
  std::filesystem::remove("tile.hlsl");
  sandbox.write(fogHeaderPath, "");
  const Outcome outcome = sandbox.run("check");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("4 of its entries are stale"),
                    HasSubstr("in tile.hlsl, the shader is gone"),
                    HasSubstr("the pair of 'FogConstants' and 'FogConstants' is gone")));
  sandbox.run("baseline");
  EXPECT_THAT(sandbox.run("check").err, Not(HasSubstr("stale")));
}

TEST(Baseline, TakesARenamedOrRejectedPartnerForNoLoss) {
  const Sandbox sandbox(soundFog);
  sandbox.run("baseline");
  sandbox.write("src/fog_constants.h", sandbox.read(fogHeaderPath));
  sandbox.write(fogHeaderPath, "#include \"fog_constants.h\"\nvoid draw(FogConstants&);\n");
  EXPECT_EQ(sandbox.run("check").status, 0);
  sandbox.run("baseline");
  ASSERT_EQ(sandbox.run("pairs --reject FogConstants").status, 0);
  EXPECT_EQ(sandbox.run("check").status, 0);
}

TEST(Baseline, ExcusesListedShadersAndNamedPairsThatWereUnknown) {
  const Sandbox sandbox(R"(cbuffer A { Gone gone; };
    //// b.hlsl
    // hlsl-layout: mirror gone.h B
    cbuffer B { float4 b; };
    //// hlsl-layout.json
    {"shaders": [{"files": "*.hlsl"}]})");
  EXPECT_EQ(sandbox.run("check").status, 1);
  sandbox.run("baseline");
  EXPECT_EQ(sandbox.run("check --fail-on info").status, 0);
  sandbox.write("c.hlsl", sandbox.read("a.hlsl"));
  EXPECT_EQ(sandbox.run("check").status, 1);
}

TEST(Baseline, OpensAfterAUnionMergeAndRefusesWhatItCannotRead) {
  const Sandbox sandbox(brokenFog + bigTile);
  sandbox.run("baseline");
  const std::string text = sandbox.read(baselinePath);
  const std::string added = "{\"file\": \"x\", \"future\": 1}\r\n\r\n";
  sandbox.write(baselinePath, "\xEF\xBB\xBF" + text + added + text);
  EXPECT_EQ(sandbox.run("check").status, 0);
  for (const auto& [broken, message] : std::vector<std::pair<std::string, std::string>>{
           {text + "<<<<<<< ours\n", "baseline:8: it has a merge conflict"},
           {text + "{\"rule\": 1\n", "baseline:8: "},
           {"{\"version\": 2}\n", "reads version 1, not 2"}}) {
    sandbox.write(baselinePath, broken);
    for (const char* command : {"check", "check tile.hlsl", "baseline"}) {
      const Outcome outcome = sandbox.run(command);
      EXPECT_EQ(outcome.status, 2);
      EXPECT_THAT(outcome.err, HasSubstr(message));
    }
    EXPECT_EQ(sandbox.read(baselinePath), broken);
  }
}

TEST(Baseline, RunsOnPartsKeepEachOthersEntries) {
  const Sandbox sandbox;
  std::vector<std::string> lines;
  for (int index = 0; index < 8; ++index) {
    sandbox.write(format("caf\xC3\xA9{0}.hlsl", index), "cbuffer Big { float4 v[5000]; };");
    lines.push_back(format("baseline caf\xC3\xA9{0}.hlsl", index));
  }
  runAtOnce(sandbox, lines);
  const Outcome outcome = sandbox.run("check");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("hides 8 findings"));
}

TEST(Baseline, EditorsShowItsFindingsAsHintsOnBothSides) {
  Editor editor(brokenFog, modernClient());
  editor.open(fogShaderPath);
  editor.await(fogHeaderPath, testing::SizeIs(1));
  EXPECT_EQ(editor.published(fogHeaderPath)[0]["severity"], 1);
  editor.run("baseline");
  editor.notify("workspace/didChangeWatchedFiles",
                {{"changes", {{{"uri", editor.uri(baselinePath)}, {"type", 1}}}}});
  for (const char* file : {fogHeaderPath, fogShaderPath}) {
    editor.await(file,
                 testing::Contains(AllOf(HasSubstr("mirror"), HasSubstr("(in the baseline)"))));
    for (const Json& diagnostic : editor.published(file))
      EXPECT_EQ(diagnostic["severity"], 4);
  }
}

} // namespace
} // namespace hlsl_layout::test
