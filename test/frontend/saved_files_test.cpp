#include "analysis/files/file_io.h"
#include "test/support/analyzed.h"

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace hlsl_layout::test {
namespace {

constexpr std::string_view shader = R"(// dxc: -T cs_6_6 -D COUNT=3
#include "Shared/Types.hlsli"
#define MEMBERS float2 range; \
  Tint tint;
cbuffer Fog { // Réglages
  MEMBERS
  float steps[COUNT];
};
static groupshared bool flag;
[numthreads(1, 1, 1)] void main() { flag = false; flag = true; if (flag) {} }
)";
constexpr std::string_view header = "#pragma once\ntypedef float3 Tint;\n";

std::string replaced(std::string_view text, llvm::StringRef old, llvm::StringRef with) {
  return llvm::join(llvm::split(text, old), with);
}

/// What `check` reports once both files are saved after `change`.
nlohmann::json reportOf(llvm::function_ref<std::string(std::string_view)> change,
                        Encoding encoding = Encoding::Bytes) {
  const Sandbox sandbox;
  sandbox.write("Shared/Types.hlsli", "");
  writeSourceFile(sandbox.path("a.hlsl"), change(shader), encoding);
  writeSourceFile(sandbox.path("Shared/Types.hlsli"), change(header), encoding);
  return sandbox.run("check --format json a.hlsl").json();
}

std::string unchanged(std::string_view text) {
  return std::string(text);
}

TEST(SavedFiles, TheCleanOneIsRead) {
  const nlohmann::json unit = reportOf(unchanged)["units"][0];
  EXPECT_EQ(unit["buffers"][0]["size"], 68);
  EXPECT_EQ(unit["entryPoints"][0]["groupshared"]["bytes"], 4);
}

TEST(SavedFiles, EncodingsMakeNoDifference) {
  for (const Encoding encoding : {Encoding::Utf8WithBom, Encoding::Utf16Little, Encoding::Utf16Big})
    EXPECT_EQ(reportOf(unchanged, encoding), reportOf(unchanged));
}

TEST(SavedFiles, NorDoLineEndsCodePagesOrTheSpellingOfIncludes) {
  const nlohmann::json clean = reportOf(unchanged);
  for (const std::pair<const char*, const char*>& change : {
           std::pair{"\n", "\r\n"},
           {"\n", "\r"},
           {"\n", " \t\n"},
           {"é", "\xE9"},
           {"é", "\x93\xFA\x96\x7B"},
           {"Shared/Types.hlsli", "shared\\TYPES.hlsli"},
           {"Shared/Types.hlsli", ".\\\\Shared\\\\..\\Shared//Types.hlsli"},
           {"{} }\n", "{} }"},
           {"{} }\n", "{} }\n\x1A"},
       })
    EXPECT_EQ(reportOf([&](auto text) { return replaced(text, change.first, change.second); }),
              clean)
        << change.second;
}

TEST(SavedFiles, Utf16WithoutItsMarkIsRefusedByName) {
  const Sandbox sandbox;
  sandbox.write("a.hlsl", std::string_view("f\0l\0o\0a\0t\0 \0a\0;\0", 16));
  const Outcome outcome = sandbox.run("show a.hlsl");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::HasSubstr("byte order mark"));
}

TEST(SavedFiles, PragmaOnceHoldsForEverySpellingOfAPath) {
  EXPECT_EQ(layoutOf(R"(
    #include "inc/once.h"
    #include "INC\ONCE.H"
    #include "inc/../inc/once.h"
    //// inc/once.h
    #pragma once
    float a;)"),
            "a@0 =4");
}

} // namespace
} // namespace hlsl_layout::test
