#pragma once

#include "test/support/units.h"

#include <nlohmann/json.hpp>

// A small project with no project file, whose one pair is certain.
namespace hlsl_layout::test {

inline constexpr const char* fogShaderPath = "shaders/fog.hlsl";
inline constexpr const char* fogHeaderPath = "src/fog.h";

/// `members` are those of the C++ struct, which match with 8 bytes of padding before 'tint'.
inline std::string fogProject(const std::string& members) {
  return R"(//// shaders/fog.hlsl
cbuffer FogConstants : register(b0) {
  float2 range;
  float3 tint;
  float density;
};
float4 main() : SV_Target { return float4(tint * range.x, density); }
//// src/fog.cpp
#include "fog.h"
const char* fogShader = "shaders/fog.hlsl";
void upload(FogConstants& fog) { UpdateBuffer(&fog, sizeof(FogConstants)); }
//// src/fog.h
struct FogConstants {
)" + members +
         "};\n";
}

inline const std::string soundFog =
    fogProject("  float range[2];\n  float pad[2];\n  float tint[3];\n  float density;\n");
inline const std::string brokenFog =
    fogProject("  float range[2];\n  float tint[3];\n  float density;\n");

/// Replaces the first occurrence.
inline void editFile(const Sandbox& sandbox, const std::string& name, const std::string& old,
                     const std::string& text) {
  std::string contents = sandbox.read(name);
  const std::size_t at = contents.find(old);
  ASSERT_NE(at, std::string::npos) << old << " is not in " << contents;
  sandbox.write(name, contents.replace(at, old.size(), text));
}

/// Starts the binary with each of the lines at once, and waits for all.
inline void runAtOnce(const Sandbox& sandbox, const std::vector<std::string>& lines) {
  std::vector<std::string> words{
      "python3", "-c",
      "import subprocess, sys\n"
      "runs = [subprocess.Popen([sys.argv[1], *line.split()]) for line in sys.argv[2:]]\n"
      "sys.exit(max(run.wait() for run in runs))",
      HLSL_LAYOUT_BINARY};
  words.insert(words.end(), lines.begin(), lines.end());
  const Outcome outcome = sandbox.runProgram(words);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

} // namespace hlsl_layout::test
