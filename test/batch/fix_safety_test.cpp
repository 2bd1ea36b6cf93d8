#include "analysis/model/text.h"
#include "server/render/sarif_report.h"
#include "test/support/units.h"

namespace hlsl_layout::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* raisedPadding = R"({"rules": {"cbuffer-padding": "warning"}})";
constexpr const char* gappyStruct = "struct S { float a; float4 b; };\n";

/// The fixes that SARIF offers, each as "safe" or "unsafe" and its title.
std::string sarifFixes(const Sandbox& sandbox, const std::string& paths) {
  std::string fixes;
  const nlohmann::json log = sandbox.run("check --format sarif " + paths).json();
  for (const auto& result : log["runs"][0]["results"])
    for (const auto& fix : result.value("fixes", nlohmann::json::array()))
      fixes += format("[{0}] {1}\n", fix["properties"]["safe"] == true ? "safe" : "unsafe",
                      fix["description"]["text"].get<std::string>());
  return fixes;
}

/// Whether a.hlsl's fixes reach the header that b.hlsl uses so. SARIF and `--fix` must agree.
bool isFixedDespite(const std::string& use) {
  const Sandbox sandbox("#include \"s.h\"\nConstantBuffer<S> c;");
  sandbox.write("s.h", gappyStruct);
  sandbox.write("b.hlsl", "#include \"s.h\"\n" + use + "\n");
  sandbox.write("hlsl-layout.json", raisedPadding);
  const bool isOffered = !sarifFixes(sandbox, "a.hlsl").empty();
  const Outcome outcome = sandbox.run("check --fix --unsafe-fixes a.hlsl");
  const bool isFixed = sandbox.read("s.h") != gappyStruct;
  EXPECT_EQ(isOffered, isFixed) << use;
  EXPECT_EQ(outcome.err.find("would harm b.hlsl") == std::string::npos, isFixed) << outcome.err;
  return isFixed;
}

TEST(FixSafety, NoStructIsReshapedThatAnotherShaderFillsOrReadsByPosition) {
  for (const char* use : {
           "void f() { S s = {1, 2, 3, 4, 5}; }",
           "static const S all[1] = /* one */ {1, 2, 3, 4, 5};",
           "void f() { S first, second = {1, 2, 3, 4, 5}; }",
           "void f() { float v[5]; S s = (S)v; }",
           "S f(float v[5]) { return (const S)(v); }",
           "void f(S s) { float v[5] = (float[5])s; }",
           "struct O { S inner; }; void f(O o[2]) { float v[5] = (float[5])o[1].inner; }",
           "void f(S s) { float v[6] = {s, 1}; }",
           "struct O { S s; }; void f() { O o = {1, 2, 3, 4, 5}; }",
           "typedef S T; void f(float v[5]) { T t = (T)v; }",
           "#define LIST {1, 2, 3, 4, 5}\nvoid f() { S s = LIST; }",
           "#define AS(T, v) ((T)v)\n#define TO(U) AS(U, v)\nvoid f(float v[5]) { TO(S); }",
           "template <class T> T make() { T t = {1, 2, 3, 4, 5}; return t; } void f() {make<S>();}",
           "#if OTHER\nstatic S s = {1, 2, 3, 4, 5};\n#endif",
           "static const uint stride = sizeof(S);",
       })
    EXPECT_FALSE(isFixedDespite(use)) << use;
}

TEST(FixSafety, UsesByNameDoNotStandInTheWay) {
  for (const char* use : {
           "void f() { S s = (S)0; s.a = 1; }",
           "void f(S s) { float v[2] = {s.a, (float)s.b.x}; if (s.a) s.a = 0; }",
           "#define COPY(T, v) T copy = v\nvoid f(S s) { COPY(S, s); }",
       })
    EXPECT_TRUE(isFixedDespite(use)) << use;
}

TEST(FixSafety, EveryVariantOfEveryReaderCounts) {
  const Sandbox sandbox(R"(#include "s.h"
    ConstantBuffer<S> c;
    //// b.hlsl
    #include "s.h"
    #if N == 40
    StructuredBuffer<S> all;
    #endif
    //// hlsl-layout.json
    {"rules": {"cbuffer-padding": "warning"},
     "shaders": [{"files": "a.hlsl"}, {"files": "b.hlsl", "variants": {"N": [1, 2, 40]}}]})");
  sandbox.write("s.h", gappyStruct);
  EXPECT_THAT(sarifFixes(sandbox, "."), AllOf(HasSubstr("Repack"), Not(HasSubstr("explicit"))));
  EXPECT_THAT(sandbox.run("check --fix .").err,
              HasSubstr("would harm b.hlsl (N=40), where bytes of 'all' would move"));
  EXPECT_EQ(sandbox.read("s.h"), gappyStruct);
}

