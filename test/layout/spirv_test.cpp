#include "test/support/analyzed.h"

namespace hlsl_layout::test {
namespace {

constexpr std::string_view mixed =
    "struct S { float a; float3 b; float c[2]; float d; float2x3 m; float z; };";

std::string mixedAs(std::string_view declaration, std::string_view flag = {}) {
  return layoutOf(std::string(mixed).append(declaration), std::string("-spirv ").append(flag));
}

TEST(Spirv, ConstantBuffersUnderEachFlag) {
  const char* buffer = "ConstantBuffer<S> s;";
  EXPECT_EQ(mixedAs(buffer), "a@0 b@4 c@16 d@48 m@64 z@112 =116");
  EXPECT_EQ(mixedAs(buffer, "-fvk-use-gl-layout"), "a@0 b@16 c@32 d@64 m@80 z@128 =132");
  EXPECT_EQ(mixedAs(buffer, "-fvk-use-dx-layout"), "a@0 b@4 c@16 d@36 m@48 z@88 =92");
  EXPECT_EQ(mixedAs(buffer, "-fvk-use-scalar-layout"), "a@0 b@4 c@16 d@24 m@28 z@52 =56");
}

TEST(Spirv, StructuredBuffersUnderEachFlag) {
  const char* buffer = "StructuredBuffer<S> s;";
  EXPECT_EQ(mixedAs(buffer), "a@0 b@4 c@16 d@24 m@32 z@56 =64");
  EXPECT_EQ(mixedAs(buffer, "-fvk-use-gl-layout"), "a@0 b@16 c@28 d@36 m@40 z@64 =80");
  EXPECT_EQ(mixedAs(buffer, "-fvk-use-dx-layout"), "a@0 b@4 c@16 d@24 m@28 z@52 =56");
}

TEST(Spirv, TheStrideOfAVectorIsThatOfAnArray) {
  EXPECT_EQ(layoutOf("StructuredBuffer<float3> s;", "-spirv"), "=16");
  EXPECT_EQ(layoutOf("StructuredBuffer<float3> s;", "-spirv -fvk-use-scalar-layout"), "=12");
  EXPECT_EQ(layoutOf("StructuredBuffer<float3> s;"), "=12");
}

TEST(Spirv, TheMatrixOfAStructuredBufferKeepsItsOrientation) {
  EXPECT_EQ(layoutOf("StructuredBuffer<float2x3> s;", "-spirv"), "=24");
  EXPECT_EQ(layoutOf("StructuredBuffer<row_major float2x3> s;", "-spirv"), "=32");
  EXPECT_EQ(layoutOf("typedef row_major float2x3 M; StructuredBuffer<M> s[2];", "-spirv"), "=32");
  EXPECT_EQ(layoutOf("#pragma pack_matrix(row_major)\nStructuredBuffer<float2x3> s;", "-spirv"),
            "=32");
}

TEST(Spirv, PushConstantsPackLikeStructuredBuffers) {
  const char* source = "struct P { float a; float b[2]; float z; }; [[vk::push_constant]] P p;";
  const Analyzed vulkan(source, "-spirv -fvk-use-dx-layout");
  EXPECT_EQ(vulkan.layout("p"), "a@0 b@4 z@12 =16");
  EXPECT_EQ(vulkan->buffers.at(0).buffer->kind, BufferKind::PushConstant);
  EXPECT_EQ(Analyzed(source).layout("$Globals"), "p@0 p.a@0 p.b@16 p.z@36 =40");
}

TEST(Spirv, APushConstantEndsWithItsLastMember) {
  EXPECT_EQ(layoutOf("struct P { float4 a; float z; }; [[vk::push_constant]] P p;", "-spirv"),
            "a@0 z@16 =20");
}

TEST(Spirv, LaterMembersGoOnFromAnExplicitOffset) {
  const char* source = "struct S { float a; [[vk::offset(4 * 8)]] float b; float c; };"
                       "StructuredBuffer<S> s;";
  EXPECT_EQ(layoutOf(source, "-spirv"), "a@0 b@32 c@36 =40");
  EXPECT_EQ(layoutOf(source), "a@0 b@4 c@8 =12");
  EXPECT_EQ(layoutOf("cbuffer C { float a; float b : packoffset(c2.y); float c; };", "-spirv"),
            "a@0 b@36 c@40 =44");
}

TEST(Spirv, SpecializationConstantsAreNoGlobals) {
  EXPECT_EQ(layoutOf("[[vk::constant_id(0)]] const int n = 1; float a;", "-spirv"), "a@0 =4");
}

TEST(Spirv, EveryEnumTakesFourBytes) {
  EXPECT_EQ(layoutOf("enum E : uint64_t { X }; cbuffer C { float a; E e; };", "-spirv"),
            "a@0 e@4 =8");
}

TEST(Spirv, BitFieldsShareAUnitByStoredType) {
  EXPECT_EQ(layoutOf("struct S { uint a : 4; int b : 4; }; StructuredBuffer<S> s;", "-spirv"),
            "a@0:0 b@4:0 =8");
  // The stride still counts a unit for each.
  EXPECT_EQ(layoutOf("enum E { X }; struct S { int a : 4; E b : 4; float z; };"
                     "StructuredBuffer<S> s;",
                     "-spirv"),
            "a@0:0 b@0:4 z@4 =12");
}

} // namespace
} // namespace hlsl_layout::test
