#include "server/batch/unit_runner.h"
#include "test/support/units.h"

#include <nlohmann/json.hpp>

#include <atomic>
#include <csignal>

namespace hlsl_layout::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* tiles = R"(groupshared float4 tile[TILE * TILE * DEPTH];
[numthreads(8, 8, 1)] void main(uint i : SV_GroupIndex) { tile[i] = i; }
)";
constexpr const char* padded = "cbuffer Fog { float2 range; float3 tint; };\n";

std::string withVariants(const std::string& shader, const std::string& variants,
                         const std::string& keys = "") {
  return shader + "//// hlsl-layout.json\n{" + keys +
         R"("shaders": [{"files": "*.hlsl", "args": "-T cs_6_6", "variants": {)" + variants +
         "}}]}\n";
}

std::string spreadOf(const std::string& variants) {
  const std::string line = linesOf(Sandbox(withVariants(tiles, variants)).run("check .").out).at(0);
  return line.substr(line.find("(over in"));
}

TEST(Check, NamesTheDefinesThatDecide) {
  EXPECT_EQ(spreadOf(R"("TILE": [8, 32, 64], "DEPTH": [1], "X": [0, 1])"),
            "(over in 2 of 6 variants, whenever TILE=64) [tgsm-budget]");
  EXPECT_EQ(spreadOf(R"("TILE": [8, 32, 64], "DEPTH": [1, 4])"),
            "(over in 3 of 6 variants, whenever TILE=64, or DEPTH=4 and TILE=32; worst: DEPTH=4, "
            "TILE=64) [tgsm-budget]");
  EXPECT_EQ(spreadOf(R"("TILE": [8, 64, 128], "DEPTH": [1])"),
            "(over in 2 of 3 variants, whenever TILE is 64 or 128; worst: TILE=128) [tgsm-budget]");
  EXPECT_EQ(spreadOf(R"("TILE": [64], "DEPTH": [1], "X": [null, 1])"),
            "(over in all 2 variants) [tgsm-budget]");
}

TEST(Check, NamesOnlyTheKeysWhereNoShortConditionHolds) {
  const Sandbox sandbox(
      withVariants("#if A == B\n" + std::string(padded) + "#endif\n",
                   R"("A": [1, 2, 3, 4, 5, 6, 7], "B": [1, 2, 3, 4, 5, 6, 7], "X": [0, 1])"));
  EXPECT_THAT(sandbox.run("check .").out,
              HasSubstr("(in 14 of 98 variants, depending on A and B)"));
}

TEST(Check, NoPathMeansThisFolder) {
  const Sandbox sandbox(padded);
  for (const std::string command : {"check", "show", "pairs"}) {
    EXPECT_NE(sandbox.run(command).out, "");
    EXPECT_EQ(sandbox.run(command).out, sandbox.run(command + " .").out);
  }
  EXPECT_EQ(sandbox.run("lock").status, 0);
  EXPECT_THAT(sandbox.read("hlsl-layout.lock"), HasSubstr("Fog"));
  EXPECT_THAT(sandbox.run("header").err, HasSubstr("PATH is required"));
}

TEST(Check, NamesAStageFileThatItCannotAnswerButDoesNotFail) {
  const Sandbox sandbox(std::string(padded) + "//// b.frag\ncbuffer B { float4 v[COUNT]; };\n");
  const Outcome outcome = sandbox.run("check --fail-on warning");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("b.frag is unknown, because"));
  EXPECT_EQ(sandbox.run("check --format json").json()["passedOver"].at(0)["file"], "b.frag");
}

TEST(Check, FoldsInfoOnATerminal) {
  const Sandbox sandbox(padded);
  const auto onTerminal = [&](const std::string& option) {
    return sandbox
        .runProgram({"python3", "-c", "import pty, sys; pty.spawn(sys.argv[1:])",
                     HLSL_LAYOUT_BINARY, "check", option})
        .out;
  };
  EXPECT_THAT(onTerminal("."), HasSubstr("Folded 1 info finding, which --info lists."));
  EXPECT_THAT(onTerminal("."), testing::Not(HasSubstr("cbuffer-padding")));
  EXPECT_THAT(onTerminal("--info"), HasSubstr("cbuffer-padding"));
  EXPECT_THAT(onTerminal("--fail-on=info"), HasSubstr("cbuffer-padding"));
}

