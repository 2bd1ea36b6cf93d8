#include "analysis/model/text.h"
#include "test/support/sandbox.h"
#include "test/support/warnings.h"

#include <gmock/gmock.h>

namespace hlsl_layout::test {
namespace {

using testing::HasSubstr;

std::string fogEngineWith(
    const char* draw,
    const char* shader = "cbuffer Fog : register(b1) { float4 tint; float range, density; };") {
  return format(R"(
    //// fog.hlsl
    {1}
    float4 PS() : SV_Target {{ return tint * range * density; }
    //// buffer.h
    template <typename T> class ConstantBuffer {{
    public:
      ConstantBuffer() = default;
      explicit ConstantBuffer(ID3D11Device* device) {{
        CD3D11_BUFFER_DESC desc(sizeof(T), D3D11_BIND_CONSTANT_BUFFER);
        device->CreateBuffer(&desc, nullptr, buffer_.GetAddressOf());
      }
      ID3D11Buffer** get() {{ return buffer_.GetAddressOf(); }
    private:
      ComPtr<ID3D11Buffer> buffer_;
    };
    //// renderer.h
    #include "buffer.h"
    struct alignas(16) Fog {{ float tint[4]; float range, density; };
    enum Slot {{ Frame, Weather, Sky };
    class Renderer {{
      void load(); void draw(); void drawSky(); void bind(Slot slot, ID3D11Buffer** buffer);
      ConstantBuffer<Fog> fog_;
      ComPtr<ID3D11PixelShader> fogShader_, skyShader_;
      ID3D11DeviceContext* context_;
    };
    //// load.cpp
    #include "renderer.h"
    void Renderer::load() {{
      fog_ = ConstantBuffer<Fog>(device);
      fogShader_ = compile(L"fog.hlsl", "PS");
      skyShader_ = compile(L"sky.hlsl", "PS");
    }
    void Renderer::bind(Slot slot, ID3D11Buffer** buffer) {{ context_->PSSetConstantBuffers(UINT(slot), 1, buffer); }
    //// draw.cpp
    #include "renderer.h"
    void Renderer::draw() {{ context_->PSSetShader(fogShader_.Get(), nullptr, 0); {0} context_->Draw(3, 0); }
    )",
                draw, shader);
}

TEST(Slots, WhatIsBoundForAnotherStageSaysNothingOfAPixelShader) {
  const auto warningsFor = [](const char* stage) {
    return warningsOn(format(R"(//// fog.hlsl
      cbuffer Fog : register(b1) {{ float4 tint; float4 range; };
      float4 main() : SV_Target {{ return tint * range; }
      //// app.cpp
      struct Fog {{ float tint[4], range[4]; };
      ID3D11Buffer* fog;
      void load() {{
        loadShader("fog.cso");
        CD3D11_BUFFER_DESC desc(sizeof(Fog), D3D11_BIND_CONSTANT_BUFFER);
        device->CreateBuffer(&desc, nullptr, &fog);
      }
      void bind() {{ context->{0}SetConstantBuffers(0, 1, &fog); })",
                             stage));
  };
  EXPECT_EQ(warningsFor("VS"), "");
  EXPECT_THAT(warningsFor("PS"), HasSubstr("binds its struct 'Fog' to b0"));
}

TEST(Slots, FollowsABufferThroughItsWrapperToARegister) {
  EXPECT_EQ(warningsOn(fogEngineWith("bind(Weather, fog_.get());")), "");
  EXPECT_EQ(warningsOn(fogEngineWith("bind(Sky, fog_.get());")),
            "slot-mismatch: the shader reads 'Fog' from b1, but 'draw' binds its struct 'Fog' to "
            "b2 (draw.cpp:2)\n");
  EXPECT_EQ(warningsOn(fogEngineWith("ID3D11Buffer* all[] = {nullptr, *fog_.get()}; "
                                     "context_->PSSetConstantBuffers(0, 2, all);")),
            "");
}

TEST(Slots, ABufferWithNoRegisterIsTheFirst) {
  const char* shader = "cbuffer Fog { float4 tint; float range, density; };";
  EXPECT_EQ(warningsOn(fogEngineWith("bind(Frame, fog_.get());", shader)), "");
  EXPECT_THAT(warningsOn(fogEngineWith("bind(Weather, fog_.get());", shader)),
              HasSubstr("reads 'Fog' from b0"));
}

TEST(Slots, ABindForAnotherShaderExcusesNothingButOneForGoodDoes) {
  const std::string wrong = fogEngineWith("bind(Sky, fog_.get());");
  EXPECT_THAT(
      warningsOn(wrong +
                 "void Renderer::drawSky() { context_->PSSetShader(skyShader_.Get(), nullptr, 0);"
                 "bind(Weather, fog_.get()); context_->Draw(3, 0); }"),
      HasSubstr("to b2"));
  EXPECT_EQ(warningsOn(wrong + "void Renderer::drawSky() { bind(Weather, fog_.get()); }"), "");
}

TEST(Slots, ADrawThatBindsRightlyExcusesNoOther) {
  EXPECT_THAT(
      warningsOn(fogEngineWith("bind(Sky, fog_.get());") +
                 "void Renderer::drawSky() { context_->PSSetShader(fogShader_.Get(), nullptr, 0);"
                 "bind(Weather, fog_.get()); context_->Draw(3, 0); }"),
      HasSubstr("'draw' binds its struct 'Fog' to b2"));
  EXPECT_EQ(warningsOn(fogEngineWith("bind(Sky, fog_.get()); bind(Weather, fog_.get());")), "");
}

TEST(Slots, ASlotThatIsNotTracedIsNotCompared) {
  for (const char* more :
       {"bind(slotOf(name), fog_.get());", "material->bindConstants(fog_.get());"}) {
    const std::string files = fogEngineWith(format("bind(Sky, fog_.get()); {0}", more).c_str());
    EXPECT_EQ(warningsOn(files), "") << more;
    EXPECT_THAT(Sandbox(files).run("pairs .").out,
                HasSubstr("slot b1 of Fog: not compared, because"));
  }
}

TEST(Slots, PairsAStructWhoseNamesHaveNothingInCommon) {
  const char* shader = "cbuffer Air : register(b1) { float4 a; float b, c; };\n#define tint "
                       "a\n#define range b\n#define density c";
  const std::string files = fogEngineWith("bind(Weather, fog_.get());", shader);
  for (const char* namesake : {"", "//// air.h\nstruct Air { float a[3]; float b, c; };"})
    EXPECT_THAT(Sandbox(files + "\n" + namesake).run("pairs .").out,
                testing::AllOf(HasSubstr("Air: matches\n  C++ 'Fog'"),
                               testing::Not(HasSubstr("C++ 'Air'"))));
}

std::string direct3d12With(const char* place, int parameter) {
  return warningsOn(format(R"(
    //// fog.hlsl
    cbuffer Fog : register({0}) {{ float4 tint; float range, density; };
    float4 main() : SV_Target {{ return tint * range * density; }
    //// fog.cpp
    struct Fog {{ float tint[4]; float range, density; };
    struct Pass {{ void load(); void draw(); ID3D12RootSignature* root; ID3D12PipelineState* state; ID3D12Resource* fog; void* mapped; };
    void Pass::load() {{
      CD3DX12_ROOT_PARAMETER1 parameters[3];
      parameters[0].InitAsConstantBufferView(0);
      parameters[1].InitAsConstantBufferView(1);
      parameters[2].InitAsConstantBufferView(2, 0, D3D12_ROOT_DESCRIPTOR_FLAG_NONE, D3D12_SHADER_VISIBILITY_VERTEX);
      CD3DX12_VERSIONED_ROOT_SIGNATURE_DESC desc;
      desc.Init_1_1(_countof(parameters), parameters);
      ComPtr<ID3DBlob> blob;
      D3DX12SerializeVersionedRootSignature(&desc, version, &blob, nullptr);
      device->CreateRootSignature(0, blob->GetBufferPointer(), blob->GetBufferSize(), IID_PPV_ARGS(&root));
      D3D12_GRAPHICS_PIPELINE_STATE_DESC pipeline = {{};
      pipeline.pRootSignature = root;
      pipeline.PS = load("fog.cso");
      device->CreateGraphicsPipelineState(&pipeline, IID_PPV_ARGS(&state));
      fog->Map(0, nullptr, &mapped);
    }
    void Pass::draw() {{
      Fog data;
      memcpy(mapped, &data, sizeof data);
      list->SetGraphicsRootSignature(root);
      list->SetPipelineState(state);
      list->SetGraphicsRootConstantBufferView({1}, fog->GetGPUVirtualAddress());
      list->DrawInstanced(3, 1, 0, 0);
    })",
                           place, parameter));
}

TEST(Slots, ARootParameterStandsForItsRegisterSpaceAndStages) {
  EXPECT_EQ(direct3d12With("b1", 1), "");
  EXPECT_THAT(direct3d12With("b1", 0),
              HasSubstr("from b1, but 'draw' binds its struct 'Fog' to b0"));
  EXPECT_THAT(direct3d12With("b1, space1", 1),
              HasSubstr("from b1 in space1, but its root signature (fog.cpp:12) takes buffers only "
                        "at b0, b1, b2"));
  EXPECT_THAT(direct3d12With("b2", 2), HasSubstr("shows that only to other stages"));
}

std::string vulkanWith(const char* declaration, const char* sets = "1") {
  return warningsOn(format(R"(
    //// fog.frag
    // dxc: -T ps_6_0 -spirv
    {0} {{ float4 tint; };
    float4 main() : SV_Target {{ return tint; }
    //// fog.cpp
    void setUp() {{
      VkDescriptorSetLayoutBinding bindings[] = {{
        {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
        {{1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT}};
      VkDescriptorSetLayoutCreateInfo set{{.bindingCount = 2, .pBindings = bindings};
      VkDescriptorSetLayout made;
      vkCreateDescriptorSetLayout(device, &set, nullptr, &made);
      VkPipelineLayoutCreateInfo layout{{.setLayoutCount = {1}, .pSetLayouts = &made};
      VkPipelineShaderStageCreateInfo stage = load("fog.frag.spv");
      VkGraphicsPipelineCreateInfo info{{.stageCount = 1, .pStages = &stage};
      vkCreatePipelineLayout(device, &layout, nullptr, &info.layout);
      vkCreateGraphicsPipelines(device, cache, 1, &info, nullptr, &pipeline);
    })",
                           declaration, sets));
}

TEST(Slots, APipelineLayoutMustHaveTheBindingInItsSet) {
  EXPECT_EQ(vulkanWith("cbuffer Fog : register(b0)"), "");
  EXPECT_EQ(vulkanWith("[[vk::binding(0)]] cbuffer Fog : register(b3)"), "");
  EXPECT_THAT(vulkanWith("cbuffer Fog : register(b1)"),
              HasSubstr("has an image or a sampler there"));
  EXPECT_THAT(vulkanWith("[[vk::binding(0, 1)]] cbuffer Fog"),
              HasSubstr("from binding 0 of set 1, but its pipeline layout (fog.cpp:11) takes "
                        "buffers only at binding 0 of set 0"));
  EXPECT_EQ(vulkanWith("[[vk::binding(0, 1)]] cbuffer Fog", "countSets()"), "");
}

TEST(Slots, FollowsAGetterThatAnotherFileDefines) {
  EXPECT_THAT(warningsOn(R"(
    //// fog.hlsl
    cbuffer Fog : register(b1) { float4 tint; float range, density; };
    float4 PS() : SV_Target { return tint * range * density; }
    //// buffer.h
    class Buffer { public: Buffer(int size); ID3D11Buffer* handle(); private: ID3D11Buffer* buffer_; };
    //// buffer.cpp
    #include "buffer.h"
    Buffer::Buffer(int size) { device->CreateBuffer(&CD3D11_BUFFER_DESC(size, D3D11_BIND_CONSTANT_BUFFER), nullptr, &buffer_); }
    ID3D11Buffer* Buffer::handle() { return buffer_; }
    //// draw.cpp
    #include "buffer.h"
    struct alignas(16) Fog { float tint[4]; float range, density; };
    void draw() {
      auto fog = std::make_unique<Buffer>(sizeof(Fog));
      ID3D11Buffer* handle = fog->handle();
      context->PSSetShader(compile(L"fog.hlsl", "PS"), nullptr, 0);
      context->PSSetConstantBuffers(2, 1, &handle);
      context->Draw(3, 0);
    })"),
              HasSubstr("binds its struct 'Fog' to b2"));
}

TEST(Slots, BuffersInAMemberThatEachSubclassFillsAreNotMixedUp) {
  EXPECT_EQ(warningsOn(R"(
    //// fog.hlsl
    cbuffer Fog : register(b1) { float4 tint, haze; };
    float4 PS() : SV_Target { return tint * haze; }
    //// passes.cpp
    struct Fog { float tint[4], haze[4]; };
    struct Glow { float strength[4]; };
    template <typename T> ID3D11Buffer* make() {
      ID3D11Buffer* made;
      CD3D11_BUFFER_DESC desc(sizeof(T), D3D11_BIND_CONSTANT_BUFFER);
      device->CreateBuffer(&desc, nullptr, &made);
      return made;
    }
    struct Pass { ID3D11Buffer* buffer; };
    struct FogPass : Pass {
      void load() { buffer = make<Fog>(); shader = compile("fog.hlsl"); }
      void update(const Fog& fog) { context->UpdateSubresource(buffer, 0, nullptr, &fog, 0, 0); }
    };
    struct GlowPass : Pass {
      void load() { buffer = make<Glow>(); }
      void draw() { context->PSSetConstantBuffers(0, 1, &buffer); context->Draw(3, 0); }
    };)"),
            "");
}

TEST(Slots, SamplesThatShareAStructAreEachHeldToTheirOwnShaders) {
  std::string files =
      "//// common/fog.h\nstruct alignas(16) Fog { float tint[4]; float range, density; };\n";
  for (const auto& [sample, declared, bound] : {std::tuple("mist", 1, 1), std::tuple("smog", 1, 2)})
    files += format(R"(//// {0}/{0}.hlsl
      cbuffer Fog : register(b{1}) {{ float4 tint; float range, density; };
      float4 PS() : SV_Target {{ return tint * range * density; }
      //// {0}/app.cpp
      #include "../common/fog.h"
      void load() {{ compile("{0}.hlsl"); }
      void draw(const Fog& fog) {{
        context->UpdateSubresource(buffer, 0, nullptr, &fog, 0, 0);
        context->PSSetConstantBuffers({2}, 1, &buffer);
      }
      )",
                    sample, declared, bound);
  EXPECT_EQ(warningsOn(files), "slot-mismatch: the shader reads 'Fog' from b1, but 'draw' binds "
                               "its struct 'Fog' to b2 (app.cpp:5)\n");
}

TEST(Slots, NoRegisterIsWorkedOutBehindADeclarationThatCannotBeRead) {
  EXPECT_THAT(warningsOn(fogEngineWith("bind(Weather, fog_.get());",
                                       "cbuffer gfx::Frame { float4 time; };\n"
                                       "cbuffer Fog { float4 tint; float range, density; };")),
              testing::Not(HasSubstr("slot-mismatch")));
}

} // namespace
} // namespace hlsl_layout::test
