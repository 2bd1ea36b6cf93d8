#include "analysis/model/text.h"
#include "test/support/analyzed.h"
#include "test/support/random_shader.h"

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

#include <map>

namespace hlsl_layout::test {
namespace {

using testing::HasSubstr;

constexpr const char* noFix = "no fix";

/// The shader after the first fix whose title starts with `title`.
std::string fixed(std::string_view title, std::string_view source,
                  std::string_view arguments = {}) {
  Analyzed analyzed(source, arguments);
  EXPECT_EQ(analyzed.message("syntax"), "0 findings") << source;
  EXPECT_FALSE(analyzed->findings.empty()) << source;
  for (const Finding& finding : analyzed->findings)
    for (const Fix& fix : analyzed.fixes(finding))
      if (fix.title.starts_with(title))
        return llvm::StringRef(applyEdits(analyzed->unit.mainFile(), fix.edits)).rtrim('\n').str();
  return noFix;
}

std::string padded(std::string_view source, std::string_view arguments = {}) {
  return fixed("Make the padding explicit", source, arguments);
}

std::string repacked(std::string_view source, std::string_view arguments = {}) {
  return fixed("Repack", source, arguments);
}

/// The shader after `check --portable` with unsafe fixes.
std::string agreed(const std::string& source) {
  const Sandbox sandbox(source + "\n//// hlsl-layout.json\n" +
                        R"({"version": 1, "rules": {"cbuffer-padding": "off"}})");
  EXPECT_THAT(sandbox.run("check --portable a.hlsl").out, HasSubstr("vulkan-layout-differs"));
  sandbox.run("check --portable --fix a.hlsl");
  EXPECT_EQ(sandbox.read("a.hlsl"), source + "\n");
  const Outcome outcome = sandbox.run("check --portable --fix --unsafe-fixes a.hlsl");
  const std::string text = llvm::StringRef(sandbox.read("a.hlsl")).rtrim().str();
  EXPECT_EQ(outcome.out.empty(), text != source) << outcome.out;
  return text == source ? noFix : text;
}

TEST(PaddingFix, FillsEveryGapOfTheBuffer) {
  EXPECT_EQ(padded("cbuffer B { float2 a; float3 b; float2 c; };"),
            "cbuffer B { float2 a; float2 B_pad0; float3 b; float B_pad1; float2 c; };");
}

TEST(PaddingFix, KeepsCommentsTabsAndLineEnds) {
  EXPECT_EQ(padded("cbuffer B {\r\n\tfloat a; // of a\r\n\r\n\t// of b\r\n\tfloat4 b;\r\n};"),
            "cbuffer B {\r\n\tfloat a; // of a\r\n\tfloat3 B_pad0;\r\n\r\n\t// of b\r\n\tfloat4 "
            "b;\r\n};");
}

TEST(PaddingFix, NamesAreNewToTheUnit) {
  EXPECT_THAT(padded("#if 0\nfloat B_pad0;\n#endif\ncbuffer B { float3 a; float2 b; };"),
              HasSubstr("float B_pad1;"));
}

TEST(PaddingFix, FillsGapsOfEveryKind) {
  EXPECT_EQ(padded("cbuffer B { float3 a, b; };"),
            "cbuffer B { float3 a; float B_pad0; float3 b; };");
  EXPECT_EQ(padded("float a;\nfloat4 b;"), "float a;\nfloat3 Globals_pad0;\nfloat4 b;");
  EXPECT_EQ(padded("cbuffer B { min16float a; float b; };"),
            "cbuffer B { min16float a; min16float3 B_pad0; float b; };");
  EXPECT_EQ(padded("cbuffer B { half a; float b; };", "-T ps_6_2 -enable-16bit-types"),
            "cbuffer B { half a; uint16_t B_pad0; float b; };");
  EXPECT_EQ(padded("cbuffer B { float a; float4 b; };", "-spirv -fvk-use-gl-layout"),
            "cbuffer B { float a; float B_pad0; float B_pad1; float B_pad2; float4 b; };");
  EXPECT_EQ(padded("struct S { float3 a; }; cbuffer B { S s; float b; };", "-spirv"),
            "struct S { float3 a; float S_pad0; }; cbuffer B { S s; float b; };");
  EXPECT_EQ(padded("cbuffer B { float3 a : packoffset(c0); float b : packoffset(c3); };"),
            "cbuffer B { float3 a : packoffset(c0); float B_pad0 : packoffset(c0.w); "
            "float4 B_pad1[2] : packoffset(c1); float b : packoffset(c3); };");
}

TEST(PaddingFix, AGapInsideAnArrayOrMatrixIsExplainedAndLeft) {
  for (const char* source : {"cbuffer B { float a[3]; };", "cbuffer B { float3x3 m; };"}) {
    EXPECT_THAT(Analyzed(source).message("cbuffer-padding"), HasSubstr("no member can fill"));
    EXPECT_EQ(padded(source), noFix);
  }
}

TEST(PaddingFix, AnIgnoredGapStays) {
  EXPECT_THAT(padded("cbuffer B {\nfloat3 a;\nfloat3 b; // hlsl-layout: ignore cbuffer-padding\n"
                     "float3 c;\n};"),
              testing::AllOf(HasSubstr("a;\nfloat3 b;"), HasSubstr("float B_pad0;\nfloat3 c;")));
}

TEST(PaddingFix, MovesNoByteOfAStructuredBufferEither) {
  EXPECT_EQ(padded("struct S { float a; float4 b; }; ConstantBuffer<S> c; StructuredBuffer<S> s;"),
            noFix);
}

TEST(LayoutFixes, NoneWhereAnotherVariantMayReadOtherMembers) {
  for (const char* source : {
           "cbuffer B { float a;\n#if X\nfloat x;\n#endif\nfloat4 b; };",
           "#if X\n#define T float2\n#else\n#define T float\n#endif\ncbuffer B { T a; float4 b; };",
           "#ifndef T\n#define T float\n#endif\ncbuffer B { T a; float4 b; };",
           "#if X\ntypedef float2 T;\n#else\ntypedef float T;\n#endif\ncbuffer B { T a; float4 b; "
           "};",
           "struct S { float a;\n#if X\nfloat x;\n#endif\n}; cbuffer B { S s; float4 b; };",
           "#if X\n#define M float x;\n#else\n#define M\n#endif\ncbuffer B { M float a; float4 b; "
           "};",
           "#define MEMBERS float a; float4 b;\ncbuffer B { MEMBERS };",
           "cbuffer B { FROM_FLAG a; float4 b; };",
           "struct S { float a; float4 b; }; ConstantBuffer<S> c; void f() { S s = {1, c.b}; }",
       }) {
    EXPECT_EQ(padded(source, "-DFROM_FLAG=float"), noFix) << source;
    EXPECT_EQ(repacked(source, "-DFROM_FLAG=float"), noFix) << source;
  }
}

TEST(LayoutFixes, HarmlessMacrosDoNotStandInTheWay) {
  for (const char* source : {
           "cbuffer B { float a; float4 b[COUNT]; };",
           "#define T float\ncbuffer B { T a; float4 b; };",
           "#ifndef GUARD\n#define GUARD\ncbuffer B { float a; float4 b; };\n#endif",
           "#if X\n#define CB(n) struct n\n#else\n#define CB(n) cbuffer n\n#endif\n"
           "CB(B) { float a; float4 b; };",
       }) {
    EXPECT_THAT(padded(source, "-DCOUNT=2"), HasSubstr("float3 B_pad0;")) << source;
    EXPECT_THAT(repacked(source, "-DCOUNT=2"), HasSubstr(" a; }")) << source;
  }
}

TEST(RepackFix, CommentsTravelWithTheirMembers) {
  EXPECT_EQ(repacked("cbuffer B { // of B\r\n"
                     "\t// above a\r\n\tfloat a; // after a\r\n\t         // and more\r\n"
                     "\t/* above\r\n\t   b */\r\n\tfloat4 b;\r\n};"),
            "cbuffer B { // of B\r\n"
            "\t/* above\r\n\t   b */\r\n\tfloat4 b;\r\n"
            "\t// above a\r\n\tfloat a; // after a\r\n\t         // and more\r\n};");
  EXPECT_EQ(repacked("cbuffer B { float a; float4 b; // of b\n};"),
            "cbuffer B { float4 b; // of b\n float a;\n};");
}

TEST(RepackFix, SplitsStatementsAndKeepsBitFieldsTogether) {
  EXPECT_EQ(repacked("cbuffer B {\n  float3 a, b;\n  float c;\n};"),
            "cbuffer B {\n  float3 a;\n  float c;\n  float3 b;\n};");
  EXPECT_EQ(repacked("struct S { uint a : 4; uint b : 4; float4 c; }; ConstantBuffer<S> s;"),
            "struct S { float4 c; uint a : 4; uint b : 4; }; ConstantBuffer<S> s;");
}

TEST(RepackFix, IsNotOfferedWithoutASavingOrIntoAMiscompile) {
  EXPECT_EQ(repacked("cbuffer B { float3 a; float3 b; };"), noFix);
  EXPECT_EQ(repacked("cbuffer B { float a : packoffset(c0); float4 b : packoffset(c1); };"), noFix);
  EXPECT_EQ(repacked("cbuffer B { float a; float4 b; float3x1 m; };"),
            "cbuffer B { float4 b; float3x1 m; float a; };");
}

TEST(RepackFix, ItsTitleHasTheSavingAndTheMirrors) {
  Analyzed analyzed(R"(
    // hlsl-layout: mirror fog.h FogData
    cbuffer Fog { float a; float4 b; };
    //// fog.h
    struct FogData { float a; alignas(16) float b[4]; };)");
  const std::vector<Fix> fixes = analyzed.fixes(analyzed.findings("cbuffer-padding").at(0));
  ASSERT_EQ(fixes.size(), 2U);
  EXPECT_EQ(fixes[0].safety, Safety::Safe);
  EXPECT_EQ(fixes[1].safety, Safety::Unsafe);
  EXPECT_EQ(fixes[1].title, "Repack 'Fog' to save 12 bytes (update 'FogData' in fog.h to match)");
}

TEST(AgreementFix, PadsUntilTheTargetsAgree) {
  EXPECT_EQ(agreed("cbuffer B { float a[2]; float b; };"),
            "cbuffer B { float a[2]; float4 B_pad0; float b; };");
  EXPECT_EQ(agreed("struct P { float3 at; }; StructuredBuffer<P> points;"),
            "struct P { float3 at; float P_pad0; }; StructuredBuffer<P> points;");
  EXPECT_THAT(agreed("struct P { float2 a; float3 b; float c; }; StructuredBuffer<P> points;"),
              HasSubstr("float2 a; float P_pad0; float P_pad1; float3 b;"));
}

TEST(AgreementFix, IsNotOfferedWherePaddingCannotHelp) {
  EXPECT_EQ(agreed("struct P { float3 a[2]; }; StructuredBuffer<P> points;"), noFix);
  EXPECT_EQ(agreed("cbuffer B { float a[2];\n#if X\nfloat x;\n#endif\nfloat b; };"), noFix);
}

/// Many random shaders in one project that has raised `cbuffer-padding`.
class RandomFixes : public testing::Test {
protected:
  using Numbers = std::map<std::string, std::uint64_t>;

