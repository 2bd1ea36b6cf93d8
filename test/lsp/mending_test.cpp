#include "test/support/editor.h"
#include "test/support/fog_project.h"

namespace hlsl_layout::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

void openFog(Editor& editor) {
  editor.awaitCheck();
  for (const char* file : {fogShaderPath, fogHeaderPath}) {
    editor.open(file);
    editor.await(file, Contains(HasSubstr("mirror-mismatch")));
  }
}

void applyTitled(Editor& editor, const std::string& file, const std::string& words) {
  editor.apply(editor.request("codeAction/resolve", titled(editor.actions(file, "tint"), words)));
}

TEST(ServerMending, IsOfferedOnBothSides) {
  for (const char* file : {fogShaderPath, fogHeaderPath}) {
    Editor editor(brokenFog, modernClient());
    openFog(editor);
    applyTitled(editor, file, "Pad C++ 'FogConstants' before 'tint'");
    EXPECT_THAT(editor.text(fogHeaderPath), HasSubstr("  float pad0[2];\n  float tint[3];\n"));
    editor.await(fogShaderPath, Not(Contains(HasSubstr("mirror-mismatch"))));
  }
}

TEST(ServerMending, SaysFirstWhyThereIsNoFix) {
  Editor editor(fogProject("  float range[2];\n  float tint[3];\n  Gone density;\n"),
                modernClient());
  openFog(editor);
  for (const char* file : {fogShaderPath, fogHeaderPath}) {
    const Json actions = editor.actions(file, "tint");
    EXPECT_THAT(actions.at(0).at("title"), AllOf(HasSubstr("No fix, because"), HasSubstr("Gone")));
    EXPECT_EQ(actions[0].at("edit").dump(), R"({"changes":{}})");
    EXPECT_THAT(actions.dump(), HasSubstr("Ignore this"));
  }
}

TEST(ServerMending, AcceptsAndRejectsAPairFromBothSides) {
  for (const char* file : {fogShaderPath, fogHeaderPath}) {
    Editor editor(brokenFog + "//// hlsl-layout.json\n{\"version\": 1}", modernClient());
    editor.open("hlsl-layout.json");
    openFog(editor);
    applyTitled(editor, file, "Accept C++ 'FogConstants'");
    editor.await(file,
                 AllOf(Contains(HasSubstr("part at")), Not(Contains(HasSubstr("paired by")))));
    applyTitled(editor, file, "Reject C++ 'FogConstants'");
    const Json project = Json::parse(editor.text("hlsl-layout.json"));
    EXPECT_EQ(project["mirrors"].size(), 0U);
    EXPECT_EQ(project["notMirrors"].size(), 1U);
    editor.await(file, Not(Contains(HasSubstr("mirror-mismatch"))));
  }
}

} // namespace
} // namespace hlsl_layout::test
