#include "test/support/editor.h"

#include <gmock/gmock.h>

namespace hlsl_layout::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* freshClone = R"(//// shaders/bloom.hlsl
cbuffer BloomConstants : register(b0) {
  float2 texelSize;
  float3 threshold;
  float strength;
};
float4 main() : SV_Target { return float4(threshold, strength); }
//// src/bloom.cpp
struct BloomConstants {
  float texelSize[2];
  float threshold[3];
  float strength;
};
const char* bloomShader = "shaders/bloom.hlsl";
)";

TEST(ServerInferredPairs, ShowOnBothSidesOfAFreshCloneAndFollowEditsToEither) {
  const std::string shader = "shaders/bloom.hlsl";
  const std::string cpp = "src/bloom.cpp";
  const auto mismatch = HasSubstr("3: mirror-mismatch");
  Editor editor(freshClone, modernClient());
  editor.awaitCheck();
  EXPECT_THAT(editor.diagnostics(shader), Contains(mismatch));
  ASSERT_THAT(editor.diagnostics(cpp), ElementsAre(mismatch));
  EXPECT_EQ(editor.published(cpp)[0].at("severity"), 1);
  EXPECT_THAT(Json(editor.received("$/progress")).dump(), HasSubstr("begin"));

  editor.open(cpp);
  EXPECT_THAT(editor.hover(cpp, "threshold"),
              AllOf(HasSubstr("offset 8"), HasSubstr("bloom.hlsl:3"), HasSubstr("offset 16"),
                    HasSubstr("paired by")));
  editor.replace(cpp, "[2];", "[2]; float padding[2];");
  EXPECT_THAT(editor.hover(cpp, "BloomConstants"), HasSubstr("matches"));
  editor.await(cpp, IsEmpty());
  editor.await(shader, Not(Contains(mismatch)));

  editor.open(shader);
  EXPECT_THAT(editor.hover(shader, "BloomConstants"),
              AllOf(HasSubstr("C++ BloomConstants, bloom.cpp:1"), HasSubstr("paired by")));
  editor.replace(shader, "float2", "float");
  EXPECT_THAT(editor.diagnostics(shader), Contains(HasSubstr("mirror-mismatch")));
  editor.await(cpp, ElementsAre(HasSubstr("mirror-mismatch")));
}

TEST(ServerInferredPairs, ComeWithAStructThatIsWrittenLater) {
  Editor editor(freshClone, nullptr);
  const std::string text = editor.read("src/bloom.cpp");
  editor.write("src/bloom.cpp", "\n");
  Json params = modernClient();
  params["rootUri"] = editor.uri("");
  editor.capabilities = editor.request("initialize", params).at("capabilities");
  editor.notify("initialized", Json::object());
  editor.awaitCheck();
  EXPECT_THAT(editor.diagnostics("shaders/bloom.hlsl"), Not(Contains(HasSubstr("mirror"))));
  editor.write("src/bloom.cpp", text);
  editor.notify("textDocument/didSave", {{"textDocument", {{"uri", editor.uri("src/bloom.cpp")}}}});
  editor.await("src/bloom.cpp", ElementsAre(HasSubstr("mirror-mismatch")));
}

} // namespace
} // namespace hlsl_layout::test
