#include "analysis/fixes/edit_chain.h"
#include "analysis/model/text.h"
#include "test/support/fog_project.h"

#include <random>

namespace hlsl_layout::test {
namespace {

using testing::HasSubstr;

constexpr const char* mendAll = "check --fix --unsafe-fixes";

/// A buffer `C` and its named mirror. `code` follows the struct.
std::string namedPair(const std::string& shader, const std::string& host,
                      const std::string& code = "", const std::string& file = "c.h") {
  return format(
      "// hlsl-layout: mirror {0} C\ncbuffer C {{ {1} };\n//// {0}\nstruct C {{ {2} };\n{3}", file,
      shader, host, code);
}

std::string membersIn(const std::string& text) {
  const std::size_t begin = text.find("C { ") + 4;
  return text.substr(begin, text.find(" };\n", begin) - begin);
}

/// "shader's members | host's members" afterwards.
std::string mended(const std::string& shader, const std::string& host, const std::string& code = "",
                   const std::string& file = "c.h") {
  const Sandbox sandbox(namedPair(shader, host, code, file));
  const Outcome outcome = sandbox.run(mendAll);
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  return membersIn(sandbox.read("a.hlsl")) + " | " + membersIn(sandbox.read(file));
}

TEST(Mending, TurnsEachRemedyIntoAFix) {
  EXPECT_EQ(mended("float2 a; float3 b;", "float a[2]; float b[3];"),
            "float2 a; float3 b; | float a[2]; float pad0[2]; float b[3];");
  EXPECT_EQ(mended("float a; float b; float c;", "float a, c;"),
            "float a; float b; float c; | float a; float b; float c;");
  EXPECT_EQ(mended("float a; uint b;", "float a; float b;"),
            "float a; uint b; | float a; unsigned int b;");
  EXPECT_EQ(mended("float4 a[3]; float b;", "float a[2][4]; float b;"),
            "float4 a[3]; float b; | float a[3][4]; float b;");
  EXPECT_EQ(mended("float nearZ; float farZ;", "float farZ; float nearZ;"),
            "float nearZ; float farZ; | float nearZ; float farZ;");
  EXPECT_EQ(mended("float a; float b;", "float a; float pad[3]; float b;"),
            "float a; float b; | float a; float b;");
  EXPECT_EQ(mended("float a[2]; float4 b;", "float a[2]; float b[4];"),
            "float a[2]; float4 b; | float a[2][4]; float b[4];");
}

TEST(Mending, ChangesTheShaderWhereThatSparesTheHostsCode) {
  EXPECT_EQ(mended("float a; float c;", "float a; int b; float c;", "void f(C& c) { c.b = 1; }"),
            "float a; int b; float c; | float a; int b; float c;");
  EXPECT_EQ(mended("float3 a; float b;", "float a[4]; float b;"),
            "float3 a; float C_pad1; float b; | float a[4]; float b;");
  EXPECT_EQ(mended("float4 a[2]; float b;", "float a[8][4]; float b;"),
            "float4 a[8]; float b; | float a[8][4]; float b;");
}

TEST(Mending, UsesTheStructsOwnTypesAndNaming) {
  const Sandbox sandbox(R"(// hlsl-layout: mirror c.h C
cbuffer C { float3 g_SunDir; float2 g_FogRange; float3 g_FogTint; float g_FogDensity; };)");
  const std::string head = "#include <DirectXMath.h>\r\nstruct C {\r\n";
  sandbox.write("c.h", head + "\tDirectX::XMFLOAT3 m_sun_dir = {}; // é\r\n\tfloat _pad1;\r\n"
                              "\t// Linear.\r\n\tDirectX::XMFLOAT3 m_fog_tint = {};\r\n"
                              "\tfloat m_fog_density = 1;\r\n};\r\n");
  EXPECT_THAT(sandbox.run(mendAll).err, HasSubstr("your code must still fill 'm_fog_range'"));
  EXPECT_EQ(sandbox.read("c.h"),
            head + "\tDirectX::XMFLOAT3 m_sun_dir = {}; // é\r\n\tfloat _pad1;\r\n"
                   "\tDirectX::XMFLOAT2 m_fog_range{};\r\n\tfloat _pad2[2]{};\r\n"
                   "\t// Linear.\r\n\tDirectX::XMFLOAT3 m_fog_tint = {};\r\n"
                   "\tfloat m_fog_density = 1;\r\n};\r\n");
}

TEST(Mending, KeepsAConstantBuffersSizeAWholeNumberOfRows) {
  EXPECT_EQ(mended("float a; float b; float c;", "float a; float c; float pad[2];"),
            "float a; float b; float c; | float a; float b; float c; float pad[1];");
}

TEST(Mending, WritesCSharp) {
  EXPECT_EQ(mended("float a; float4 b; uint c;",
                   "public float a; public System.Numerics.Vector4 b; public float c;", "", "c.cs"),
            "float a; float4 b; uint c; | public float a; public float pad0; public float pad1; "
            "public float pad2; public System.Numerics.Vector4 b; public uint c;");
}

TEST(Mending, NeverShiftsMembersUnderAListOfValues) {
  EXPECT_EQ(mended("float a; float4 b;", "float a; float b[4];", "C c = {1, {2, 3, 4, 5}};"),
            "float a; float4 b; | float a; alignas(16) float b[4];");
  EXPECT_EQ(mended("float nearZ; float farZ;", "float farZ; float nearZ;", "C c = {9, 1};"),
            "float farZ; float nearZ; | float farZ; float nearZ;");

  const Sandbox sandbox(
      namedPair("float a; float b; float c;", "float a; float c;", "C c = {1, 2};"));
  editFile(sandbox, "a.hlsl", "};", "};\nfloat4 main() : SV_Target { return b; }");
  const Outcome outcome = sandbox.run(mendAll);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("c.h:2 may count on the order of the members of 'C'"));
}

TEST(Mending, OnlyDoubtsAListThatIsFarFetched) {
  const Sandbox sandbox(namedPair("float a; float b; float c;", "float a; float c;", R"(
    struct Frame { C scene; };
    namespace game::scene { void run() { draw({1, 2}); } }
    template <class T, class... Values> T* make(Values... values) { return new T(values...); }
    C* fresh() { return make<C>(); })"));
  const Outcome outcome = sandbox.run(mendAll);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("c.h:5 may count on the order"));
}

TEST(Mending, EditsAShaderInARawStringAndSeesWhatItUses) {
  const auto program = [](const std::string& members) {
    return R"cpp(const char* source = R"(
cbuffer Sharpen : register(b0) {
  float amount;
)cpp" + members +
           R"cpp(  float radius;
  int passes;
};
float4 main() : SV_Target { return amount * radius * passes; }
)";
struct Sharpen { float amount; float contrast; float radius; int passes; };
void upload(Sharpen& all) { all.contrast = 1; UpdateBuffer(&all); }
)cpp";
  };
  const Sandbox sandbox;
  sandbox.write("sharpen.cpp", program(""));
  const Outcome outcome = sandbox.run(mendAll);
  EXPECT_EQ(sandbox.read("sharpen.cpp"), program("  float Sharpen_pad1;\n")) << outcome.err;
}

