#include "test/support/editor.h"
#include "test/support/units.h"

#include <nlohmann/json.hpp>

namespace hlsl_layout::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(ShaderLiterals, AreReadInEachFormOfEitherLanguage) {
  for (const auto& [file, code] : std::vector<std::pair<const char*, const char*>>{
           {"a.cpp",
            "auto s = R\"hlsl(\r\n#define N 2\r\ncbuffer A { float4 a[N]; }; // \"\r\n)hlsl\";"},
           {"a.cpp", R"(auto s = "#define N " "2\n" /* why */ "cbuffer A {\tflo"
                                 "at4 a[N]; }; // end\n";)"},
           {"a.cpp", "auto s = L\"cbuffer A : register(b0) \\\r\n { float4 a[2]; };\";"},
           {"a.h", R"(auto s = "#include \"n.hlsli\"\n" R"x(cbuffer A { float4 a[N]; };)x";)"},
           {"A.cs",
            "class A { string s = @\"#include \"\"n.hlsli\"\"\ncbuffer A { float4 a[N]; };\"; }"},
           {"A.cs", "class A { string s = \"\"\"\n cbuffer A { float4 a[2]; };\n \"\"\"; }"},
           {"A.cs", R"(class A { string s = "cbuffer A {\n" + "float4 a[2]; };"; })"},
       }) {
    const Sandbox sandbox("//// n.hlsli\n#define N 2");
    sandbox.write(file, code);
    EXPECT_THAT(sizesOf(sandbox), ElementsAre("A=32")) << code;
  }
}

TEST(ShaderLiterals, LeaveOutProsePiecesAndOthersLibraries) {
  const Sandbox sandbox(R"(cbuffer Own { float4 own; };
    //// app.cpp
    auto message = "cbuffer {} is too large; see SV_Target";
    auto start = "cbuffer A { float4 a;" + more + "float4 b; };";
    //// external/ui/backend.cpp
    auto s = "cbuffer Ui { float4 ui; };";)");
  EXPECT_THAT(unitsOf(sandbox), ElementsAre("a.hlsl"));
}

constexpr const char* embedded = R"x(//// fog.cpp
struct FogConstants { float range[2]; float tint[3]; float density; };
const char* vertex = "cbuffer View { float4x4 turn; };\n";
const char* pixel =
    "cbuffer FogConstants {\n"
    "  float2 range; float3 tint; float density;\n"
    "};\n"
    "float4 main() : SV_Target { return tint.xyzz * density * range.x; }\n";
)x";

TEST(ShaderLiterals, HaveTheirFindingsAtTheirPlacesInTheFile) {
  const Sandbox sandbox(embedded);
  EXPECT_THAT(sandbox.run("check").out,
              testing::ContainsRegex("fog.cpp:5:29: [a-z]+: [^\n]*'tint' is at byte 16"));
}

TEST(ShaderLiterals, StayAfterInit) {
  const Sandbox sandbox("cbuffer Own { float4 own; };\n" + std::string(embedded));
  const std::vector<std::string> before = sizesOf(sandbox);
  EXPECT_EQ(sandbox.run("init").status, 0);
  EXPECT_THAT(before, testing::Contains("View=64"));
  EXPECT_EQ(sizesOf(sandbox), before);
}

TEST(ShaderLiterals, TakeFixesOnlyWhereTheyAreRaw) {
  const Sandbox sandbox(R"x(//// a.cpp
auto plain = "cbuffer A { float2 a; float3 b; };";
auto raw = R"(cbuffer B { float2 c; float3 d; };)";
//// hlsl-layout.json
{"version": 1, "rules": {"cbuffer-padding": "warning"}}
)x");
  sandbox.run("check --fix");
  EXPECT_THAT(sandbox.read("a.cpp"), HasSubstr(R"("cbuffer A { float2 a; float3 b; };")"));
  EXPECT_THAT(sandbox.read("a.cpp"), Not(HasSubstr("float2 c; float3 d;")));
}

TEST(ServerShaderLiterals, HaveHoversAndHintsInEachLiteral) {
  Editor editor(embedded, modernClient());
  editor.open("fog.cpp");
  editor.awaitCheck();
  EXPECT_THAT(editor.hover("fog.cpp", "turn"), HasSubstr("size 64"));
  EXPECT_THAT(editor.hover("fog.cpp", "tint; float density;\\n"), HasSubstr("offset 16"));
  const nlohmann::json whole{{"start", {{"line", 0}, {"character", 0}}},
                             {"end", {{"line", 9}, {"character", 0}}}};
  EXPECT_THAT(editor.requestOn("fog.cpp", "textDocument/inlayHint", {{"range", whole}}).dump(),
              HasSubstr("offset 16, after 8 bytes of padding"));
}

} // namespace
} // namespace hlsl_layout::test