TEST(Check, PrintsAHeadersFindingOnce) {
  const Sandbox sandbox(std::string("#include \"f.h\"\n//// b.hlsl\n#include \"f.h\"\n//// f.h\n") +
                        padded);
  const Outcome outcome = sandbox.run("check .");
  EXPECT_THAT(linesOf(outcome.out),
              ElementsAre(StartsWith("f.h:1:36: info: 8 bytes"), "  reached from a.hlsl, b.hlsl"));
  EXPECT_THAT(
      linesOf(outcome.err),
      ElementsAre(
          "Checked 2 units of 2 shaders and found 0 errors, 0 warnings and 1 info.",
          StartsWith(
              "Against the host code, 0 buffers match, 0 differ, 0 are unknown and 1 has no")));
}

TEST(Check, FailsFromTheChosenSeverity) {
  const Sandbox sandbox(padded);
  EXPECT_EQ(sandbox.run("check .").status, 0);
  EXPECT_EQ(sandbox.run("check --fail-on warning .").status, 0);
  EXPECT_EQ(sandbox.run("check --fail-on info .").status, 1);
  sandbox.write("hlsl-layout.json", R"({"rules": {"cbuffer-padding": "error"}})");
  EXPECT_EQ(sandbox.run("check .").status, 1);
  sandbox.write("a.hlsl", std::string("// hlsl-layout: ignore cbuffer-padding\n") + padded);
  EXPECT_EQ(sandbox.run("check .").status, 0);
}

TEST(Check, AppliesATeamsOwnBudget) {
  const Sandbox sandbox(withVariants(tiles, R"("TILE": [8], "DEPTH": [1, 9, 11])",
                                     R"("groupshared": {"budget": 10240, "warnPercent": 90},)"));
  EXPECT_THAT(linesOf(sandbox.run("check --format msvc .").out),
              testing::UnorderedElementsAre(
                  AllOf(StartsWith("a.hlsl(2,28): error tgsm-budget: "), HasSubstr("DEPTH=11")),
                  AllOf(StartsWith("a.hlsl(2,28): warning tgsm-budget: "), HasSubstr("DEPTH=9"))));
}

TEST(Check, FailsOnAnUnknownAnswerEvenWithSyntaxOff) {
  const Sandbox sandbox(
      "cbuffer C { float a[N]; };\n//// hlsl-layout.json\n{\"rules\": {\"syntax\": \"off\"}}");
  const Outcome outcome = sandbox.run("check a.hlsl");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("a.hlsl:1: an answer is unknown, because"));
  EXPECT_EQ(sandbox.run("show .").status, 0);
}

TEST(Check, FailsOnAMirrorThatNoShaderOfTheProjectHas) {
  const Sandbox sandbox(R"(cbuffer Fog { float density; };
    //// b.hlsl
    //// fog.h
    struct Fog { float density; };
    //// hlsl-layout.json
    {"mirrors": [{"hlslName": "Fog", "cppFile": "fog.h"}]})");
  EXPECT_EQ(sandbox.run("check .").status, 0);
  EXPECT_EQ(sandbox.run("check b.hlsl").status, 0);
  sandbox.write("a.hlsl", "cbuffer Mist { float density; };");
  const Outcome outcome = sandbox.run("check .");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("'mirrors' names 'Fog', which no shader has"));
}