TEST(Mending, BreaksNoOtherReadersPair) {
  const Sandbox sandbox(namedPair("float a; uint b;", "float a; float b;") +
                        "\n//// b.hlsl\n// hlsl-layout: mirror c.h C\ncbuffer C { float a, b; };");
  const std::string header = sandbox.read("c.h");
  EXPECT_THAT(sandbox.run(std::string(mendAll) + " a.hlsl").err,
              HasSubstr("not fixed, since it would harm b.hlsl"));
  EXPECT_EQ(sandbox.read("c.h"), header);
}

TEST(Mending, TrimsAStaleShaderWhereTheHostServesAnother) {
  const std::string element = "// hlsl-layout: mirror c.h C\nstruct C { float4 a;";
  const std::string ending = " };\nStructuredBuffer<C> all;\n";
  const Sandbox sandbox(element + " uint b; float pad[3];" + ending + "//// b.hlsl\n" + element +
                        ending + "//// c.h\nstruct C { float a[4]; };");
  EXPECT_EQ(sandbox.run(mendAll).status, 0);
  EXPECT_EQ(sandbox.read("a.hlsl"), element + ending);
}

TEST(Mending, KeepsAFixOnlyIfThePairThenMatches) {
  const Sandbox sandbox(
      namedPair("float2 a; float3 b; float4 c;", "float a[2]; float b[3]; Gone c;"));
  const std::string header = sandbox.read("c.h");
  EXPECT_THAT(sandbox.run(mendAll).err, HasSubstr("match would be unknown"));
  EXPECT_EQ(sandbox.read("c.h"), header);
}