  RandomFixes() {
    for (unsigned seed = 0; seed < shaderCount; ++seed) {
      const RandomShader shader(seed);
      sandbox.write(format("s{0}.hlsl", seed),
                    format("// dxc: {0}\n{1}", shader.arguments(), shader.text()));
    }
  }

  static void addOffsets(const nlohmann::json& parent, const std::string& path, Numbers& offsets) {
    for (const auto& member : parent.at("members")) {
      const std::string name = path + "." + member.at("name").get<std::string>();
      offsets[name] = (member.at("offset").get<std::uint64_t>() * 8) + member.value("bitOffset", 0);
      addOffsets(member, name, offsets);
    }
  }

  /// The buffers' sizes and the members' offsets.
  std::pair<Numbers, Numbers> measure() const {
    std::pair<Numbers, Numbers> numbers;
    const nlohmann::json report = sandbox.run("show --format json .").json();
    for (const auto& unit : report.at("units")) {
      for (const auto& buffer : unit.at("buffers")) {
        const std::string name = unit.at("file").get<std::string>() + buffer.at("name").dump();
        numbers.first[name] = buffer.at("size");
        addOffsets(buffer, name, numbers.second);
      }
    }
    return numbers;
  }

  std::vector<std::string> texts() const {
    std::vector<std::string> all;
    all.reserve(shaderCount);
    for (unsigned seed = 0; seed < shaderCount; ++seed)
      all.push_back(sandbox.read(format("s{0}.hlsl", seed)));
    return all;
  }