TEST(Check, NamesAVariantByWhatItDefines) {
  std::string lines;
  for (const char* name : {"A", "B", "C", "D", "E"})
    lines += format("a.hlsl -T lib -D {0}\n", name);
  const Sandbox sandbox(std::string("#ifdef E\n") + padded + "#endif\n//// s.cfg\n" + lines +
                        "//// hlsl-layout.json\n" + R"({"builds": [{"path": "s.cfg"}]})");
  EXPECT_THAT(sandbox.run("check .").out, HasSubstr("(in 1 of 5 variants, whenever E=1)"));
  EXPECT_THAT(sandbox.run("show .").out, HasSubstr("== a.hlsl (E=1)"));
}

TEST(Check, RefusesWrongUsage) {
  const Sandbox sandbox("float x;\n//// empty/notes.txt");
  for (const char* line : {"gone.hlsl", "empty", "--shard 0/2 .", "--shard 3/2 .", "--shard 1 .",
                           "-j 0 .", "--format xml .", ". -- -nonsense"}) {
    const Outcome outcome = sandbox.run(std::string("check ") + line);
    EXPECT_EQ(outcome.status, 2) << line;
    EXPECT_NE(outcome.err, "") << line;
  }
}

TEST(Check, PassesOverFlagsOfFxcAndOlderReleases) {
  const Sandbox sandbox(padded);
  EXPECT_EQ(sandbox.run("check . -- -O4 /Gpp /Fx listing.txt").out, sandbox.run("check .").out);
}

TEST(Check, GoesOnPastAnUnreadableShader) {
  const Sandbox sandbox(padded);
  sandbox.write("0.hlsl", std::string("a\0b", 3));
  for (const auto& [paths, status] : {std::pair(".", 0), std::pair("", 2)}) {
    const Outcome outcome = sandbox.run(std::string("check ") + paths);
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.err, HasSubstr("0.hlsl"));
    EXPECT_THAT(outcome.out, HasSubstr("[cbuffer-padding]"));
    sandbox.write("hlsl-layout.json", R"({"shaders": [{"files": "*.hlsl"}]})");
  }
}

TEST(Check, ComparesTargetsThatAreBothBuilt) {
  const Sandbox sandbox(R"(cbuffer C { float a[2]; float b; };
    //// hlsl-layout.json
    {"shaders": [{"files": "a.hlsl"}, {"files": "a.hlsl", "args": "-spirv -D VULKAN"}]})");
  EXPECT_THAT(sandbox.run("check .").out, HasSubstr("(in all 2 variants) [vulkan-layout-differs]"));
  sandbox.write("hlsl-layout.json", "{}");
  EXPECT_THAT(sandbox.run("check .").out, testing::Not(HasSubstr("vulkan")));
  EXPECT_THAT(sandbox.run("check --portable .").out, HasSubstr("[vulkan-layout-differs]"));
}

TEST(Check, GivesTheSameForAnyThreadsAndShards) {
  std::string files = tiles;
  for (const char* name : {"b", "c", "d", "e"})
    files += format("//// {0}.hlsl\n{1}{2}", name, padded, tiles);
  const Sandbox sandbox(
      withVariants(files, R"("TILE": [8, 32, 64], "DEPTH": [1, 4], "X": [0, 1, 2])"));
  for (const std::string kind : {"text", "json", "sarif"})
    EXPECT_EQ(sandbox.run("check -j 1 . --format " + kind).out,
              sandbox.run("check -j 5 . --format " + kind).out);
  std::vector<std::string> parts;
  for (const std::string shard : {"1/3", "2/3", "3/3"})
    std::ranges::move(linesOf(sandbox.run("check . --shard " + shard).out),
                      std::back_inserter(parts));
  EXPECT_THAT(parts, testing::UnorderedElementsAreArray(linesOf(sandbox.run("check .").out)));
  const Outcome empty = sandbox.run("check --format json --shard 9/9 .");
  EXPECT_EQ(empty.status, 0);
  EXPECT_EQ(empty.json()["units"].dump(), "[]");
}

