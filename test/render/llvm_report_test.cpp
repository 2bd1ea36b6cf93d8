#include "analysis/model/text.h"
#include "test/support/sandbox.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout::test {
namespace {

using testing::HasSubstr;

std::vector<std::string> typesIn(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  std::vector<std::string> lines;
  for (const llvm::StringRef line : llvm::split(outcome.out, '\n'))
    if (line.starts_with("%"))
      lines.push_back(line.rtrim().str());
  llvm::sort(lines);
  return lines;
}

/// Distributions ship Clang without `hlsl.h`.
std::string vectorTypes() {
  std::string text = "typedef unsigned long uint64_t;\n";
  for (const char* scalar : {"float", "int", "bool", "double", "half"})
    for (int length = 1; length <= 4; ++length)
      text += format("typedef {0} {0}{1} __attribute__((ext_vector_type({1})));\n", scalar, length);
  return text;
}

/// Only for buffers where Clang's offsets are DXC's.
void expectClangsTypes(const std::string& source, const std::string& triple,
                       const std::string& dxcArguments, const std::string& clangFlag = "-w") {
  const Sandbox sandbox(source + "\nexport float read() { return first; }");
  sandbox.write("types.h", vectorTypes());
  const std::vector<std::string> expected = typesIn(sandbox.runProgram(
      {HLSL_LAYOUT_CLANG, "-cc1", "-triple", triple, clangFlag, "-x", "hlsl", "-emit-llvm",
       "-disable-llvm-passes", "-include", "types.h", "a.hlsl", "-o", "-"}));
  ASSERT_FALSE(expected.empty());
  EXPECT_EQ(typesIn(sandbox.run("show --format llvm a.hlsl -- " + dxcArguments)), expected);
}

constexpr const char* directX = "dxil-pc-shadermodel6.6-library";
constexpr const char* vulkan = "spirv-unknown-vulkan1.3-library";

TEST(LlvmReport, EqualsClangForDirectX) {
  for (const char* source : {
           "cbuffer C { float first; float3 b; float c[3]; float d; };",
           "cbuffer C { float first; float4 whole[2]; float one[1]; float3 grid[2][3]; };",
           "cbuffer C { float first; double d; bool3 flags; bool flag; uint64_t big; half h; };",
           "cbuffer C { float first : packoffset(c1.y); float2 r : packoffset(c0.z); };",
           "struct S { float2 v; float w; }; cbuffer C { float first; S s[4]; float k; };",
           ("struct E {}; struct A { float4 q; float r; }; struct B : A { float z; };"
            "cbuffer C { float first; E e; B b; };"),
           "template <class T> struct Box { T x; }; cbuffer C { float first; Box<int> b; };",
           "float first; float3 second; namespace N { cbuffer C { float q; } }",
       }) {
    SCOPED_TRACE(source);
    expectClangsTypes(source, directX, "-T lib_6_6");
  }
}

TEST(LlvmReport, EqualsClangWithNativeHalves) {
  expectClangsTypes("cbuffer C { float first; half a; half3 b; half c[2]; half d; };", directX,
                    "-T lib_6_6 -enable-16bit-types", "-fnative-half-type");
}

TEST(LlvmReport, EqualsClangForSpirv) {
  expectClangsTypes("struct S { float2 v; float w; };"
                    "cbuffer C { float first; S s[4]; float k; float m[2][3]; float4 z; };",
                    vulkan, "-T lib_6_6 -spirv -fvk-use-dx-layout");
  expectClangsTypes("cbuffer C { float first; float4 b; float c[3]; float4 d; };", vulkan,
                    "-T lib_6_6 -spirv");
}

std::string llvmOf(std::string_view source) {
  return Sandbox(source).run("show --format llvm a.hlsl").out;
}

TEST(LlvmReport, FollowsDxcWhereClangDiffers) {
  EXPECT_THAT(llvmOf("cbuffer C { float a; float2 b; };"), HasSubstr("<{ float, <2 x float> }>"));
  EXPECT_THAT(llvmOf("cbuffer C { float2x3 m; float z; };"),
              HasSubstr(R"(<{ <{ [2 x <{ <2 x float>, target("dx.Padding", 8) }>], )"
                        "<2 x float> }>, float }>"));
}

TEST(LlvmReport, GivesBitFieldsOneUnit) {
  EXPECT_THAT(llvmOf("struct S { uint a : 4; uint b : 4; float z; }; ConstantBuffer<S> s;"),
              HasSubstr("%__cblayout_s = type <{ i32, float }>"));
}

TEST(LlvmReport, SaysWhyABufferHasNoType) {
  EXPECT_THAT(llvmOf("cbuffer C { float2 a : packoffset(c0); float b : packoffset(c0.y); };"),
              HasSubstr("; cbuffer C: no LLVM type, because 'b' overlaps 'a'"));
  EXPECT_THAT(llvmOf("cbuffer C { Missing m; };"),
              HasSubstr("; cbuffer C: unknown, because 'Missing' is not defined"));
}

TEST(LlvmReport, IsValidIr) {
  const Sandbox sandbox("struct S { float x[2]; }; cbuffer A { S s; }; cbuffer B { S t; X x; };"
                        "ConstantBuffer<S> c; float loose;");
  sandbox.write("a.ll", sandbox.run("show --format llvm a.hlsl").out);
  EXPECT_EQ(typesIn({0, sandbox.read("a.ll")}).size(), 4U);
  const Outcome parsed = sandbox.runProgram(
      {HLSL_LAYOUT_CLANG, "-cc1", "-triple", directX, "-x", "ir", "-emit-llvm-only", "a.ll"});
  EXPECT_EQ(parsed.status, 0) << parsed.err;
}

} // namespace
} // namespace hlsl_layout::test
