#include "test/support/analyzed.h"

namespace hlsl_layout::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* swallows = "comment-swallows-line";
/// "// 可能" in Shift-JIS.
const std::string shiftJisComment = "// \x89\xC2\x94\x5C";

TEST(SplicedComments, NameTheCodePageAsTheCause) {
  for (const char* newline : {"\n", "\r\n"}) {
    const Analyzed analyzed("cbuffer C { float a; " + shiftJisComment + newline + "float b;\n};");
    EXPECT_THAT(analyzed.message(swallows), AllOf(HasSubstr("0x5C"), HasSubstr("Shift-JIS")));
  }
  EXPECT_THAT(Analyzed("// caf\xC3\xA9\\\nfloat b;").message(swallows),
              HasSubstr("in a backslash"));
}

TEST(SplicedComments, AreFoundInTheCppOfAMirror) {
  const Analyzed analyzed("// hlsl-layout: mirror c.h C\ncbuffer C { float a; float b; };\n"
                          "//// c.h\nstruct C { float a; " +
                          shiftJisComment + "\nfloat b;\n};");
  EXPECT_TRUE(analyzed.findings(swallows).at(0).where.file->path().ends_with("c.h"));
}

TEST(SplicedComments, AreQuietWhereNoCodeIsLost) {
  expectFindings(swallows, "// /\\\n// \\/\nfloat a; // b \\\n\nfloat c;");
  expectFindings(swallows, "//#define OLD(x) \\\n  x + 1\n/* // \\\n */ float a;");
  expectFindings(swallows, "// \\\\\\\n#pragma once\nfloat a;");
  expectFindings(swallows, "// \\\\\\\n#pragma once;\nfloat a;");
  expectFindings(swallows, "#define URL \"a://b\" \\\n  \"c\"\n");
  expectFindings(swallows, "#define SUM a \\\n // b \\\n $<+ c>$\n");
}

constexpr const char* hidden = "hidden-entry-point";

TEST(HiddenEntryPoints, NameTheirMacro) {
  const Analyzed analyzed("#ifndef BLUR\n#else\n[numthreads(8, 1, 1)]\nvoid blur() {}\n#endif");
  EXPECT_THAT(analyzed.message(hidden), AllOf(HasSubstr("'blur'"), HasSubstr("'BLUR'")));
  EXPECT_EQ(Analyzed("#if PASS == 2\nvoid main() {}\n#endif", "-T cs_6_0 -E main").budgets(),
            "main unknown: the entry point 'main' was not found, as 'PASS' is not defined");
}

TEST(HiddenEntryPoints, AreQuietWhereTheChoiceWasMade) {
  const std::string entry = "\n[numthreads(8, 1, 1)] void blur() {}\n";
  expectFindings(hidden, "#if 0\n#ifdef BLUR" + entry + "#endif\n#endif");
  expectFindings(hidden, "#if BLUR" + entry + "#endif", "-D BLUR=0");
  expectFindings(hidden, "#if !BLUR" + entry + "#endif");
  expectFindings(hidden, "#if BLUR\n/*" + entry + "*/\n#endif");
}

TEST(HiddenEntryPoints, HaveTheirBudgetCheckedAsAWarning) {
  const Analyzed analyzed("#if defined(A) || defined(B)\ngroupshared int big[9000];\n"
                          "[numthreads(8, 1, 1)] void fill() { big[0] = 1; }\n#endif");
  EXPECT_THAT(analyzed.message("tgsm-budget"),
              HasSubstr("with A defined, 'fill' uses 36,000 bytes"));
  EXPECT_EQ(analyzed.findings("tgsm-budget").at(0).severity, Severity::Warning);
}

TEST(Messages, NameTypesAsHlslDoes) {
  for (const std::string type : {"half4", "uint3", "float4", "min16float2", "uint64_t2x3"}) {
    const Analyzed analyzed("struct S { " + type + " a : 3; }; S s;");
    EXPECT_THAT(analyzed.message("syntax"), AllOf(HasSubstr(type), testing::Not(HasSubstr("__"))));
  }
}

TEST(Missing, SaysWhatAnArgumentWouldSupply) {
  const auto missingIn = [](const char* source, const char* arguments = "") {
    return Analyzed(source, arguments).findings("syntax").at(0).missing;
  };
  EXPECT_EQ(missingIn("#include \"a/b.h\""), (Missing{Missing::Kind::Include, "a/b.h"}));
  EXPECT_EQ(missingIn("float a[TILE];"), (Missing{Missing::Kind::Macro, "TILE"}));
  EXPECT_EQ(missingIn("CBUFFER(C, 0) { float a; };"), (Missing{Missing::Kind::Macro, "CBUFFER"}));
  EXPECT_EQ(missingIn("void main() {}", "-E mian"), (Missing{Missing::Kind::EntryPoint, "mian"}));
}

} // namespace
} // namespace hlsl_layout::test