TEST(Check, EscapesForGitHubAndCountsFromTheRepository) {
  const Sandbox sandbox(std::string("//// ../.git/HEAD\n//// 100%, done.hlsl\n") + padded);
  EXPECT_THAT(
      linesOf(sandbox.run("check --format github .").out),
      ElementsAre(StartsWith("::notice file=work/100%25%2C done.hlsl,line=1,endLine=1,col=36,"
                             "endColumn=40,title=cbuffer-padding::8 bytes")));
}

TEST(Check, WritesSarifWithFixesAndRelatedLocations) {
  const Sandbox sandbox(R"(//// my dir/a.hlsl
static groupshared uint flag;
groupshared float big[9000];
RWBuffer<float> result;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
  flag = 0; GroupMemoryBarrierWithGroupSync(); if (i == 1) flag = 1;
  big[i] = i; GroupMemoryBarrierWithGroupSync(); result[i] = big[i ^ 1] + flag;
})");
  const nlohmann::json run = sandbox.run("check --format sarif --shard 1/2 .").json()["runs"][0];
  EXPECT_EQ(run["automationDetails"]["id"], "hlsl-layout/shard-1/");
  ASSERT_EQ(run["results"].size(), 2U);
  const nlohmann::json& change = run["results"][0]["fixes"][0]["artifactChanges"][0];
  EXPECT_EQ(change["artifactLocation"]["uri"], "my%20dir/a.hlsl");
  EXPECT_EQ(change["replacements"][0]["deletedRegion"].dump(),
            R"({"endColumn":8,"endLine":1,"startColumn":1,"startLine":1})");
  const nlohmann::json& budget = run["results"][1];
  EXPECT_EQ(run["tool"]["driver"]["rules"][budget["ruleIndex"].get<int>()]["id"], "tgsm-budget");
  EXPECT_EQ(budget["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 2);
  EXPECT_THAT(budget["message"]["text"].get<std::string>(), HasSubstr("[a.hlsl:2](1)"));
}

TEST(Show, PrintsVariantsThatComeToTheSameOnce) {
  const Sandbox sandbox(withVariants(tiles, R"("TILE": [8], "DEPTH": [1], "X": [0, 1])"));
  EXPECT_THAT(linesOf(sandbox.run("show .").out).back(), "== a.hlsl (X=1): the same as X=0");
}

TEST(UnitRunner, AnalysesEqualVariantsOnce) {
  const Sandbox sandbox(withVariants(tiles, R"("X": [0, 1, 2, 3], "TILE": [8, 16], "DEPTH": [1])"));
  Plan plan({.paths = {"."}});
  std::atomic<int> digests = 0;
  std::string bytes;
  UnitRunner(plan, 3).run(
      {.digest =
           [&](const Analysis& analysis, const Context&, UnitResult& result) {
             ++digests;
             result.text = std::to_string(analysis.budgets.at(0).bytes / 1024);
           },
       .consume = [&](auto, std::size_t, const UnitResult& result) { bytes += result.text; }});
  EXPECT_EQ(digests, 2);
  EXPECT_EQ(bytes, "14141414");
}

TEST(UnitRunner, LosesOnlyTheUnitsThatCrash) {
  const Sandbox sandbox(withVariants(tiles, R"("X": [0, 1], "TILE": [8, 16, 32], "DEPTH": [1])"));
  Plan plan({.paths = {"."}});
  std::vector<std::string> outcomes;
  UnitRunner(plan, 2).run(
      {.digest =
           [](const Analysis& analysis, const Context&, UnitResult&) {
             const auto bytes = analysis.budgets.empty() ? 0 : analysis.budgets[0].bytes;
             if (bytes == 1'024)
               std::raise(SIGSEGV);
             if (bytes == 4'096)
               throw std::runtime_error("thrown");
           },
       .consume =
           [&](auto, std::size_t, const UnitResult& result) {
             outcomes.push_back(result.unanswered.empty() ? "fine" : result.unanswered[0].reason);
           }});
  EXPECT_THAT(outcomes, ElementsAre(HasSubstr("crashed"), "thrown", "fine", HasSubstr("crashed"),
                                    "thrown", "fine"));
}

} // namespace
} // namespace hlsl_layout::test
