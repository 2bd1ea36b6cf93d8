#include "test/support/editor.h"

#include <gmock/gmock.h>

namespace hlsl_layout::test {
namespace {

TEST(ServerVertexHover, ShowsWhatFeedsAnInputAndReportsItsFault) {
  Editor editor(
      R"(float4 main(float3 place : POSITION, float2 uv : TEXCOORD) : SV_Position { return 0; }
    //// mesh.cpp
    struct Vertex { float position[3]; float uv[2]; };
    const D3D11_INPUT_ELEMENT_DESC elements[] = {{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0},
      {"TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, 0, 8}};
    void bind() { UINT stride = sizeof(Vertex); context->IASetVertexBuffers(0, 1, &buffer, &stride, &zero); })",
      modernClient());
  editor.awaitCheck();
  editor.open("a.hlsl");
  EXPECT_THAT(editor.diagnostics("a.hlsl"),
              testing::ElementsAre(testing::HasSubstr("1: vertex-layout-mismatch")));
  EXPECT_THAT(
      editor.hover("a.hlsl", "pla^ce"),
      testing::AllOf(testing::HasSubstr("'Vertex', stride 20"), testing::HasSubstr("has offset 8"),
                     testing::ContainsRegex(">  0  POSITION +R32G32B32_FLOAT +float.3. position")));
}

} // namespace
} // namespace hlsl_layout::test
