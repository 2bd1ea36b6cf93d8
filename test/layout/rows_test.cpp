#include "test/support/analyzed.h"

namespace hlsl_layout::test {
namespace {

constexpr const char* halves = "-T cs_6_6 -enable-16bit-types";

TEST(Rows, VectorsDoNotCrossARow) {
  EXPECT_EQ(layoutOf("cbuffer C { float a; float2 b; float2 c; float3 d; bool e; };"),
            "a@0 b@4 c@16 d@32 e@44 =48");
}

TEST(Rows, WideComponentsAlignToEight) {
  EXPECT_EQ(
      layoutOf("cbuffer C { float a; double b; float c; double2 d; float e; double3 f; int g; };"),
      "a@0 b@8 c@16 d@32 e@48 f@64 g@88 =92");
}

TEST(Rows, HalfIsNarrowOnlyWithTheFlag) {
  const char* source =
      "cbuffer C { half a; half3 b; half4 c; half d; float e; half f[2]; half g; };";
  EXPECT_EQ(layoutOf(source, halves), "a@0 b@2 c@8 d@16 e@20 f@32 g@50 =52");
  EXPECT_EQ(layoutOf(source), "a@0 b@4 c@16 d@32 e@36 f@48 g@68 =72");
}

TEST(Rows, TheLastElementOfAnArrayIsNotPadded) {
  EXPECT_EQ(layoutOf("cbuffer C { float a; float b[3]; float c; };"), "a@0 b@16 c@52 =56");
  EXPECT_EQ(layoutOf("cbuffer C { float2 b[2][3]; float c; };"), "b@0 c@88 =92");
}

TEST(Rows, AStructStartsARowAndHasNoTail) {
  EXPECT_EQ(layoutOf("struct S { float x; float2 y; };"
                     "cbuffer C { float a; S s; float b; S t[2]; float c; };"),
            "a@0 s@16 s.x@16 s.y@20 b@28 t@32 t.x@32 t.y@36 c@60 =64");
}

TEST(Rows, BaseMembersStandFlattened) {
  EXPECT_EQ(layoutOf("struct E {}; struct A : E { float2 x; }; struct B : A { float y; };"
                     "ConstantBuffer<B> b;"),
            "x@0 y@8 =12");
}

TEST(Rows, MatricesAreArraysOfTheirStoredVectors) {
  const auto around = [](const std::string& matrix, std::string_view arguments = {}) {
    return layoutOf("cbuffer C { float a; " + matrix + " m; float z; };", arguments);
  };
  EXPECT_EQ(around("float2x3"), "a@0 m@16 z@56 =60");
  EXPECT_EQ(around("row_major float2x3"), "a@0 m@16 z@44 =48");
  EXPECT_EQ(around("float2x3", "-Zpr"), "a@0 m@16 z@44 =48");
  EXPECT_EQ(around("column_major float2x3", "-Zpr"), "a@0 m@16 z@56 =60");
  EXPECT_EQ(around("float1x3"), "a@0 m@16 z@52 =56");
  EXPECT_EQ(around("float3x1"), "a@0 m@4 z@16 =20");
  EXPECT_EQ(around("double3x3"), "a@0 m@16 z@104 =108");
  EXPECT_EQ(around("matrix"), "a@0 m@16 z@80 =84");
}

TEST(Rows, HalfMatricesAreSizedAsFloat) {
  EXPECT_EQ(layoutOf("cbuffer C { half a; half2x2 m; half z; };", halves), "a@0 m@16 z@40 =42");
}

TEST(Rows, OnlyDirectMembersStartARowWhenPrecisionChanges) {
  EXPECT_EQ(layoutOf("cbuffer C { float a; min16float b; float c; };"), "a@0 b@16 c@32 =36");
  EXPECT_EQ(layoutOf("struct S { float a; min16float b; float c; }; ConstantBuffer<S> s;"),
            "a@0 b@4 c@8 =12");
}

TEST(Rows, NarrowMinimumPrecisionAlignsToFourInAStruct) {
  EXPECT_EQ(layoutOf("cbuffer C { min16float a, b; };", halves), "a@0 b@2 =4");
  EXPECT_EQ(layoutOf("struct S { min16float a, b; }; ConstantBuffer<S> s;", halves), "a@0 b@4 =6");
}

TEST(Rows, InAStructTheDefaultOrientationDecidesWhereAMatrixStarts) {
  EXPECT_EQ(layoutOf("struct S { float a; row_major float3x1 m; float z; }; ConstantBuffer<S> s;"),
            "a@0 m@4 z@40 =44");
}

TEST(Rows, ADirectMatrixOfOneVectorIsNotAligned) {
  EXPECT_EQ(layoutOf("cbuffer C { float a; double1x1 m; };"), "a@0 m@4 =12");
  EXPECT_EQ(layoutOf("struct S { float a; double1x1 m; }; ConstantBuffer<S> s;"), "a@0 m@8 =16");
}

TEST(Rows, AnEmptyStructStartsARowOnlyInsideAStruct) {
  EXPECT_EQ(layoutOf("struct E {}; cbuffer C { float a; E e; float b; };"), "a@0 e@4 b@4 =8");
  EXPECT_EQ(layoutOf("struct E {}; struct S { float a; E e; float b; }; ConstantBuffer<S> s;"),
            "a@0 e@16 b@16 =20");
}

TEST(Rows, OfResourcesOnlyAStructuredBufferTakesSpace) {
  EXPECT_EQ(layoutOf("cbuffer C { float a; Texture2D t; SamplerState s; static int n; float z; };"),
            "a@0 z@4 =8");
  EXPECT_EQ(layoutOf("cbuffer C { float a; StructuredBuffer<float2> s; float z; };"),
            "a@0 s@16 z@24 =28");
}

TEST(Rows, AWideEnumAlignsToFourInAStruct) {
  EXPECT_EQ(layoutOf("enum E : uint64_t { X }; cbuffer C { float a; E e; };"), "a@0 e@8 =16");
  EXPECT_EQ(layoutOf("enum E : uint64_t { X }; struct S { float a; E e; }; ConstantBuffer<S> s;"),
            "a@0 e@4 =12");
}

TEST(BitFields, ShareAUnitWhileTheyFit) {
  EXPECT_EQ(layoutOf("struct S { uint a : 20; uint b : 20; int c : 12; float z; };"
                     "ConstantBuffer<S> s;"),
            "a@0:0 b@4:0 c@4:20 z@8 =12");
  EXPECT_EQ(layoutOf("struct S { uint a : 1; uint : 0; uint b : 1; uint : 3; uint c : 1;"
                     "uint64_t d : 1; }; StructuredBuffer<S> s;"),
            "a@0:0 b@4:0 c@4:4 d@8:0 =16");
}

TEST(ExplicitOffsets, TheRestFollowsTheHighestEnd) {
  EXPECT_EQ(layoutOf("cbuffer C { float a; float b : packoffset(c2.y); float c; };"),
            "a@40 b@36 c@44 =48");
  EXPECT_EQ(layoutOf("float a; float b : register(c2); float2 c;"), "a@36 b@32 c@40 =48");
}

TEST(ExplicitOffsets, RegisterIsIgnoredInsideACbuffer) {
  EXPECT_EQ(layoutOf("cbuffer C { float a : register(c4); float b; };"), "a@0 b@4 =8");
}

TEST(Structured, FollowsC) {
  const auto of = [](const std::string& members, std::string_view arguments = {}) {
    return layoutOf("struct S { " + members + " }; RWStructuredBuffer<S> s;", arguments);
  };
  EXPECT_EQ(of("float a; float3 b; float4 c; float d[2]; bool e;"), "a@0 b@4 c@16 d@32 e@40 =44");
  EXPECT_EQ(of("float a; double3 b; float c;"), "a@0 b@8 c@32 =40");
  EXPECT_EQ(of("min16float a; min16float3 b; min16int c;"), "a@0 b@4 c@16 =20");
  EXPECT_EQ(of("min16float a; min16float3 b; min16int c;", halves), "a@0 b@2 c@8 =10");
  EXPECT_EQ(of("float a; float3x3 m; float z;"), "a@0 m@4 z@40 =44");
}

TEST(Structured, ABaseKeepsItsTail) {
  EXPECT_EQ(layoutOf("struct A { double d; float f; }; struct B : A { float g; };"
                     "StructuredBuffer<B> b;"),
            "d@0 f@8 g@16 =24");
}

TEST(Structured, AnArrayIsOneElement) {
  EXPECT_EQ(layoutOf("struct S { int i; float f; }; StructuredBuffer<S[2]> s;"), "i@0 f@4 =16");
}

} // namespace
} // namespace hlsl_layout::test
