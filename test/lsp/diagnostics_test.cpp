#include "test/support/editor.h"

#include <gmock/gmock.h>

#include <random>

namespace hlsl_layout::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* tiles = R"(groupshared half tile[10240];
[numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) { tile[i] = tile[i + 1]; }
)";

constexpr const char* withHeader = R"(// Fog.
#include "Shared\All.hlsli"
//// shared/all.hlsli
#include "fog.hlsli"
//// shared/fog.hlsli
cbuffer Fog { float2 range;
  float3 tint;
  float2 wind; };
)";

TEST(ServerDiagnostics, PointAtWhatFillsABudget) {
  Editor editor(tiles);
  editor.open("a.hlsl");
  EXPECT_THAT(editor.diagnostics("a.hlsl"),
              testing::Contains(HasSubstr("2: tgsm-budget: 'main' uses 40,960")));
  for (const Json& diagnostic : editor.published("a.hlsl")) {
    if (diagnostic["code"] != "tgsm-budget")
      continue;
    EXPECT_EQ(diagnostic["severity"], 1);
    EXPECT_EQ(diagnostic["relatedInformation"][0]["location"]["range"]["start"],
              editor.positionOf("a.hlsl", "tile"));
  }
}

TEST(ServerDiagnostics, LeaveCompileErrorsToOtherServers) {
  Editor editor(
      "cbuffer Fog { float3 tint; };\nfloat4 main() : SV_Target { return nothing(tint) +; }");
  editor.open("a.hlsl");
  EXPECT_THAT(editor.diagnostics("a.hlsl"), IsEmpty());
  EXPECT_EQ(editor.received("textDocument/publishDiagnostics").back().at("version"), 1);
}

TEST(ServerDiagnostics, OfAHeaderShowThereAndAtTheIncludeUntilTheShaderCloses) {
  Editor editor(withHeader, {{"initializationOptions", {{"checkProject", false}}}});
  editor.open("a.hlsl");
  EXPECT_THAT(
      editor.diagnostics("a.hlsl"),
      ElementsAre(AllOf(HasSubstr("2: cbuffer-padding: in fog.hlsli:2"), HasSubstr("1 more"))));
  EXPECT_EQ(editor.published("a.hlsl")[0]["relatedInformation"][1]["location"]["uri"],
            editor.uri("shared/fog.hlsli"));
  EXPECT_THAT(editor.diagnostics("shared/fog.hlsli"),
              ElementsAre(HasSubstr("2: "), HasSubstr("3: ")));
  editor.close("a.hlsl");
  editor.readUntil([&] {
    return editor.published("a.hlsl").empty() && editor.published("shared/fog.hlsli").empty();
  });
}

TEST(ServerDiagnostics, FollowAnUnsavedHeaderUntilItCloses) {
  Editor editor(withHeader);
  editor.open("a.hlsl");
  editor.open("shared/fog.hlsli");
  editor.diagnostics("a.hlsl");
  EXPECT_EQ(editor.diagnostics("shared/fog.hlsli").size(), 2U) << "each finding shows once";
  editor.replace("shared/fog.hlsli", "float3", "float2");
  EXPECT_THAT(editor.diagnostics("a.hlsl"), IsEmpty());
  EXPECT_THAT(editor.diagnostics("shared/fog.hlsli"), IsEmpty());
  editor.close("shared/fog.hlsli");
  EXPECT_EQ(editor.diagnostics("a.hlsl").size(), 1U);
}

TEST(ServerDiagnostics, FollowWatchedFiles) {
  Editor editor("#include \"late.hlsli\"\n", Json::parse(R"({"capabilities": {"workspace": {
      "didChangeWatchedFiles": {"dynamicRegistration": true}}}})"));
  editor.open("a.hlsl");
  EXPECT_THAT(editor.diagnostics("a.hlsl"),
              ElementsAre(AllOf(HasSubstr("syntax"), HasSubstr("late.hlsli"))));
  EXPECT_THAT(editor.received("client/registerCapability").at(0).dump(),
              HasSubstr("hlsl-layout.json"));
  const auto report = [&](int type) {
    editor.notify(
        "workspace/didChangeWatchedFiles",
        {{"changes", Json::array({{{"uri", editor.uri("late.hlsli")}, {"type", type}}})}});
  };
  editor.write("late.hlsli", "cbuffer Fog { float2 range; float3 tint; };");
  report(1);
  EXPECT_THAT(editor.diagnostics("a.hlsl"), ElementsAre(HasSubstr("cbuffer-padding")));
  editor.write("late.hlsli", "cbuffer Fog { float2 range; float2 tint; };");
  report(2);
  EXPECT_THAT(editor.diagnostics("a.hlsl"), IsEmpty());
}

TEST(ServerDiagnostics, FollowFilesThatNobodyReports) {
  Editor editor(withHeader);
  editor.open("a.hlsl");
  ASSERT_EQ(editor.diagnostics("a.hlsl").size(), 1U);
  editor.write("hlsl-layout.json", R"({"version": 1, "rules": {"cbuffer-padding": "error"}})");
  editor.readUntil([&] { return editor.published("shared/fog.hlsli").at(0).at("severity") == 1; });
  editor.write("shared/fog.hlsli", "cbuffer Fog { float4 tint; };");
  editor.readUntil([&] { return editor.published("a.hlsl").empty(); });
}

