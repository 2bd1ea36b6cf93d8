#include "test/support/analyzed.h"

namespace hlsl_layout::test {
namespace {

using testing::ElementsAre;

/// The layout of the first buffer, for a shader that must be read without complaint.
std::string cleanLayoutOf(std::string_view source, std::string_view arguments = {}) {
  const Analyzed analyzed(source, arguments);
  EXPECT_EQ(analyzed.message("syntax"), "0 findings") << source;
  return analyzed.layout();
}

std::vector<std::string> buffersOf(std::string_view source, std::string_view arguments = {}) {
  const Analyzed analyzed(source, arguments);
  std::vector<std::string> buffers;
  for (const BufferLayout& layout : analyzed->buffers)
    buffers.push_back(std::string(spelling(layout.buffer->kind)) + " " + layout.buffer->name() +
                      (layout.unknown ? " ?" : " " + std::to_string(layout.placed.size)));
  return buffers;
}

/// What `expression` comes to as the length of an array.
std::string valueOf(const std::string& expression, const std::string& before = {},
                    std::string_view arguments = {}) {
  const Analyzed analyzed(before + "\ncbuffer Probe { float4 a[" + expression + "]; };", arguments);
  const BufferLayout& probe = analyzed->buffers.at(0);
  return probe.unknown ? probe.unknown->reason : std::to_string(probe.placed.size / 16);
}

TEST(Dialect, ReadsTheTypesThatOnlyFxcSpellsSo) {
  EXPECT_THAT(buffersOf("texture2D image; cbuffer C { row_major Matrix a; MATRIX b; };\n"
                        "StructuredBuffer<Matrix> bones;"),
              ElementsAre("cbuffer C 128", "structured bones 64"));
  for (const char* own : {"typedef float4 Matrix;", "struct Matrix { float4 row; };"})
    EXPECT_THAT(buffersOf(own + std::string("cbuffer C { Matrix a; };")),
                ElementsAre("cbuffer C 16"));
  EXPECT_THAT(buffersOf("#include \"absent.h\"\ncbuffer C { Matrix a; };"),
              ElementsAre(testing::EndsWith("C ?")));
}

TEST(Dialect, ReadsWhatEnginesWriteAroundTheirBuffers) {
  EXPECT_EQ(cleanLayoutOf(R"(
    [[vk::binding(0, 1)]] cbuffer C : register(b0, space1) { precise float a; unorm float2 b; }
    globallycoherent RWTexture2D<unorm float4> image : register(u0);
    Texture2D<float4> textures[] : register(t0, space2);
    SamplerState linearSampler { Filter = MIN_MAG_MIP_LINEAR; };
    texture old < string name = "stone.dds"; >;
    RaytracingAccelerationStructure scene;
    interface Shape { float area(); };
    struct Out { nointerpolation uint id : ID; float4 position : SV_Position; };
    static const float infinity = 1.#INF;
    technique11 T { pass P { SetPixelShader(NULL); } }
    [outputtopology("triangle")] [numthreads(1, 1, 1)]
    void main(out vertices Out v[3], out indices uint3 i[1]) { float new = image[uint2(0, 0)].x; }
  )"),
            "a@0 b@4 =12");
}

TEST(Dialect, WordsThatOnlyCppReservesAreNames) {
  EXPECT_EQ(cleanLayoutOf("cbuffer C { float new; float sample; float point; float and; };"),
            "new@0 sample@4 point@8 and@12 =16");
}

TEST(Dialect, KnowsEverySpellingOfANumber) {
  EXPECT_EQ(cleanLayoutOf("struct S { vector a; vector<double, 2> b; matrix<int, 2, 2> c; dword d;"
                          "unsigned int e; unsigned dword2 f; unsigned min16int g;"
                          "uint8_t4_packed h; }; StructuredBuffer<S> s;"),
            "a@0 b@16 c@32 d@48 e@52 f@56 g@64 h@68 =72");
}

TEST(Dialect, TypesThatDxcRejectsAreUnknown) {
  EXPECT_EQ(layoutOf("cbuffer C { unsigned short a; };"), "unknown: 'short' is no HLSL type");
  EXPECT_EQ(layoutOf("cbuffer C { long a; };"), "unknown: 'long' is no HLSL type");
  EXPECT_EQ(layoutOf("// dxc: -T ps_6_2\ncbuffer C { float16_t a; };"),
            "unknown: 'float16_t' needs -enable-16bit-types");
  EXPECT_EQ(cleanLayoutOf("typedef short Unused; cbuffer C { float a; };"), "a@0 =4");
}

TEST(Dialect, MethodsAndStaticMembersTakeNoSpace) {
  EXPECT_EQ(cleanLayoutOf(R"(
    struct S {
      static const uint count = 2;
      float a[count];
      float sum() { return a[0] + a[1]; }
      S operator+(S other) { return other; }
      float later();
    };
    float S::later() { return 0; }
    StructuredBuffer<S> s;)"),
            "a@0 =8");
}

TEST(Dialect, TemplatesAliasesAndNamespaces) {
  EXPECT_EQ(cleanLayoutOf(R"(
    namespace lib {
      template <typename T, int N = 2> struct Row { T cells[N]; };
      template <> struct Row<bool, 2> { uint bits; };
      using Pair [[deprecated]] = Row<float>;
    }
    using namespace lib;
    typedef struct { Pair p; lib::Row<bool> b; Row<vector<int, 3>, 1> v; } All;
    StructuredBuffer<All> all;)"),
            "p@0 p.cells@0 b@8 b.bits@8 v@12 v.cells@12 =24");
}

TEST(Dialect, MacrosMayDeclareBuffers) {
  EXPECT_EQ(cleanLayoutOf("#define BUFFER(name, slot) cbuffer name : register(b##slot)\n"
                          "BUFFER(C, 3) { float3 a; };"),
            "a@0 =12");
}

TEST(Constants, FoldAsInDxc) {
  EXPECT_EQ(valueOf("N * 2", "static const uint N = 3;"), "6");
  EXPECT_EQ(valueOf("Count", "enum Kind { A = 2, B, Count };"), "4");
  EXPECT_EQ(valueOf("max(2, min(7, 5))"), "5");
  EXPECT_EQ(valueOf("size.x * size.y", "static const uint2 size = uint2(2, 3) * 2;"), "24");
  EXPECT_EQ(valueOf("uint(2.5f * 2)"), "5");
  EXPECT_EQ(valueOf("rank<float, float>", "template <class, class> static const int rank = 1;"
                                          "template <class T> static const int rank<T, T> = 2;"),
            "2");
}

TEST(Constants, SizeofIsTheStructuredSize) {
  EXPECT_EQ(valueOf("sizeof(float3)"), "12");
  EXPECT_EQ(valueOf("sizeof(bool)"), "4");
  EXPECT_EQ(valueOf("sizeof(min16float)"), "2");
  EXPECT_EQ(valueOf("sizeof(S)", "struct S { double d; bool b; };"), "16");
}

TEST(Constants, AConstWithoutStaticIsAUniformAndSizesNothing) {
  EXPECT_EQ(valueOf("n", "const int n = 4;"), "an array's length is no compile-time constant");
}

TEST(Orientation, TheKeywordBeatsThePragmaWhichBeatsTheFlag) {
  const char* source = R"(
    typedef float2x3 Plain;
    #pragma pack_matrix(row_major)
    typedef float2x3 Rows;
    cbuffer A { float2x3 m; }; cbuffer B { column_major float2x3 n; };
    #pragma pack_matrix(column_major)
    cbuffer C { Rows o; }; cbuffer D { Plain p; };)";
  EXPECT_THAT(buffersOf(source, "-Zpr"),
              ElementsAre("cbuffer A 28", "cbuffer B 40", "cbuffer C 28", "cbuffer D 40"));
}

TEST(Orientation, ThePragmaMissesWhatRestsOnATemplateParameter) {
  EXPECT_THAT(buffersOf(R"(
    #pragma pack_matrix(row_major)
    template <typename T> struct Fixed { float2x3 m; };
    template <typename T> struct Open { matrix<T, 2, 3> m; };
    template <typename T> struct Box { T m; };
    ConstantBuffer<Fixed<float> > a;
    ConstantBuffer<Open<float> > b;
    ConstantBuffer<Box<row_major float2x3> > c;)"),
              ElementsAre("cbuffer a 28", "cbuffer b 40", "cbuffer c 40"));
}

TEST(Buffers, OfEveryKind) {
  EXPECT_THAT(
      buffersOf(R"(
    struct S { float a[2]; };
    tbuffer T { float t; };
    TextureBuffer<S> texels;
    ConstantBuffer<S> many[4];
    AppendStructuredBuffer<S> appended;
    Buffer<float4> typed;
    ByteAddressBuffer bytes;)"),
      ElementsAre("tbuffer T 4", "tbuffer texels 20", "cbuffer many 20", "structured appended 8"));
}

TEST(Buffers, LooseGlobalsFormOne) {
  EXPECT_EQ(cleanLayoutOf("float a; static float no; const int b = 1; groupshared int nor;"
                          "namespace N { uniform float c; } Texture2D t; float d[] = {1, 2};"),
            "a@0 b@4 N::c@8 d@16 =36");
}

TEST(Buffers, ANamespaceInsideACbufferStaysInIt) {
  const Analyzed analyzed("float a; cbuffer C { namespace N { float b; } float c; }");
  EXPECT_EQ(analyzed.layout("C"), "N::b@0 c@4 =8");
  EXPECT_EQ(analyzed.layout("$Globals"), "a@0 =4");
  EXPECT_EQ(layoutOf("cbuffer C { namespace N { float 3; } float c; }"),
            "unknown: a declaration cannot be read at '3'");
}

TEST(Buffers, ANestedCbufferIsItsOwn) {
  EXPECT_THAT(buffersOf("cbuffer A { float a; cbuffer B { float2 b; } float c; }"),
              ElementsAre("cbuffer A 8", "cbuffer B 8"));
}

TEST(Buffers, BindlessOnesAreFoundInBodies) {
  EXPECT_THAT(buffersOf(R"(
    struct S { float a[2]; };
    struct R { float3 p; };
    template <typename T> T fetch(ByteAddressBuffer from) { return from.Load<T>(0); }
    void main(ByteAddressBuffer bytes) {
      ConstantBuffer<S> constants = ResourceDescriptorHeap[0];
      StructuredBuffer<S> elements = ResourceDescriptorHeap[1];
      S s = bytes.Load<S>(0);
      R r = fetch<R>(bytes);
      uint plain = bytes.Load<uint>(0);
    })"),
              testing::UnorderedElementsAre("cbuffer constants 20", "structured elements 8",
                                            "raw Load<S> 8", "raw Load<R> 12"));
}

TEST(Macros, AreThoseOfDxc) {
  EXPECT_EQ(valueOf("__HLSL_VERSION", "", "-HV 2018"), "2018");
  EXPECT_EQ(valueOf("__SHADER_TARGET_STAGE * 10 + __SHADER_TARGET_MINOR", "", "-T cs_6_6"), "56");
  EXPECT_EQ(valueOf("__SPIRV_MINOR_VERSION__", "", "-spirv -fspv-target-env=vulkan1.2"), "5");
  EXPECT_EQ(valueOf("A + B", "", "-D A -DB=2 /D B=3"), "4");
  EXPECT_EQ(valueOf("N", "#if defined(__cplusplus) || defined(_WIN32)\n#define N 1\n#else\n"
                         "#define N 2\n#endif"),
            "2");
}

TEST(Macros, LegacyExpansionComesBeforePasting) {
  const char* source = "#define TWO 2\n#define TENS(n) n##0";
  EXPECT_EQ(valueOf("TENS(TWO)", source, "-flegacy-macro-expansion"), "20");
  EXPECT_EQ(valueOf("TENS(TWO)", source), "'TWO0' is not defined");
}

TEST(Includes, LookBesideEachIncluderAndThenInTheFolders) {
  EXPECT_EQ(cleanLayoutOf(R"(
    #include "sub/inner.h"
    #include <far.h>
    cbuffer C { Near n; Far f; };
    //// sub/inner.h
    #include "near.h"
    //// near.h
    typedef float Near;
    //// far.h
    typedef float4 Far;
    //// lib/near.h
    typedef float4 Near;
    //// lib/far.h
    typedef float2 Far;)",
                          "-I lib"),
            "n@0 f@4 =12");
}

TEST(Includes, HasIncludeSeesTheSameFiles) {
  EXPECT_EQ(cleanLayoutOf(R"(
    #if __has_include("Here.h") && !__has_include("gone.h")
    cbuffer C { float a; };
    #endif
    //// here.h
    // Empty.)"),
            "a@0 =4");
}

} // namespace
} // namespace hlsl_layout::test