  /// Runs the command twice, and returns how many fixes the first run made.
  std::size_t fixOnceAndForAll(const std::string& command) const {
    const std::size_t count = llvm::StringRef(sandbox.run(command).err).count(": fixed: ");
    const std::vector<std::string> once = texts();
    sandbox.run(command);
    EXPECT_EQ(texts(), once);
    for (unsigned seed = 0; seed < shaderCount; ++seed)
      EXPECT_EQ(llvm::StringRef(once[seed]).count("// note"), RandomShader(seed).commentCount());
    return count;
  }

  static constexpr unsigned shaderCount = 60;
  Sandbox sandbox{R"(
    //// hlsl-layout.json
    {"version": 1, "rules": {"cbuffer-padding": "warning"}})"};
};

TEST_F(RandomFixes, SafeFixesMoveNoByte) {
  const auto [sizes, offsets] = measure();
  EXPECT_GT(fixOnceAndForAll("check --fix ."), shaderCount);
  auto [newSizes, newOffsets] = measure();
  EXPECT_EQ(newSizes, sizes);
  std::erase_if(newOffsets,
                [](const auto& entry) { return entry.first.find("_pad") != std::string::npos; });
  EXPECT_EQ(newOffsets, offsets);
}

TEST_F(RandomFixes, RepackingGrowsNoBufferAndLosesNoMember) {
  const auto [sizes, offsets] = measure();
  fixOnceAndForAll("check --fix --unsafe-fixes .");
  const auto [newSizes, newOffsets] = measure();
  unsigned shrunk = 0;
  for (const auto& [buffer, size] : sizes) {
    EXPECT_LE(newSizes.at(buffer), size) << buffer;
    shrunk += newSizes.at(buffer) < size ? 1 : 0;
  }
  EXPECT_GT(shrunk, shaderCount / 2);
  for (const auto& [member, offset] : offsets)
    EXPECT_TRUE(newOffsets.contains(member)) << member;
}

TEST_F(RandomFixes, FixesForBothTargetsSettleToo) {
  const auto differences = [&] {
    return llvm::StringRef(sandbox.run("check --portable .").out).count("[vulkan-layout-differs]");
  };
  const std::size_t before = differences();
  fixOnceAndForAll("check --portable --fix --unsafe-fixes .");
  EXPECT_LT(differences(), before);
}

} // namespace
} // namespace hlsl_layout::test