TEST(ServerDiagnostics, FollowAnIncludeThatAppearsUnreported) {
  Editor editor("#include \"New/late.hlsli\"\n//// b.hlsl\n#include \"later.hlsli\"\n");
  editor.open("a.hlsl");
  editor.await("a.hlsl", ElementsAre(HasSubstr("not found")));
  editor.await("b.hlsl", ElementsAre(HasSubstr("not found")));
  editor.write("new/Late.hlsli", "cbuffer Fog { float4 tint; };");
  editor.await("a.hlsl", IsEmpty());
  editor.write("later.hlsli", "cbuffer Fog { float4 tint; };");
  editor.await("b.hlsl", IsEmpty());
}

TEST(ServerDiagnostics, SayWhyAHeaderIsReadAlone) {
  Editor editor("//// lone.hlsli\nCBUFFER(Fog, 0) { float4 tint; };\n", modernClient());
  editor.open("lone.hlsli");
  EXPECT_THAT(editor.diagnostics("lone.hlsli"),
              testing::Contains(HasSubstr("No known shader includes this header")));
}

TEST(ServerDiagnostics, FollowTheDefaultArguments) {
  Editor editor(tiles,
                {{"initializationOptions", {{"defaultArgs", "-T cs_6_6 -enable-16bit-types"}}},
                 {"capabilities", {{"workspace", {{"configuration", true}}}}}});
  const auto bytes = [&] {
    return editor.requestOn("a.hlsl", "hlslLayout/budgets").at(0).at("bytes");
  };
  const auto configure = [&](const Json& args) {
    editor.notify("workspace/didChangeConfiguration",
                  {{"settings", {{"hlslLayout", {{"defaultArgs", args}}}}}});
  };
  editor.open("a.hlsl");
  EXPECT_EQ(bytes(), 20'480);
  configure(Json::array({"-T", "cs_6_6"}));
  EXPECT_EQ(bytes(), 40'960);
  configure(5);
  EXPECT_EQ(bytes(), 40'960);
  EXPECT_THAT(editor.received("window/showMessage").at(0).dump(), HasSubstr("defaultArgs"));
  configure("-no-such-flag");
  EXPECT_THAT(editor.diagnostics("a.hlsl"), ElementsAre(HasSubstr("-no-such-flag")));
  EXPECT_THAT(editor.hover("a.hlsl", "tile"), HasSubstr("unknown, because"));

  editor.configuration = {{"defaultArgs", "-T cs_6_6 -enable-16bit-types"}};
  editor.notify("workspace/didChangeConfiguration", {{"settings", nullptr}});
  editor.readUntil([&] { return !editor.received("workspace/configuration").empty(); });
  EXPECT_EQ(bytes(), 20'480);
}

TEST(ServerDiagnostics, ComeUnderTheUriThatTheClientUsed) {
  Editor editor(withHeader);
  const std::string oddlySpelled = editor.uri("") + "/%61.hlsl";
  const std::string onDisk = "git:" + editor.path("shared/fog.hlsli");
  for (const std::string& uri :
       {onDisk, std::string("untitled:1"), std::string("file:///c%3A/b.hlsl"), oddlySpelled}) {
    const std::string text =
        uri == oddlySpelled ? editor.read("a.hlsl") : "cbuffer C { float2 a; float3 b; };";
    editor.notify("textDocument/didOpen",
                  {{"textDocument", {{"uri", uri}, {"version", 1}, {"text", text}}}});
    editor.request("hlslLayout/budgets", {{"textDocument", {{"uri", uri}}}});
    const Json last = editor.received("textDocument/publishDiagnostics").back();
    EXPECT_EQ(last.at("uri"), uri);
    EXPECT_EQ(last.at("diagnostics").size(), 1U);
  }
  EXPECT_EQ(editor.published("shared/fog.hlsli").size(), 2U)
      << "only a file: URI stands in for a file";
}

TEST(ServerDiagnostics, AfterManyEditsEqualThoseOfAFreshServer) {
  const std::vector<std::string> members{"float",   "float2", "float3", "float3x3",
                                         "Missing", "{",      "\n"};
  std::mt19937 random(11);
  Editor editor("#include \"b.hlsli\"\ncbuffer A { /*@*/ Inner inner; };\n//// b.hlsli\nstruct "
                "Inner { /*@*/ };\n");
  const std::vector<std::string> names{"a.hlsl", "b.hlsli"};
  for (const std::string& name : names)
    editor.open(name);
  for (int edit = 1; edit <= 60; ++edit) {
    const std::string& name = names[random() % 2];
    const std::string text =
        members[random() % members.size()] + " m" + std::to_string(edit) + "; ";
    editor.replace(name, "/*@*/", text + "/*@*/");
    if (edit % 6 == 0) {
      const Json layout = editor.requestOn("a.hlsl", "hlslLayout/layoutText");
      const auto diagnostics = editor.diagnostics("a.hlsl");
      Editor fresh(editor.text("a.hlsl") + "//// b.hlsli\n" + editor.text("b.hlsli"));
      fresh.open("a.hlsl");
      EXPECT_EQ(layout, fresh.requestOn("a.hlsl", "hlslLayout/layoutText"));
      EXPECT_EQ(diagnostics, fresh.diagnostics("a.hlsl"));
    }
    if (!text.starts_with("float"))
      editor.replace(name, text, "");
  }
}

} // namespace
} // namespace hlsl_layout::test
