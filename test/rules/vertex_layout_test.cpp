#include "analysis/model/text.h"
#include "test/support/sandbox.h"
#include "test/support/warnings.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace hlsl_layout::test {
namespace {

using testing::HasSubstr;

struct Mesh {
  const char* inputs = "float4 position : POSITION; float3 normal : NORMAL; float4 color : COLOR;";
  const char* normal = "DXGI_FORMAT_R32G32B32_FLOAT, 0, 12";
  const char* color = "DXGI_FORMAT_R32G32B32A32_FLOAT, 0, D3D11_APPEND_ALIGNED_ELEMENT";
  const char* stride = "sizeof(Vertex)";

  std::string files() const {
    return format(R"(
      //// mesh.hlsl
      struct In {{ {0} };
      float4 VS(In v) : SV_Position {{ return v.position * v.normal.z * v.color.a; }
      float4 PS() : SV_Target {{ return 1; }
      //// mesh.cpp
      #include <DirectXMath.h>
      struct Vertex {{ DirectX::XMFLOAT3 position, normal; DirectX::XMFLOAT4 color; };
      struct Mesh {{ void load(); void draw(); ID3D11InputLayout* layout; ID3D11Buffer* vertices; };
      void Mesh::load() {{
        D3D11_INPUT_ELEMENT_DESC elements[] = {{
          {{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0},
          {{"NORMAL", 0, {1}},
          {{"COLOR", 0, {2}}};
        ID3DBlob* code;
        D3DCompileFromFile(L"mesh.hlsl", nullptr, nullptr, "VS", "vs_5_0", 0, 0, &code, nullptr);
        device->CreateInputLayout(elements, 3, code->GetBufferPointer(), code->GetBufferSize(), &layout);
        Vertex corners[3];
        CD3D11_BUFFER_DESC desc(sizeof(corners), D3D11_BIND_VERTEX_BUFFER);
        D3D11_SUBRESOURCE_DATA data = {{corners};
        device->CreateBuffer(&desc, &data, &vertices);
      }
      void Mesh::draw() {{
        UINT stride = {3}, offset = 0;
        context->IASetInputLayout(layout);
        context->IASetVertexBuffers(0, 1, &vertices, &stride, &offset);
        context->Draw(3, 0);
      })",
                  inputs, normal, color, stride);
  }
  std::string warnings() const { return warningsOn(files()); }
};

TEST(VertexLayouts, ASoundOneMatchesItsStruct) {
  EXPECT_EQ(Mesh().warnings(), "");
  const nlohmann::json rows =
      Sandbox(Mesh().files()).run("pairs --format json .").json().at("vertexLayouts");
  ASSERT_EQ(rows.size(), 1U);
  EXPECT_EQ(rows[0].at("verdict"), "matches");
  EXPECT_EQ(rows[0].at("vertices"), "'Vertex', stride 40");
  EXPECT_EQ(rows[0].at("host").at("line"), 6);
}

TEST(VertexLayouts, FindsAWrongOffset) {
  EXPECT_EQ(Mesh{.normal = "DXGI_FORMAT_R32G32B32_FLOAT, 0, 4 * sizeof(float)"}.warnings(),
            "vertex-layout-mismatch: NORMAL of the vertex layout (mesh.cpp:7) has offset 16, which "
            "is 4 bytes into 'Vertex::normal'\n");
  EXPECT_THAT(
      Mesh{.normal = "DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(Vertex, position)"}.warnings(),
      HasSubstr("that of 'Vertex::position'; 'Vertex::normal' is at 12"));
}

TEST(VertexLayouts, AFormatMayBeWrittenWithItsEnum) {
  EXPECT_THAT(Mesh{.normal = "DXGI_FORMAT::DXGI_FORMAT_R32G32B32_FLOAT, 0, 16"}.warnings(),
              HasSubstr("4 bytes into 'Vertex::normal'"));
}

TEST(VertexLayouts, AnUnsafeFixCorrectsAnOffset) {
  const Sandbox sandbox(Mesh{.normal = "DXGI_FORMAT_R32G32B32_FLOAT, 0, 16"}.files());
  sandbox.run("check --fix --unsafe-fixes .");
  EXPECT_THAT(sandbox.read("mesh.cpp"), HasSubstr("DXGI_FORMAT_R32G32B32_FLOAT, 0, 12}"));
}

TEST(VertexLayouts, FindsAFormatThatIsTooShortOrOfAnotherKind) {
  EXPECT_THAT(Mesh{.color = "DXGI_FORMAT_R32G32B32_FLOAT, 0, 24"}.warnings(),
              HasSubstr("with 3 components, but the shader's 'color' has 4"));
  EXPECT_THAT(Mesh{.color = "DXGI_FORMAT_R8G8B8A8_UNORM, 0, 24"}.warnings(),
              HasSubstr("is R8G8B8A8_UNORM, but 'Vertex::color' is"));
  EXPECT_THAT(
      Mesh{.inputs = "float4 position : POSITION; float3 normal : NORMAL; uint4 color : COLOR;"}
          .warnings(),
      HasSubstr("gives floats, but the shader's 'color' is of uint"));
}

TEST(VertexLayouts, FindsAStrideThatIsNotTheStructs) {
  EXPECT_THAT(Mesh{.stride = "36"}.warnings(),
              HasSubstr("the vertex stride is 36 (mesh.cpp:18), but 'Vertex' takes 40 bytes"));
  EXPECT_EQ(Mesh{.stride = "40"}.warnings(), "");
}

TEST(VertexLayouts, FindsAnInputThatNothingFeedsUnlessAMacroDecidesIt) {
  EXPECT_THAT(
      Mesh{.inputs = "float4 position : POSITION; float3 normal : NORMAL; float4 color : COLOR1;"}
          .warnings(),
      HasSubstr("nothing feeds the input 'color': the vertex layout (mesh.cpp:6) has no COLOR1"));
  EXPECT_EQ(Mesh{.inputs =
                     "float4 position : POSITION; float3 normal : NORMAL; float4 color : COLOR;\n"
                     "#ifndef RIGID\nuint4 joints : BLENDINDICES;\n#endif\nuint id : SV_VertexID;"}
                .warnings(),
            "");
}

TEST(VertexLayouts, AShaderMayTakeFewerComponents) {
  EXPECT_EQ((Mesh{.normal = "DXGI_FORMAT_R32G32B32A32_FLOAT, 0, 12",
                  .color = "DXGI_FORMAT_R32G32B32A32_FLOAT, 0, 24"}
                 .warnings()),
            "");
}

TEST(VertexLayouts, AnOffsetOfRunTimeIsNotCompared) {
  const Mesh mesh{.normal = "DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetInFile()"};
  EXPECT_EQ(mesh.warnings(), "");
  EXPECT_THAT(
      Sandbox(mesh.files()).run("pairs .").out,
      HasSubstr("vertex layout of VS: not compared, because a number is known only at run time"));
}

TEST(VertexLayouts, TheByteMapDrawsTheLayoutBesideTheStruct) {
  const std::string page =
      Sandbox(Mesh{.stride = "36"}.files()).run("show --format html mesh.hlsl").out;
  EXPECT_THAT(page, HasSubstr("NORMAL, R32G32B32_FLOAT: offset 12, size 12"));
  EXPECT_THAT(page, HasSubstr("C++ Vertex"));
  EXPECT_THAT(page, HasSubstr("the vertex stride is 36"));
}

std::string vulkanMeshWith(const char* parts) {
  return warningsOn(format(R"(
    //// shaders/mesh.vert
    // dxc: -T vs_6_0 -spirv
    struct In {{ [[vk::location(0)]] float3 position : A; [[vk::location(1)]] float2 uv : B; };
    float4 main(In v) : SV_Position {{ return float4(v.position, v.uv.y); }
    //// vertex.h
    enum class Part {{ Position, Normal, Uv };
    struct Vertex {{ float position[3], normal[3], uv[2]; };
    std::vector<VkVertexInputAttributeDescription> describe(const std::vector<Part>& parts);
    //// vertex.cpp
    #include "vertex.h"
    static VkVertexInputAttributeDescription describe(uint32_t location, Part part) {{
      switch (part) {{
      case Part::Position: return {{location, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, position)};
      case Part::Normal: return {{location, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, normal)};
      default: return {{location, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(Vertex, uv)};
      }
    }
    std::vector<VkVertexInputAttributeDescription> describe(const std::vector<Part>& parts) {{
      std::vector<VkVertexInputAttributeDescription> all;
      for (Part part : parts) all.push_back(describe(uint32_t(all.size()), part));
      return all;
    }
    //// mesh.cpp
    #include "vertex.h"
    void setUp() {{
      const auto attributes = describe({{{0}});
      VkVertexInputBindingDescription binding{{0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX};
      VkPipelineVertexInputStateCreateInfo input{{.vertexBindingDescriptionCount = 1, .pVertexBindingDescriptions = &binding,
        .vertexAttributeDescriptionCount = (uint32_t)attributes.size(), .pVertexAttributeDescriptions = attributes.data()};
      VkPipelineShaderStageCreateInfo stage{{};
      stage.module = loadModule(folder() + "mesh.vert.spv");
      VkGraphicsPipelineCreateInfo info{{.stageCount = 1, .pStages = &stage, .pVertexInputState = &input};
      vkCreateGraphicsPipelines(device, cache, 1, &info, nullptr, &pipeline);
    })",
                           parts));
}

TEST(VertexLayouts, FollowsVulkansThroughHelpersOfOtherFiles) {
  EXPECT_EQ(vulkanMeshWith("Part::Position, Part::Uv"), "");
  EXPECT_THAT(vulkanMeshWith("Part::Position"), HasSubstr("nothing feeds the input 'uv'"));
  EXPECT_THAT(vulkanMeshWith("Part::Position, Part::Normal, Part::Uv"),
              HasSubstr("location 1 ('uv') of the vertex layout (vertex.cpp:5) has offset 12"));
}

TEST(VertexLayouts, NamesTheCallThatDescribesAnElement) {
  const Sandbox sandbox(R"(//// mesh.hlsl
    float4 main(float3 place : POSITION, float3 normal : NORMAL) : SV_Position { return float4(place, normal.x); }
    //// mesh.cpp
    D3D11_INPUT_ELEMENT_DESC element(const char* name, DXGI_FORMAT format, UINT offset) {
      return {name, 0, format, 0, offset};
    }
    void setUp() {
      D3DCompileFromFile(L"mesh.hlsl", nullptr, nullptr, "main", "vs_5_0", 0, 0, &code, nullptr);
      const D3D11_INPUT_ELEMENT_DESC layout[] = {element("POSITION", DXGI_FORMAT_R32G32B32_FLOAT, 0),
                                                 element("NORMAL", DXGI_FORMAT_R32G32B32_FLOAT, 8)};
      device->CreateInputLayout(layout, 2, code->GetBufferPointer(), code->GetBufferSize(), &made);
    })");
  EXPECT_THAT(sandbox.run("check").out, HasSubstr("C++ says so here, in a call of 'element'"));
}

TEST(VertexLayouts, ALayoutForVerticesFromAFileIsNotHeldToAnotherStruct) {
  EXPECT_EQ(warningsOn(R"(
    float4 main(float3 place : POSITION, float3 normal : NORMAL) : SV_Position { return float4(place, normal.x); }
    //// layouts.cpp
    const D3D11_INPUT_ELEMENT_DESC packed[] = {{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0},
                                               {"NORMAL", 0, DXGI_FORMAT_R10G10B10A2_UNORM, 0, 12}};
    //// draw.cpp
    struct MirrorVertex { float position[3], normal[3]; };
    void bindMirror() { UINT stride = sizeof(MirrorVertex); context->IASetVertexBuffers(0, 1, &mirror, &stride, &zero); }
    void bindMesh() { UINT stride = strideInFile(); context->IASetVertexBuffers(0, 1, &mesh, &stride, &zero); })"),
            "");
}

TEST(VertexLayouts, FindsTheStructOfALayoutThatIsFilledFieldByField) {
  const auto withFormat = [](const char* stored) {
    return warningsOn(format(R"(
      //// color.hlsl
      float4 main(float4 place : POSITION, float4 tint : COLOR) : SV_Position {{ return place * tint; }
      //// shader.cpp
      void Shader::load(WCHAR* file) {{
        D3D11_INPUT_ELEMENT_DESC elements[2];
        elements[0].SemanticName = "POSITION"; elements[0].Format = DXGI_FORMAT_{0}; elements[0].AlignedByteOffset = 0;
        elements[1].SemanticName = "COLOR"; elements[1].Format = DXGI_FORMAT_R32G32B32A32_FLOAT;
        elements[1].AlignedByteOffset = D3D11_APPEND_ALIGNED_ELEMENT;
        device->CreateInputLayout(elements, sizeof(elements) / sizeof(elements[0]), code(file), 0, &layout);
      }
      //// model.cpp
      struct Corner {{ float position[3]; float color[4]; };
      struct Glyph {{ float position[2]; float uv[2]; };
      template <typename T> void bind() {{ UINT stride = sizeof(T); context->IASetVertexBuffers(0, 1, &buffer, &stride, &zero); }
      void drawAll() {{ bind<Corner>(); bind<Glyph>(); })",
                             stored));
  };
  EXPECT_EQ(withFormat("R32G32B32_FLOAT"), "");
  EXPECT_THAT(withFormat("R32G32B32A32_FLOAT"), HasSubstr("'Corner::"));
}

TEST(VertexLayouts, AnAddressInANullObjectIsAnOffset) {
  for (const std::string cast : {"(size_t)(&((Vertex*)0)->", "((size_t)&(((Vertex *)nullptr)->",
                                 "UINT(&static_cast<Vertex*>(NULL)->"}) {
    const auto warningsWith = [&](const char* member) {
      const std::string normal = format("DXGI_FORMAT_R32G32B32_FLOAT, 0, {0}{1}{2}", cast, member,
                                        cast.starts_with("((") ? "))" : ")");
      return Mesh{.normal = normal.c_str()}.warnings();
    };
    EXPECT_EQ(warningsWith("normal"), "") << cast;
    EXPECT_THAT(warningsWith("position"), HasSubstr("that of 'Vertex::position'")) << cast;
  }
}

constexpr const char* twoVertexShaders = R"(
  //// lit.hlsl
  float4 main(float4 place : POSITION, float3 normal : NORMAL) : SV_Position { return place * normal.x; }
  //// flat.hlsl
  float4 main(float4 place : POSITION) : SV_Position { return place; }
)";

TEST(VertexLayouts, TellsShadersApartByTheirKeysInAMap) {
  const auto warningsFor = [](const char* key) {
    return warningsOn(format(R"({0}//// app.cpp
      std::map<std::string, ID3DBlob*> code;
      void load() {{ code["lit"] = compile("lit.hlsl"); code["flat"] = compile("flat.hlsl"); }
      void build() {{
        D3D11_INPUT_ELEMENT_DESC elements[] = {{{{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0}};
        device->CreateInputLayout(elements, 1, code["{1}"]->GetBufferPointer(), 0, &layout);
      })",
                             twoVertexShaders, key));
  };
  EXPECT_EQ(warningsFor("flat"), "");
  EXPECT_THAT(warningsFor("lit"), HasSubstr("nothing feeds the input 'normal'"));
}

TEST(VertexLayouts, FindsEachLayoutOfAMapByItsKey) {
  const auto warningsFor = [](const char* chosen) {
    return warningsOn(format(R"({0}//// app.cpp
      enum class Kind {{ Flat, Lit };
      const std::unordered_map<Kind, std::vector<D3D11_INPUT_ELEMENT_DESC>> layouts = {{
        {{Kind::Lit, {{{{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0}, {{"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 12}}},
        {{Kind::Flat, {{{{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0}}}};
      void build() {{
        const auto& elements = layouts{1};
        device->CreateInputLayout(elements.data(), elements.size(), compile("lit.hlsl"), 0, &layout);
      })",
                             twoVertexShaders, chosen));
  };
  EXPECT_EQ(warningsFor(".at(Kind::Lit)"), "");
  EXPECT_EQ(warningsFor("[anyKind()]"), "");
  for (const char* flat : {".at(Kind::Flat)", "[Kind::Flat]"})
    EXPECT_THAT(warningsFor(flat), HasSubstr("nothing feeds the input 'normal'")) << flat;
}

TEST(VertexLayouts, FindsElementsThatArePushedIntoAStructOfTheEngine) {
  const auto warningsFor = [](const char* before) {
    return warningsOn(format(R"({0}//// pass.h
      struct PassDesc {{ int samples; std::vector<D3D12_INPUT_ELEMENT_DESC> inputs; };
      void addDefaults(PassDesc& desc);
      //// app.cpp
      #include "pass.h"
      void build() {{
        PassDesc desc;
        {1}
        desc.inputs.push_back({{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0, D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA, 0});
        desc.inputs.push_back({{"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 8, D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA, 0});
      })",
                             twoVertexShaders, before));
  };
  EXPECT_THAT(warningsFor(""), HasSubstr("has offset 8, inside POSITION"));
  EXPECT_EQ(warningsFor("addDefaults(desc);"), "");
}

TEST(VertexLayouts, FeedsAShaderThatHasOnlyStructsForParameters) {
  EXPECT_THAT(warningsOn(R"(
    //// lit.hlsl
    struct In { float4 place : POSITION; float3 normal : NORMAL; };
    struct Out { float4 place : SV_Position; };
    void main(in In v, out Out result) { result.place = v.place * v.normal.x; }
    //// app.cpp
    void build() {
      D3D11_INPUT_ELEMENT_DESC elements[] = {{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0}};
      device->CreateInputLayout(elements, 1, compile("lit.hlsl"), 0, &layout);
    })"),
              HasSubstr("nothing feeds the input 'normal'"));
}

TEST(VertexLayouts, ASwallowedLineOfTheProgramCountsOnlyBesideAFault) {
  const auto warningsFor = [](const char* afterPosition, const char* afterBuild) {
    return warningsOn(format(R"({0}//// app.cpp
      void build() {{
        D3D11_INPUT_ELEMENT_DESC elements[] = {{
          {{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0}, {1}
          {{"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 12},
        };
        device->CreateInputLayout(elements, _countof(elements), compile("lit.hlsl"), 0, &layout); {2}
        ++builds;
      })",
                             twoVertexShaders, afterPosition, afterBuild));
  };
  EXPECT_EQ(warningsFor("", "// \x95\x5C"), "");
  EXPECT_THAT(warningsFor("// \x95\x5C", ""), HasSubstr("comment-swallows-line"));
}

TEST(VertexLayouts, AMemberThatEachSubclassFillsNamesNoShader) {
  EXPECT_EQ(warningsOn(format(R"({0}//// app.cpp
    struct Base {{ ID3DBlob* code; };
    struct Lit : Base {{ void load() {{ code = compile("lit.hlsl"); } };
    struct Flat : Base {{
      void load() {{ code = compile("flat.hlsl"); }
      void build() {{
        D3D11_INPUT_ELEMENT_DESC elements[] = {{{{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0}};
        device->CreateInputLayout(elements, 1, code->GetBufferPointer(), 0, &layout);
      }
    };)",
                              twoVertexShaders)),
            "");
}

TEST(VertexLayouts, FindsTheVertexThatHasGainedAMemberWhichTheLayoutLacks) {
  const auto warningsFor = [](const char* members, const char* otherLayout) {
    return warningsOn(format(R"({0}//// app.cpp
      struct MeshVertex {{ {1} };
      struct SkyVertex {{ float pos[3]; };
      void build() {{
        D3D11_INPUT_ELEMENT_DESC lit[] = {{{{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0}, {{"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 12}};
        device->CreateInputLayout(lit, 2, compile("lit.hlsl"), 0, &layout);
        D3D11_INPUT_ELEMENT_DESC other[] = {{{{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0}, {2}};
        device->CreateInputLayout(other, _countof(other), compile("flat.hlsl"), 0, &flatLayout);
      }
      void bindMesh() {{ UINT stride = sizeof(MeshVertex); context->IASetVertexBuffers(0, 1, &mesh, &stride, 0); }
      void bindSky() {{ UINT stride = sizeof(SkyVertex); context->IASetVertexBuffers(0, 1, &sky, &stride, 0); })",
                             twoVertexShaders, members, otherLayout));
  };
  EXPECT_EQ(warningsFor("float pos[3], normal[3], uv[2];", ""), "");
  EXPECT_THAT(warningsFor("float pos[3], uv[2], normal[3];", ""),
              HasSubstr("'MeshVertex::normal' is at 20"));
  EXPECT_EQ(warningsFor("float pos[3], uv[2], normal[3];",
                        R"({"TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, 0, 12},
                           {"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 20})"),
            "");
}

TEST(VertexLayouts, TakesAVertexOfItsNamesOnlyIfTheProgramAsksForItsSize) {
  const auto warningsFor = [](const char* bytes) {
    return warningsOn(format(R"({0}//// model.h
      struct Vertex {{ float pos[4], normal[3]; };
      //// model.cpp
      #include "model.h"
      void load() {{ allocate({1}); }
      //// app.cpp
      void build() {{
        D3D11_INPUT_ELEMENT_DESC lit[] = {{{{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0}, {{"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 12}};
        device->CreateInputLayout(lit, 2, compile("lit.hlsl"), 0, &layout);
      })",
                             twoVertexShaders, bytes));
  };
  EXPECT_EQ(warningsFor("24"), "");
  EXPECT_THAT(warningsFor("sizeof(Vertex)"), HasSubstr("'Vertex::normal' is at 16"));
}

TEST(VertexLayouts, FindsTheVertexWhoseSizeIsKeptAsAStride) {
  const auto warningsFor = [](const char* members) {
    return warningsOn(format(R"({0}//// vertex.h
      struct MeshVertex {{ {1} };
      //// app.cpp
      #include "vertex.h"
      struct App {{ void fill(Geometry* geometry); void build(); void draw(Geometry* geometry); D3D11_INPUT_ELEMENT_DESC elements[2] = {{}; };
      void App::fill(Geometry* geometry) {{ geometry->byteStride = sizeof(MeshVertex); }
      void App::build() {{
        elements[0].SemanticName = "POSITION"; elements[0].Format = DXGI_FORMAT_R32G32B32_FLOAT; elements[0].AlignedByteOffset = 0;
        elements[1].SemanticName = "NORMAL"; elements[1].Format = DXGI_FORMAT_R32G32B32_FLOAT; elements[1].AlignedByteOffset = 12;
        device->CreateInputLayout(elements, 2, compile("lit.hlsl"), 0, &layout);
      }
      void App::draw(Geometry* geometry) {{
        UINT stride = strideOf(geometry);
        context->IASetInputLayout(layout);
        context->IASetVertexBuffers(0, 1, &vertices, &stride, &zero);
        context->Draw(3, 0);
      })",
                             twoVertexShaders, members));
  };
  EXPECT_EQ(warningsFor("float position[3], normal[3], padding[2];"), "");
  EXPECT_THAT(warningsFor("float position[4], normal[3];"),
              HasSubstr("'MeshVertex::normal' is at 16"));
  EXPECT_THAT(warningsFor("float normal[3], position[3];"),
              HasSubstr("that of 'MeshVertex::normal'"));
}

TEST(VertexLayouts, OneWithoutOffsetsOnlyStandsForAShadersInputs) {
  const auto warningsFor = [](const char* offset) {
    return warningsOn(format(R"({0}//// app.cpp
      void build() {{
        D3D11_INPUT_ELEMENT_DESC elements[] = {{{{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT{1}},
                                               {{"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT{1}}};
        device->CreateInputLayout(elements, 2, compile("lit.hlsl"), 0, &layout);
      })",
                             twoVertexShaders, offset));
  };
  EXPECT_EQ(warningsFor(""), "");
  EXPECT_THAT(warningsFor(", 0, 0"), HasSubstr("inside POSITION"));
}

TEST(VertexLayouts, APathMeansTheShaderInThatVeryFolder) {
  EXPECT_EQ(warningsOn(R"(
    //// sky/dome.hlsl
    float4 main(float4 place : POSITION) : SV_Position { return place; }
    //// sky/new/dome.hlsl
    float4 main(float4 place : POSITION, float2 uv : TEXCOORD) : SV_Position { return place * uv.x; }
    //// app.cpp
    void build() {
      D3D11_INPUT_ELEMENT_DESC elements[] = {{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0}};
      device->CreateInputLayout(elements, 1, compile("sky/dome.hlsl"), 0, &layout);
    })"),
            "");
}

} // namespace
} // namespace hlsl_layout::test
