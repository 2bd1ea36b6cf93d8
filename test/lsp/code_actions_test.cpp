#include "test/support/editor.h"

#include <gmock/gmock.h>

namespace hlsl_layout::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* hazard = R"(/* é😀 */ static groupshared bool found;
RWBuffer<uint> result;
[numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) {
  if (i == 0) found = false;
  GroupMemoryBarrierWithGroupSync();
  if (result[i] > 0) found = true;
  GroupMemoryBarrierWithGroupSync();
  result[i] = found;
})";

Json titled(const Json& actions, const std::string& words) {
  for (const Json& action : actions)
    if (action.at("title").get<std::string>().find(words) != std::string::npos)
      return action;
  throw std::runtime_error("no '" + words + "' in " + actions.dump());
}

TEST(ServerCodeActions, FixTheHazardFromTheRangeAlone) {
  for (const bool countsBytes : {false, true}) {
    Editor editor(hazard, {{"initializationOptions", {{"byteColumns", countsBytes}}}});
    editor.open("a.hlsl");
    EXPECT_THAT(editor.diagnostics("a.hlsl"), ElementsAre(HasSubstr("1: static-groupshared-bool")));
    EXPECT_THAT(editor.actions("a.hlsl", "RWBuffer"), IsEmpty());
    const Json fix = editor.actions("a.hlsl", "fo^und").at(0);
    EXPECT_EQ(fix.at("isPreferred"), true);
    EXPECT_EQ(fix.at("diagnostics"), editor.published("a.hlsl"));
    editor.apply(fix);
    EXPECT_THAT(editor.text("a.hlsl"), testing::StartsWith("/* é😀 */ groupshared bool found;\n"));
    EXPECT_THAT(editor.diagnostics("a.hlsl"), IsEmpty());
  }
}

TEST(ServerCodeActions, IgnoreAFindingInTheFilesOwnStyle) {
  Editor editor;
  editor.write("a.hlsl", "cbuffer Fog {\r\n\tfloat2 range;\r\n\tfloat3 tint;\r\n};\r\n");
  editor.open("a.hlsl");
  editor.apply(titled(editor.actions("a.hlsl", "tint"), "Ignore"));
  EXPECT_THAT(editor.text("a.hlsl"),
              HasSubstr(";\r\n\t// hlsl-layout: ignore cbuffer-padding\r\n\tfloat3 tint;"));
  EXPECT_THAT(editor.diagnostics("a.hlsl"), IsEmpty());
}

TEST(ServerCodeActions, MendAHeaderFromItsInclude) {
  Editor editor("#include \"fog.hlsli\"\n//// fog.hlsli\ncbuffer Fog {\n  float2 range;\n  float3 "
                "tint;\n};\n");
  editor.open("a.hlsl");
  editor.open("fog.hlsli");
  editor.apply(titled(editor.actions("a.hlsl", "fog.hlsli"), "explicit"));
  EXPECT_THAT(editor.diagnostics("a.hlsl"), IsEmpty());
  EXPECT_THAT(editor.hover("fog.hlsli", "tint"), HasSubstr("offset 16"));
}

TEST(ServerCodeActions, WriteAHeaderThatOverwritesNothing) {
  Editor editor("cbuffer Fog { float2 range; float3 tint; };\n//// a_layout.h\n// mine\n",
                Json::parse(R"({"capabilities": {"workspace": {"workspaceEdit": {
                    "documentChanges": true, "resourceOperations": ["create"]}}}})"));
  editor.open("a.hlsl");
  const Json actions = editor.actions("a.hlsl", "Fog");
  const Json changes = titled(actions, "C++").at("edit").at("documentChanges");
  EXPECT_EQ(changes.at(0), (Json{{"kind", "create"}, {"uri", editor.uri("a_layout2.h")}}));
  EXPECT_THAT(changes.at(1).at("edits").at(0).at("newText"),
              HasSubstr("offsetof(Fog, tint) == 16"));
  EXPECT_EQ(titled(actions, "Ignore")["edit"]["documentChanges"][0]["textDocument"]["version"], 1);
}

TEST(ServerCodeActions, KeepToTheKindsAskedFor) {
  Editor editor(hazard);
  editor.open("a.hlsl");
  const Json position = editor.positionOf("a.hlsl", "found");
  const auto actionsOf = [&](const char* kind) {
    return editor.requestOn("a.hlsl", "textDocument/codeAction",
                            {{"range", {{"start", position}, {"end", position}}},
                             {"context", {{"only", Json::array({kind})}}}});
  };
  EXPECT_THAT(actionsOf("source.fixAll"), IsEmpty());
  EXPECT_EQ(actionsOf("quickfix").size(), 2U);
}

} // namespace
} // namespace hlsl_layout::test