TEST(Mending, PadsASharedHeaderForBothLanguages) {
  const auto check = [](const std::string& members) {
    const Sandbox sandbox(R"(#include "c.h"
      ConstantBuffer<C> c;
      float4 main() : SV_Target { return c.b; }
      //// hlsl-layout.json
      {"rules": {"cbuffer-padding": "off"}}
      //// main.cpp
      #include "c.h"
      //// c.h
      #ifdef __cplusplus
      struct float4 { float x, y, z, w; };
      #endif
      struct C { )" + members +
                          R"( };
      #ifdef __cplusplus
      static_assert(sizeof(C) <= 65536);
      #endif)");
    const Outcome outcome = sandbox.run(mendAll);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return membersIn(sandbox.read("c.h"));
  };
  EXPECT_EQ(check("float a; float pad[3]; float4 b;"),
            "float a; float pad1; float pad2; float pad3; float4 b;");
  EXPECT_EQ(check("int a; int d; float4 b;"), "int a; int d; float pad0; float pad1; float4 b;");
}

TEST(Mending, MendsAnInferredPairButOnlyWithUnsafeFixes) {
  const Sandbox sandbox(brokenFog);
  EXPECT_EQ(sandbox.run("check --fix").status, 1);
  EXPECT_THAT(sandbox.run("check --format sarif").out, HasSubstr("float pad0[2];"));
  EXPECT_EQ(sandbox.run(mendAll).status, 0);
  EXPECT_THAT(sandbox.run("pairs").out, HasSubstr("FogConstants: matches"));
}

TEST(Mending, CorrectsASizeInACall) {
  const Sandbox sandbox(R"(//// shaders/pick.hlsl
    struct Ids { uint mesh; uint material; uint lod; };
    ConstantBuffer<Ids> ids : register(b1);
    uint4 main() : SV_Target { return uint4(ids.mesh, ids.material, ids.lod, 0); }
    //// src/device.cpp
    void setUp() { CD3DX12_ROOT_PARAMETER all[1]; all[0].InitAsConstants(2, 1); }
    //// src/pick.cpp
    struct Ids { unsigned mesh, material, lod; };
    void draw(Ids ids) { Load("shaders/pick.hlsl"); list->SetGraphicsRoot32BitConstants(0, 3, &ids, 0); })");
  EXPECT_EQ(sandbox.run("check --fix --fail-on warning").status, 1);
  const Outcome outcome = sandbox.run(std::string(mendAll) + " --fail-on warning");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(sandbox.read("src/device.cpp"), HasSubstr("InitAsConstants(3, 1)"));
}

TEST(Mending, CorrectsOneOffsetAfterAnother) {
  const auto program = [](int normal, int color) {
    return format(R"(struct Vertex {{ float position[3]; float normal[3]; float color[4]; };
void draw() {{
  const D3D11_INPUT_ELEMENT_DESC layout[] = {{
    {{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0},
    {{"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, {0}},
    {{"COLOR", 0, DXGI_FORMAT_R32G32B32A32_FLOAT, 0, {1}}};
  Compile("mesh.hlsl");
  device->CreateInputLayout(layout, 3, code, size, &made);
  UINT stride = sizeof(Vertex), start = 0;
  context->IASetVertexBuffers(0, 1, &buffer, &stride, &start);
})",
                  normal, color);
  };
  const Sandbox sandbox(R"(//// mesh.hlsl
    float4 main(float3 position : POSITION, float3 normal : NORMAL, float4 color : COLOR)
        : SV_Position { return float4(position + normal, 1) * color; })");
  sandbox.write("mesh.cpp", program(16, 32));
  const Outcome outcome = sandbox.run(mendAll);
  EXPECT_EQ(sandbox.read("mesh.cpp"), program(12, 24)) << outcome.out << outcome.err;
}

TEST(Mending, DoesNotRepackABufferAwayFromItsMirror) {
  const Sandbox sandbox(
      namedPair("float a; float4 b; float c;", "float a; float pad[3]; float b[4]; float c;"));
  const std::string shader = sandbox.read("a.hlsl");
  const Outcome outcome = sandbox.run(mendAll);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("'C' in c.h would have to follow"));
  EXPECT_EQ(sandbox.read("a.hlsl"), shader);
}

TEST(EditChain, GivesEditsOfTheFirstTextThatComeToTheLast) {
  std::mt19937 random(7);
  for (int round = 0; round < 300; ++round) {
    const std::string path = "/nowhere/a.h";
    const auto first = std::make_shared<const SourceFile>(path, "0123456789abcdefghij");
    SourceStore store({{path, first}});
    EditChain chain(store);
    std::string text = first->text();
    for (int step = 0; step < 6; ++step) {
      const SourceFile now(path, text);
      const auto begin = static_cast<std::uint32_t>(random() % (text.size() + 1));
      const auto end =
          static_cast<std::uint32_t>(std::min<std::size_t>(text.size(), begin + (random() % 4)));
      const TextEdit edit{{&now, begin, end},
                          std::string(random() % 4, static_cast<char>('A' + step))};
      ASSERT_TRUE(chain.add({edit}));
      text = applyEdits(now, {edit});
      ASSERT_EQ(applyEdits(*first, chain.edits()), text);
    }
    EXPECT_FALSE(chain.add({{{first.get(), 0, 0}, "stale"}}) && text != first->text());
  }
}

} // namespace
} // namespace hlsl_layout::test
