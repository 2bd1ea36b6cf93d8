#include "analysis/files/file_io.h"
#include "analysis/input/json_value.h"
#include "analysis/model/rule.h"
#include "analysis/project/workspace.h"
#include "test/support/units.h"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace hlsl_layout::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string project(const std::string& json) {
  return "cbuffer C { float a; };\n//// hlsl-layout.json\n" + json;
}

TEST(ProjectFile, MultipliesTargetsEntryPointsAndVariants) {
  const Sandbox sandbox(project(R"({"args": "-HV 2018", "shaders": [{"files": "*.hlsl",
    "targets": {"d3d": [], "vk": ["-spirv"]},
    "entryPoints": ["a", {"name": "b", "profile": "ps_6_0"}], "variants": {"N": [1, null]}}]})"));
  EXPECT_THAT(unitsOf(sandbox),
              ElementsAre("a.hlsl -HV 2018 -E a -D N=1", "a.hlsl -HV 2018 -E a",
                          "a.hlsl -HV 2018 -T ps_6_0 -E b -D N=1", "a.hlsl -HV 2018 -T ps_6_0 -E b",
                          "a.hlsl -HV 2018 -spirv -E a -D N=1", "a.hlsl -HV 2018 -spirv -E a",
                          "a.hlsl -HV 2018 -spirv -T ps_6_0 -E b -D N=1",
                          "a.hlsl -HV 2018 -spirv -T ps_6_0 -E b"));
  EXPECT_EQ(sandbox.run("show --format json .").json()["units"][1]["variant"].dump(),
            R"({"-E":"a","-target":"d3d","N":null})");
}

TEST(ProjectFile, PairsEachVariantWithItsLikeOfTheOtherApi) {
  const Sandbox sandbox(project(R"({"shaders": [{"files": "a.hlsl", "variants": {"N": [1, 2]},
    "targets": {"dx": "-DDX", "vk": "-spirv", "dx16": "-DDX -enable-16bit-types",
                "vk16": "-spirv -enable-16bit-types -fvk-use-dx-layout"}}]})"));
  SourceStore store;
  const std::vector<Job> jobs = Workspace(store, {}, {}).jobsFor(sandbox.path("a.hlsl"));
  ASSERT_EQ(jobs.size(), 8U);
  for (std::size_t index = 0; index < jobs.size(); ++index)
    EXPECT_TRUE(jobs[index].otherTarget == jobs[index ^ 2U].options) << index;
  EXPECT_EQ(jobs[5].variant, (Variant{{"-target", "dx16"}, {"N", "2"}}));
}

TEST(ProjectFile, RelatesTheStagesOfOneBuild) {
  const Sandbox sandbox(project(R"({"shaders": [{"files": "a.hlsl", "args": "-T vs_6_0 -E v"},
    {"files": "a.hlsl", "args": "-T ps_6_0 -E p", "variants": {"N": [1, 2]}},
    {"files": "a.hlsl", "args": "-T cs_6_0 -E c"}]})"));
  SourceStore store;
  const std::vector<Job> jobs = Workspace(store, {}, {}).jobsFor(sandbox.path("a.hlsl"));
  ASSERT_EQ(jobs.size(), 4U);
  EXPECT_TRUE(jobs[0].otherStages.empty());
  EXPECT_TRUE(jobs[2].otherStages == std::vector{jobs[0].options});
  EXPECT_TRUE(jobs[3].otherStages.empty());
}

TEST(ProjectFile, ExcludesVariants) {
  const Sandbox sandbox(project(R"({"shaders": [{"files": ["a.hlsl"],
    "variants": {"N": [1, 2, 3], "B": [false, true]},
    "excludeVariants": [{"N": [2, 3], "B": 1}, {"N": "1", "B": false}]}]})"));
  EXPECT_THAT(unitsOf(sandbox),
              ElementsAre("a.hlsl -D N=1 -D B=1", "a.hlsl -D N=2 -D B=0", "a.hlsl -D N=3 -D B=0"));
}

