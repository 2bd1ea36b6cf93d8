#include "analysis/model/text.h"
#include "test/support/warnings.h"

#include <gmock/gmock.h>

namespace hlsl_layout::test {
namespace {

std::string drawnWith(const char* setUp, const char* draw, const char* more = "") {
  return warningsOn(format(R"(
    //// shaders/pick.hlsl
    struct Ids {{ uint mesh; uint material; uint lod; };
    ConstantBuffer<Ids> ids : register(b1);
    uint4 main() : SV_Target {{ return uint4(ids.mesh, ids.material, ids.lod, 0); }
    //// src/device.cpp
    void setUp() {{ CD3DX12_ROOT_PARAMETER parameters[2]; CD3DX12_DESCRIPTOR_RANGE range; {0} }
    //// src/pick.cpp
    void draw() {{ struct Ids {{ unsigned mesh, material, lod{2}; } ids; {1} })",
                           setUp, draw, more));
}

TEST(HostSizes, RootConstantsMustHoldTheBufferAndWhatIsSet) {
  const char* set = "list->SetRootConstants(0, ids);";
  EXPECT_EQ(drawnWith("parameters[0].InitAsConstants(2, 1);", set),
            "root-constants-too-few: 'ids' needs 12 bytes of root constants, but 'InitAsConstants' "
            "allows 8 (device.cpp:1); 'lod' at byte 8 is cut off, and the shader reads it\n");
  EXPECT_EQ(drawnWith("parameters[0].InitAsConstants(3, 1);", set), "");
  EXPECT_EQ(drawnWith("parameters[0].InitAsConstants(2, 1, 5);", set), "");
  EXPECT_THAT(drawnWith("parameters[0].InitAsConstants(3, 1);", set, ", extra"),
              testing::HasSubstr("16 bytes of root constants are set for 'ids' (pick.cpp:1)"));
  EXPECT_THAT(drawnWith("parameters[0].InitAsConstants(3, 1);",
                        "list->SetGraphicsRoot32BitConstants(0, 2, &ids, 0);"),
              testing::HasSubstr("'SetGraphicsRoot32BitConstants' allows 8"));
}

TEST(HostSizes, ARegisterWithAnotherUseIsNotCompared) {
  EXPECT_THAT(drawnWith("parameters[0].InitAsConstants(2, 1);", ""),
              testing::HasSubstr("allows 8"));
  EXPECT_EQ(
      drawnWith("parameters[0].InitAsConstants(2, 1); other.InitAsConstantBufferView(1);", ""), "");
  EXPECT_EQ(
      drawnWith(
          "parameters[0].InitAsConstants(2, 1); range.Init(D3D12_DESCRIPTOR_RANGE_TYPE_CBV, 2, 0);",
          ""),
      "");
  EXPECT_EQ(drawnWith("parameters[0].InitAsConstants(count(), 1);", ""), "");
}

TEST(HostSizes, APushConstantRangeOfTheStageMustCoverTheBlock) {
  const auto pushedWith = [](const char* ranges) {
    return warningsOn(format(R"(
      //// sprite.hlsl
      // dxc: -T vs_6_0 -spirv
      struct Push {{ float4 place; float4 tint; };
      [[vk::push_constant]] Push push;
      float4 main() : SV_Position {{ return push.place * push.tint; }
      //// sprite.cpp
      void setUp() {{ {0} })",
                             ranges));
  };
  EXPECT_THAT(
      pushedWith("VkPushConstantRange a{VK_SHADER_STAGE_VERTEX_BIT, 0, 4 * sizeof(float)};"),
      testing::HasSubstr("allows 16 (sprite.cpp:1); 'tint' at byte 16 is cut off"));
  EXPECT_EQ(pushedWith("VkPushConstantRange a{VK_SHADER_STAGE_VERTEX_BIT, 0, 32};"), "");
  EXPECT_EQ(pushedWith("VkPushConstantRange a{VK_SHADER_STAGE_FRAGMENT_BIT, 0, 16};"), "");
}

TEST(HostSizes, BufferSizesAreWholeRowsAndStridesExact) {
  const auto madeWith = [](const char* code) {
    return warningsOn(format(R"(
      //// view.hlsl
      cbuffer View {{ float4 eye; float seconds; };
      struct Light {{ float3 color; float range; float angle; };
      StructuredBuffer<Light> lights;
      float4 main() : SV_Target {{ return eye * seconds * lights[0].angle; }
      //// view.cpp
      struct View {{ float eye[4]; float seconds; };
      struct Light {{ float color[3]; float range; float angle; };
      void setUp() {{ {0} })",
                             code));
  };
  EXPECT_EQ(madeWith("CD3D11_BUFFER_DESC desc(sizeof(View), D3D11_BIND_CONSTANT_BUFFER);"),
            "buffer-size-mismatch: 'ByteWidth' for 'View' is 20 (view.cpp:3), but it must be a "
            "multiple of 16; round it up to 32\n");
  EXPECT_THAT(
      madeWith("D3D12_CONSTANT_BUFFER_VIEW_DESC view; view.SizeInBytes = sizeof(View) + 12;"),
      testing::HasSubstr("multiple of 256"));
  EXPECT_THAT(madeWith("CD3D11_BUFFER_DESC desc(sizeof(View) & ~15, D3D11_BIND_CONSTANT_BUFFER);"),
              testing::HasSubstr("'seconds' at byte 16 is cut off"));
  EXPECT_THAT(madeWith("view.Buffer.StructureByteStride = sizeof(Light) + 12;"),
              testing::HasSubstr("the shader's stride is 20"));
  EXPECT_EQ(
      madeWith("CD3D11_BUFFER_DESC desc((sizeof(View) + 15) & ~15, D3D11_BIND_CONSTANT_BUFFER);"
               "view.Buffer.StructureByteStride = sizeof(Light);"),
      "");
}

std::string sizedWith(const char* code) {
  return warningsOn(format(R"(
    //// view.hlsl
    cbuffer View : register(b0) {{ float4 eye; float seconds; };
    float4 main() : SV_Target {{ return eye * seconds; }
    //// view.cpp
    struct View {{ float eye[4]; float seconds; };
    {0})",
                           code));
}

TEST(HostSizes, FollowsASizeThroughTemplatesMembersAndMacros) {
  const char* wrapper = R"(
    #define ROUNDED(x) (((x) + STEP - 1) / STEP * STEP)
    class Buffer {{
    public:
      template <typename T> void create() {{ bytes_ = ROUNDED(sizeof(T)); make(); }
    private:
      void make();
      unsigned bytes_ = 0;
    };
    void Buffer::make() {{
      D3D11_BUFFER_DESC desc;
      ZeroMemory(&desc, sizeof(desc));
      desc.ByteWidth = static_cast<UINT>(bytes_);
      desc.BindFlags = D3D11_BIND_CONSTANT_BUFFER;
      device->CreateBuffer(&desc, nullptr, &made);
    }
    std::unique_ptr<Buffer> view;
    const int STEP = {0};
    void setUp() {{ view->create<View>(); })";
  EXPECT_THAT(sizedWith(format(wrapper, 8).c_str()),
              testing::HasSubstr("'ByteWidth' for 'View' is 24"));
  EXPECT_EQ(sizedWith(format(wrapper, 16).c_str()), "");
}

TEST(HostSizes, ALiteralBelongsWithTheStructThatIsUploaded) {
  const char* code = R"(
    struct Pass {{ void setUp(); void draw(); ComPtr<ID3D11Buffer> small, view; };
    void Pass::setUp() {{
      D3D11_BUFFER_DESC desc = {{16, D3D11_USAGE_DEFAULT, D3D11_BIND_CONSTANT_BUFFER};
      device->CreateBuffer(&desc, nullptr, &small);
      desc.ByteWidth = {0};
      if (FAILED(device->CreateBuffer(&desc, nullptr, view.GetAddressOf()))) return;
    }
    void Pass::draw() {{ View data; context->UpdateSubresource(view.Get(), 0, nullptr, &data, 0, 0); })";
  EXPECT_THAT(sizedWith(format(code, 16).c_str()), testing::HasSubstr("allows 16 (view.cpp:7)"));
  EXPECT_EQ(sizedWith(format(code, 32).c_str()), "");
}

TEST(HostSizes, ASizeThatHangsOnAConditionIsNotJudged) {
  for (const char* change :
       {"if (isAligned()) desc.ByteWidth = 32;", "roundUp(&desc.ByteWidth);",
        "while (desc.ByteWidth % 16) ++desc.ByteWidth;",
        "if (desc.ByteWidth % 16 != 0) desc.ByteWidth += 16 - desc.ByteWidth % 16;"})
    EXPECT_EQ(sizedWith(format(R"(void setUp() {{
                CD3D11_BUFFER_DESC desc(sizeof(View), D3D11_BIND_CONSTANT_BUFFER);
                {0}
                device->CreateBuffer(&desc, nullptr, &made); })",
                               change)
                            .c_str()),
              "")
        << change;
}

TEST(HostSizes, ANameWithASuffixMeansOnlyThatFile) {
  const auto loading = [](const char* name) {
    return warningsOn(format(R"(
      //// view.fx
      cbuffer View {{ float4 eye; float seconds; };
      float4 main() : SV_Target {{ return eye * seconds; }
      //// view.hlsl
      float4 main() : SV_Target {{ return 0; }
      //// view.cpp
      struct View {{ float eye[4]; float seconds; };
      void setUp() {{ load("{0}"); CD3D11_BUFFER_DESC desc(sizeof(View), D3D11_BIND_CONSTANT_BUFFER); })",
                             name));
  };
  EXPECT_THAT(loading("view.fx"), testing::HasSubstr("'ByteWidth' for 'View' is 20"));
  EXPECT_EQ(loading("view.hlsl"), "");
}

TEST(HostSizes, ARootSignatureCountsOnlyForItsOwnShaders) {
  const std::string found = warningsOn(R"(
    //// blur.hlsl
    cbuffer Blur : register(b0) { uint radius, axis, passes; };
    RWBuffer<uint> picture;
    [numthreads(1, 1, 1)] void main() { picture[0] = radius + axis + passes; }
    //// fog.hlsl
    cbuffer Fog : register(b0) { float4 tint; };
    float4 main() : SV_Target { return tint; }
    //// blur.cpp
    void setUp() {
      CD3DX12_ROOT_PARAMETER parameter;
      parameter.InitAsConstants(2, 0);
      CD3DX12_ROOT_SIGNATURE_DESC desc(1, &parameter);
      ComPtr<ID3DBlob> blob, code;
      D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1, &blob, nullptr);
      D3D12_COMPUTE_PIPELINE_STATE_DESC state = {};
      device->CreateRootSignature(0, blob->GetBufferPointer(), blob->GetBufferSize(), IID_PPV_ARGS(&state.pRootSignature));
      D3DReadFileToBlob(L"blur.cso", &code);
      state.CS = CD3DX12_SHADER_BYTECODE(code.Get());
      device->CreateComputePipelineState(&state, IID_PPV_ARGS(&pipeline));
    })");
  EXPECT_THAT(found, testing::HasSubstr("'Blur' needs 12 bytes"));
  EXPECT_THAT(found, testing::Not(testing::HasSubstr("Fog")));
}

} // namespace
} // namespace hlsl_layout::test