TEST(FixSafety, APadTakesNoNameOrGroupsharedMemoryFromAnotherShader) {
  for (const char* use : {"#define S_pad0 1", R"(groupshared S g[8]; RWBuffer<float> o;
      [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { 
        g[i] = (S)0; S copy = g[7 - i]; o[i] = copy.a; })"}) {
    const Sandbox sandbox("#include \"s.h\"\nConstantBuffer<S> c;");
    sandbox.write("s.h", gappyStruct);
    sandbox.write("b.hlsl", format("#include \"s.h\"\n{0}\n", use));
    sandbox.write("hlsl-layout.json", raisedPadding);
    EXPECT_THAT(sandbox.run("check --fix .").err, HasSubstr("would harm b.hlsl")) << use;
    EXPECT_EQ(sandbox.read("s.h"), gappyStruct);
  }
}

TEST(FixSafety, AFixIsSafeOnlyIfItIsForEveryReader) {
  const Sandbox sandbox(R"(#include "flag.h"
    [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
      flag = 0; GroupMemoryBarrierWithGroupSync();
      if (i == 1) flag = 1; result[i] = flag; }
    //// b.hlsl
    #include "flag.h"
    [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { result[i] = flag; }
    //// flag.h
    static groupshared uint flag; RWBuffer<uint> result;)");
  EXPECT_THAT(sarifFixes(sandbox, "a.hlsl"),
              HasSubstr("[unsafe] Delete 'static' (may change behaviour in b.hlsl"));
  EXPECT_THAT(sandbox.run("check --fix a.hlsl").err, HasSubstr("since it is not safe"));
  EXPECT_THAT(sandbox.read("flag.h"), HasSubstr("static"));
  sandbox.run("check --fix --unsafe-fixes a.hlsl");
  EXPECT_THAT(sandbox.read("flag.h"), Not(HasSubstr("static")));
}

TEST(FixSafety, BuffersThatShareAStructAreMendedOneAfterTheOther) {
  std::string text = "struct P { float3 at; };\n";
  for (int index = 0; index < 100; ++index)
    text += format("struct Q{0} {{ P p; float w[2]; float4 v; }; StructuredBuffer<Q{0}> q{0};\n"
                   "StructuredBuffer<P> p{0};\n",
                   index);
  const Sandbox sandbox(text);
  EXPECT_EQ(sandbox.run("check --portable --fix --unsafe-fixes .").out, "");
  EXPECT_THAT(sandbox.read("a.hlsl"),
              testing::StartsWith("struct P { float3 at; float P_pad0; };"));
}

TEST(Sarif, DoublesBracesInMessagesButNotInFixes) {
  const Sandbox sandbox(R"(#include "{0}.h"
    cbuffer C {
      float a; // {a}
      float4 b;
    };
    //// b.hlsl
    cbuffer C {
      float a; // {a}
      float4 b;
    };)");
  EXPECT_THAT(sandbox.run("check --format sarif a.hlsl b.hlsl").out,
              AllOf(HasSubstr("{{0}}.h"), HasSubstr("// {a}")));
}

TEST(Sarif, KeepsTheMostSevereOfMoreResultsThanGitHubTakes) {
  const auto file = std::make_shared<SourceFile>("/a.hlsl", "x");
  std::vector<ReportedFinding> findings(
      25'002, {.finding = {.severity = Severity::Info, .where = {file.get()}}});
  findings.back().finding.severity = Severity::Error;
  std::string text;
  llvm::raw_string_ostream out(text);
  writeSarif(out, findings, {}, {"/"});
  EXPECT_EQ(llvm::StringRef(text).count("\"ruleId\""), 25'000);
  EXPECT_THAT(text.substr(text.rfind("\"level\"")), HasSubstr("\"error\""));
  EXPECT_NE(text.find("2 results left out"), std::string::npos);
}

} // namespace
} // namespace hlsl_layout::test