TEST(ProjectFile, LosesToTheFirstLineAndThatToTheCommandLine) {
  const Sandbox sandbox(R"(// dxc: -D B=2 -D C=2
    cbuffer X { float4 a[A]; }; cbuffer Y { float4 b[B]; }; cbuffer Z { float4 c[C]; };
    //// hlsl-layout.json
    {"shaders": [{"files": "a.hlsl", "args": "-DA=1 -DB=1", "variants": {"C": [7, 8]}}]})");
  EXPECT_THAT(sizesOf(sandbox, "a.hlsl -- -D C=3"), ElementsAre("X=16", "Y=32", "Z=48"));
}

TEST(ProjectFile, FindsShadersByPatternsInAnyCase) {
  const Sandbox sandbox(R"(
    //// game/hlsl-layout.json
    {"exclude": ["**/old"], "shaders": [
      {"files": ["Shaders\\*.HLSL", "fx/**/*.{fx,inc}", "../common"], "exclude": "fx/skip.fx"}]}
    //// game/shaders/a.hlsl
    //// game/shaders/deep/unlisted.hlsl
    //// game/fx/top.fx
    //// game/fx/skip.fx
    //// game/fx/x/y/odd.inc
    //// game/fx/old/gone.fx
    //// common/b.hlsl
    //// common/b.hlsli)");
  EXPECT_THAT(unitsOf(sandbox, "game"), ElementsAre("common/b.hlsl", "game/fx/top.fx",
                                                    "game/fx/x/y/odd.inc", "game/shaders/a.hlsl"));
  EXPECT_THAT(sandbox.run("check game").err,
              HasSubstr("Skipped 1 shader that the project file neither lists nor excludes, such "
                        "as game/shaders/deep/unlisted.hlsl"));
  EXPECT_THAT(unitsOf(sandbox, "game/shaders/deep"),
              ElementsAre("game/shaders/deep/unlisted.hlsl"));
}

TEST(ProjectFile, TheNearestOneCounts) {
  const Sandbox sandbox(project(R"({"args": ["-DOUTER"]}
    //// sub/hlsl-layout.json
    {"args": ["-DINNER"]}
    //// sub/b.hlsl
    //// .hidden/c.hlsl)"));
  EXPECT_THAT(unitsOf(sandbox, ". sub/b.hlsl"),
              ElementsAre("a.hlsl -DOUTER", "sub/b.hlsl -DINNER"));
}

#ifndef _WIN32
TEST(ProjectFile, GivesALinkedShaderItsArguments) {
  const Sandbox sandbox(R"(
    //// p/hlsl-layout.json
    {"shaders": [{"files": "*.hlsl", "args": "-DX"}]}
    //// elsewhere/real.hlsl)");
  std::filesystem::create_symlink("../elsewhere/real.hlsl", "p/link.hlsl");
  std::filesystem::create_directory_symlink(".", "p/loop");
  EXPECT_THAT(unitsOf(sandbox, "p"), ElementsAre("elsewhere/real.hlsl -DX"));
}
#endif

TEST(ProjectFile, MapsVirtualFolders) {
  const Sandbox sandbox(R"(#include "/Engine/Public/View.ush"
    //// hlsl-layout.json
    {"virtualFolders": {"\\Engine\\": "ue/shaders"}}
    //// ue/Shaders/Public/View.ush
    cbuffer View { float3 eye; };)");
  EXPECT_THAT(sizesOf(sandbox), ElementsAre("View=12"));
}

TEST(ProjectFile, ReadsWhatEditorsSave) {
  const std::string text = "// caf\xC3\xA9\r\n{\t/* a\r\n b */ \"args\": [\"-DN=2\", // x\r\n],\r\n"
                           "\"version\": 1, // y\r\n} // end";
  for (const Encoding encoding :
       {Encoding::Bytes, Encoding::Utf8WithBom, Encoding::Utf16Little, Encoding::Utf16Big}) {
    const Sandbox sandbox("cbuffer C { float4 a[N]; };");
    writeSourceFile(sandbox.path("hlsl-layout.json"), text, encoding);
    EXPECT_THAT(sizesOf(sandbox), ElementsAre("C=32"));
  }
}

TEST(Json, KeepsPlacesAndBytesOfAnyCodePage) {
  const SourceFile file(
      "x.json", "{\"a\": [1.50, /* , */ -2,\n],\n \"caf\xE9\": \"//\\u007f\xE9\\\",]\", \"n\": 7}");
  const JsonValue root = parseJson(file);
  const auto textOf = [&](const JsonValue& value) {
    return file.text().substr(value.begin, value.end - value.begin);
  };
  EXPECT_EQ(textOf(root), file.text());
  EXPECT_EQ(textOf(root.at("a")), "[1.50, /* , */ -2,\n]");
  EXPECT_EQ(root.at("a").items.at(0).text, "1.50");
  EXPECT_EQ(textOf(root.at("a").items.at(1)), "-2");
  EXPECT_EQ(textOf(root.at("n")), "7");
  EXPECT_EQ(root.at("caf\xE9").text, "//\x7F\xE9\",]");
  EXPECT_EQ(root.at("caf\xE9").line, 3U);
  for (const char* broken : {"[,]", "[1,,]", "{} /* open", "{\"a\":,}"})
    EXPECT_THROW(parseJson(SourceFile("x.json", broken)), FileError) << broken;
}

TEST(ProjectFile, NamesTheLineAndTheCauseOfEachFault) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("shader": [])", "unknown key 'shader'; the nearest valid key is 'shaders'"},
      {R"("shaders": [{"file": "a.hlsl"}])",
       "unknown key 'file'; the nearest valid key is 'files'"},
      {R"("shaders": [{}])", "the key 'files' is missing"},
      {R"("shaders": {})", "expected an array for 'shaders', but found an object"},
      {R"("shaders": [{"files": "nowhere/*.hlsl"}])", "'nowhere/*.hlsl' matches no shader"},
      {R"("shaders": [{"files": "[a.hlsl"}])", "'[a.hlsl' is no valid pattern"},
      {R"("rules": {"tgsm_budget": "off"})",
       "unknown key 'tgsm_budget'; the nearest valid key is 'tgsm-budget'"},
      {R"("rules": {"syntax": "warn"})", R"(expected one of "off", "info", "warning", "error")"},
      {R"("rules": {}, "rules": {})", "the key 'rules' stands twice"},
      {R"("version": 2)", "this hlsl-layout reads version 1, not 2"},
      {R"("args": ["-T", 6])", "expected a string for 'args', but found 6"},
      {R"("args": ["-Zq"])", "'-Zq' is no DXC option"},
      {R"("args": ["-D X=1"])", "\"-D X=1\" holds several arguments"},
      {R"("groupshared": {"budget": -1})", "expected a whole number"},
      {R"("groupshared": {"waveSizes": [32, 48]})", "expected 4, 8, 16, 32, 64 or 128"},
      {R"("groupshared": {"warnPercent": 0.9})", "expected a number from 1 to 100"},
      {R"("builds": [{"path": "x.cfg"}])", "cannot read"},
      {R"("builds": [{"path": "Makefile"}])", "expected a .cfg"},
      {R"("shaders": [{"files": "a.hlsl", "variants": {"N": []}}])", "'N' has no values"},
      {R"("shaders": [{"files": "a.hlsl", "variants": {"N": [1]}, "excludeVariants": [{"N": 2}]}])",
       "'variants' does not give 'N' the value 2"},
      {R"("shaders": [{"files": "a.hlsl", "variants": {"N": [1]}, "excludeVariants": [{"N": 1}]}])",
       "'excludeVariants' leaves no variant"},
      {R"("args" ["-DX"])", "this is not valid JSON"},
      {R"(} {)", "this is not valid JSON"},
      {R"("args": )" + std::string(100'000, '['), "this is not valid JSON"},
  };
  for (const auto& [line, message] : cases)
    expectRefusal(project("{\n// note\n" + line + "\n}"), "hlsl-layout.json:3: " + message);
  expectRefusal(project(""), "the JSON ends too early");
}

TEST(ProjectFile, RefusesTooManyVariants) {
  std::string axes;
  for (int index = 0; index < 70; ++index)
    axes += format("\"M{0}\": [0, 1],", index);
  expectRefusal(project(R"({"shaders": [{"files": "a.hlsl", "variants": {)" + axes + "}}]}"),
                "more than the limit of 100,000 variants");
}

/// Every key that a schema names, at any depth.
void collectKeys(const nlohmann::json& schema, std::set<std::string>& keys) {
  if (schema.is_object() && schema.contains("additionalProperties") &&
      schema.contains("properties"))
    for (const auto& [key, value] : schema["properties"].items())
      keys.insert(key);
  if (schema.is_structured())
    for (const auto& inner : schema)
      collectKeys(inner, keys);
}

TEST(ProjectFile, AcceptsEveryKeyOfTheSchema) {
  std::string rules;
  for (const RuleInfo& rule : allRules)
    rules += format("\"{0}\": \"off\",", rule.name);
  const std::string text = R"({"$schema": "", "version": 1, "args": [], "virtualFolders": {},
    "exclude": [], "rules": {)" +
                           rules +
                           R"(}, "groupshared": {"budget": 1, "warnPercent": 50, "waveSizes": [32]},
    "shaders": [{"files": "a.hlsl", "targets": {}, "variants": {}, "excludeVariants": [],
                 "entryPoints": [{"name": "m", "profile": "cs_6_0"}]}],
    "builds": [{"path": "s.cfg", "sourceDir": ".", "shaderModel": "6_0"},
               {"path": "p.vcxproj", "configurations": [], "properties": {}}],
    "cpp": {"includeFirst": [], "compileCommands": "c.json", "layout": "msvc"},
    "mirrors": [{"hlslName": "C", "hlslFile": "a.hlsl", "cppFile": "c.h", "cppType": "C",
                 "buffers": ["C"], "shaders": ["a.hlsl"]}],
    "notMirrors": [], "inferMirrors": true, "pushConstants": {"budget": 256},
    "header": {"types": "glm", "namespace": "gpu", "roundUp": true}})";
  const Sandbox sandbox(project(text) + R"(
    //// s.cfg
    a.hlsl -T ps
    //// p.vcxproj
    <Project><ItemGroup><FxCompile Include="a.hlsl"/></ItemGroup></Project>)");
  SourceStore store;
  const std::vector<Job> jobs = Workspace(store, {}, {}).jobsFor(sandbox.path("a.hlsl"));
  ASSERT_EQ(jobs.size(), 3U);
  const Settings& settings = *jobs.front().settings;
  EXPECT_EQ(settings.cpp.layout, CppLayout::Msvc);
  EXPECT_EQ(settings.mirrors.at(0).cppFile, sandbox.path("c.h"));
  EXPECT_EQ(settings.header.types, TypeMap::Glm);

  std::set<std::string> keys;
  collectKeys(nlohmann::json::parse(readSourceFile(HLSL_LAYOUT_SCHEMA)->text()), keys);
  for (const std::string& key : keys)
    EXPECT_THAT(text, HasSubstr('"' + key + "\":"));
  for (const RuleInfo& rule : allRules)
    EXPECT_TRUE(keys.contains(std::string(rule.name))) << rule.name;
}

TEST(Workspace, ListsProblemsAndGoesOn) {
  const Sandbox sandbox(
      "float x;\n//// bad/hlsl-layout.json\n{\n\"x\": 1}\n//// bad/b.hlsl\n//// bad/c.hlsl");
  SourceStore store;
  const ShaderListing listing = Workspace(store, {}, {}).shadersUnder(sandbox.folder());
  EXPECT_THAT(listing.shaders, ElementsAre(sandbox.path("a.hlsl")));
  ASSERT_EQ(listing.problems.size(), 1U);
  EXPECT_EQ(listing.problems[0].origin().path, sandbox.path("bad/hlsl-layout.json"));
  EXPECT_EQ(listing.problems[0].origin().line, 2U);
  EXPECT_TRUE(affectsWorkspace("/x/Build.PROPS"));
  EXPECT_FALSE(affectsWorkspace("/x/package.json"));
}

} // namespace
} // namespace hlsl_layout::test
