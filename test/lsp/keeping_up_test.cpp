// Whatever happens to a project, the server must end up with the findings of `check`.

#include "analysis/files/paths.h"
#include "analysis/model/source.h"
#include "analysis/model/text.h"
#include "protocol/uri.h"
#include "test/support/editor.h"

#include <gmock/gmock.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <filesystem>
#include <random>
#include <set>

namespace hlsl_layout::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* smallEngine = R"(//// CMakeLists.txt
project(engine)
add_executable(engine src/bloom.cpp src/fog.cpp)
target_compile_definitions(engine PRIVATE TAPS=2)
//// shaders/common/fog.h
#pragma once
#ifdef __cplusplus
struct float2 { float x, y; };
struct float3 { float x, y, z; };
#endif
#define TILE 64
struct Fog {
  float2 range;
  float3 tint;
};
//// shaders/fog.hlsl
#include "fog.h"
ConstantBuffer<Fog> fog;
float4 main() : SV_Target { return fog.tint.xyzz; }
//// shaders/post/blur.hlsl
#include "../common/fog.h"
RWBuffer<float> result;
groupshared float tile[TILE];
[numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) {
  tile[i] = i;
  GroupMemoryBarrierWithGroupSync();
  result[i] = tile[i ^ 1];
}
//// shaders/post/bloom.hlsl
cbuffer BloomConstants : register(b0) {
  float2 texelSize;
  float3 threshold;
  float strength;
};
float4 main() : SV_Target { return float4(threshold, strength); }
//// shaders/sparks.compute
#pragma kernel Move
struct Spark { float3 position; float age; };
RWStructuredBuffer<Spark> sparks;
[numthreads(64, 1, 1)] void Move(uint i : SV_DispatchThreadID) { sparks[i].age += 1; }
//// scripts/Sparks.cs
using UnityEngine;
class Sparks : MonoBehaviour {
  ComputeShader shader;
  void Start() {
    shader.SetBuffer(0, "sparks", new ComputeBuffer(64, Sizes.Spark()));
  }
}
//// scripts/Sizes.cs
static class Sizes {
  public static int Spark() {
    return 12;
  }
}
//// src/fog.cpp
#include "../shaders/common/fog.h"
//// src/bloom.h
struct BloomConstants {
  float texelSize[TAPS];
  float threshold[3];
  float strength;
};
//// src/bloom.cpp
#include "bloom.h"
void tick() {
  int frames = 1;
}
void drawBloom(Device& device, BloomConstants constants) {
  device.load("bloom.hlsl");
  device.UploadConstants(&constants, sizeof(constants));
}
)";

/// Each is made in one direction or the other, in any file that has its text.
constexpr auto toggles = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"TAPS=2", "TAPS=4"},
    {"TILE 64", "TILE 9000"},
    {"float2 range;", "float3 range;"},
    {"  GroupMemoryBarrierWithGroupSync();", "  result[0] = 0;"},
    {"return 12;", "return 16;"},
    {"frames = 1;", "frames = 2;"},
    {"load(\"bloom.hlsl\")", "load(\"other\")"},
    {"struct BloomConstants", "struct Unrelated"},
    {"  float threshold[3];", "  flaot threshold[3];"},
    {"  float3 tint;", "  /* hlsl-layout: ignore cbuffer-padding */ float3  tint;"},
    {"#include \"fog.h\"", "#include \"haze.h\""},
    {"#ifdef __cplusplus", "#ifndef ENGINE_HLSL"},
});

/// `check` counts such shaders, where an editor marks the place.
constexpr const char* unanswered = "some shader is unanswered";

/// Without what only SARIF or only an editor adds.
std::string gistOf(std::string message) {
  for (const char* addition : {"; reached from", ". See [", "; add -"})
    message.resize(std::min(message.size(), message.find(addition)));
  std::erase_if(message, [](char sign) { return llvm::StringRef("\\{}").contains(sign); });
  return message;
}

/// As "file:line:column rule: message".
std::set<std::string> findingsOfCheck(const Sandbox& sandbox) {
  const Outcome outcome = sandbox.run("check --format sarif .");
  std::set<std::string> findings;
  if (outcome.out.empty())
    return findings;
  if (outcome.err.find("Could not answer") != std::string::npos)
    findings.insert(unanswered);
  const Json sarif = outcome.json();
  for (const Json& result : sarif.at("runs").at(0).at("results")) {
    const Json& place = result.at("locations").at(0).at("physicalLocation");
    const std::string message = gistOf(result.at("message").at("text"));
    findings.insert(format("{0}:{1}:{2} {3}: {4}", place["artifactLocation"].value("uri", ""),
                           place["region"].value("startLine", 0),
                           place["region"].value("startColumn", 0), result.value("ruleId", ""),
                           message));
  }
  return findings;
}

/// The same, without what an editor adds: hints, advice, and the host's side of a mismatch.
std::set<std::string> findingsShown(const Editor& editor) {
  std::map<std::string, Json> latest;
  for (const Json& params : editor.received("textDocument/publishDiagnostics"))
    latest[params.at("uri")] = params.at("diagnostics");
  std::set<std::string> findings;
  for (const auto& [uri, diagnostics] : latest)
    for (const Json& one : diagnostics) {
      const std::string message = one.at("message");
      if (one["severity"] == 4 || message.starts_with("not compared") ||
          one.value("/relatedInformation/0/message"_json_pointer, "") == "the shader's side")
        continue;
      if (one["code"] == "syntax") {
        findings.insert(unanswered);
        continue;
      }
      const Json& start = one["range"]["start"];
      findings.insert(format("{0}:{1}:{2} {3}: {4}",
                             relativePath(protocol::pathOfUri(uri).value(), editor.folder()),
                             start.value("line", 0) + 1, start.value("character", 0) + 1,
                             one.value("code", ""), gistOf(message)));
    }
  return findings;
}

class RandomUser {
public:
  explicit RandomUser(unsigned seed) : random_(seed) {
    for (const std::string& name : entries(false))
      originals_[name] = editor.read(name);
  }

  void act() {
    const std::size_t choice = below(10);
    if (choice < 4)
      toggle();
    else if (choice < 7)
      addComment();
    else if (choice < 9)
      moveOrDelete(choice == 8);
    else
      restore();
  }

  Editor editor{smallEngine, modernClient()};
  std::string story;

private:
  std::size_t below(std::size_t count) { return random_() % count; }

  std::vector<std::string> entries(bool wantsFolders) const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(editor.folder()))
      if (entry.is_directory() == wantsFolders)
        names.push_back(relativePath(entry.path().string(), editor.folder()));
    llvm::sort(names);
    return names;
  }

  /// On the disk, or typed and saved. A header that stays open would be read even without a shader.
  void change(const std::string& name, const std::string& old, const std::string& text) {
    const bool isTyped = open_.contains(name) || below(3) > 0;
    story += format("{0} {1}: '{2}' to '{3}'\n", isTyped ? "type in" : "write", name, old, text);
    if (!isTyped) {
      std::string all = editor.read(name);
      return editor.write(name, all.replace(all.find(old), old.size(), text));
    }
    if (open_.insert(name).second)
      editor.open(name);
    editor.replace(name, old, text);
    if (below(2) == 0)
      editor.settle();
    editor.save(name);
    if (name.ends_with(".h") || below(2) == 0) {
      editor.close(name);
      open_.erase(name);
    }
  }

  void toggle() {
    const auto [first, second] = toggles.at(below(toggles.size()));
    for (const std::string& name : entries(false))
      for (const auto& [old, text] : {std::pair(first, second), std::pair(second, first)})
        if (editor.read(name).find(old) != std::string::npos)
          return change(name, std::string(old), std::string(text));
  }

  void addComment() {
    const std::vector<std::string> names = entries(false);
    const std::string& name = names.at(below(names.size()));
    const std::string old = std::array{"", "\n", "{", " "}.at(below(4));
    if (!name.ends_with(".txt") && editor.read(name).find(old) != std::string::npos)
      change(name, old, old + std::array{"// Note.\n", "/* é */ ", "\n\n"}.at(below(3)));
  }

  void moveOrDelete(bool isFolder) {
    for (const std::string& name : std::exchange(open_, {}))
      editor.close(name);
    const std::vector<std::string> names = entries(isFolder);
    const std::string& name = names.at(below(names.size()));
    const std::filesystem::path from = editor.path(name);
    const std::string to = isFolder
                               ? format("moved{0}/a/b/c", ++moves_)
                               : format("{0}{1}", below(2) ? "new/" : "", from.filename().string());
    if (below(3) == 0 && entries(false).size() > 6) {
      story += format("delete {0}\n", name);
      std::filesystem::remove_all(from);
      return;
    }
    story += format("move {0} to {1}\n", name, to);
    std::filesystem::create_directories(folderOf(editor.path(to)));
    std::filesystem::rename(from, editor.path(to));
  }

  /// As a switch of branches would.
  void restore() {
    story += "restore\n";
    for (const auto& [name, text] : originals_)
      if (!open_.contains(name) && below(2) == 0)
        editor.write(name, text);
  }

  std::mt19937 random_;
  std::map<std::string, std::string> originals_;
  std::set<std::string> open_;
  int moves_ = 0;
};

/// With `--gtest_repeat`, each run has another seed.
TEST(ServerKeepsUp, WithRandomEditsMovesAndDeletions) {
  static unsigned seed = 0;
  RandomUser user(++seed);
  for (int round = 0; round < 16; ++round) {
    user.editor.settle();
    const std::set<std::string> expected = findingsOfCheck(user.editor);
    ASSERT_TRUE(round > 0 || expected.size() >= 4);
    ASSERT_EQ(findingsShown(user.editor), expected) << "seed " << seed << ":\n" << user.story;
    user.story += "settle\n";
    for (int step = 0; step <= round % 2; ++step)
      user.act();
  }
}

TEST(ServerKeepsUp, WithAFolderThatIsMovedOrAddedUnannounced) {
  Editor editor(smallEngine);
  editor.await("shaders/post/bloom.hlsl", Contains(HasSubstr("mirror-mismatch")));
  std::filesystem::rename(editor.path("shaders/post"), editor.path("shaders/effects"));
  editor.await("shaders/effects/bloom.hlsl", Contains(HasSubstr("mirror-mismatch")));
  editor.await("shaders/post/bloom.hlsl", IsEmpty());
  editor.write("a/b/c/d/wind.hlsl", "cbuffer Wind { float2 gust; float3 direction; };");
  editor.await("a/b/c/d/wind.hlsl", ElementsAre(HasSubstr("cbuffer-padding")));
}

TEST(ServerKeepsUp, WithTheDefinesOfABuild) {
  Editor editor(smallEngine);
  editor.await("src/bloom.h", ElementsAre(HasSubstr("mirror-mismatch")));
  std::string build = editor.read("CMakeLists.txt");
  editor.write("CMakeLists.txt", build.replace(build.find("TAPS=2"), 6, "TAPS=4"));
  editor.await("src/bloom.h", IsEmpty());
}

/// A check of that many shaders shows its progress.
std::string withManyShaders() {
  std::string files = smallEngine;
  for (int index = 0; index < 20; ++index)
    files +=
        format("//// shaders/fog{0}.hlsl\n#include \"fog.h\"\nConstantBuffer<Fog> fog;\n", index);
  return files;
}

TEST(ServerKeepsUp, WithoutACheckWhereAnEditChangesNoFact) {
  Editor editor(withManyShaders(), modernClient());
  // Files that are about as new as the server are taken to have changed, once.
  editor.settle();
  editor.settle();
  const auto isCheckedAfter = [&](const char* name, const char* old, const char* text) {
    const std::size_t reports = editor.received("$/progress").size();
    editor.open(name);
    editor.settle();
    editor.replace(name, old, text);
    editor.save(name);
    editor.settle();
    editor.close(name);
    editor.settle();
    EXPECT_EQ(findingsShown(editor), findingsOfCheck(editor)) << name;
    return editor.received("$/progress").size() > reports;
  };
  EXPECT_FALSE(isCheckedAfter("shaders/common/fog.h", "struct Fog", "// Fog.\n\n/**/struct Fog"));
  EXPECT_FALSE(isCheckedAfter("src/bloom.cpp", "frames = 1;", "frames = 2;\n  ++frames;"));
  EXPECT_FALSE(isCheckedAfter("scripts/Sparks.cs", "Start() {", "Start() {\n    Log(1);"));
  EXPECT_TRUE(isCheckedAfter("scripts/Sizes.cs", "12", "16"));
  EXPECT_TRUE(isCheckedAfter("shaders/common/fog.h", "// Fog.\n\n", "// Fog.\\\n"));
}

TEST(ServerKeepsUp, WithAStatementOfAWidelyIncludedHeaderOnceItIsSaved) {
  std::string files = "//// wait.hlsli\nvoid wait() {\n  GroupMemoryBarrierWithGroupSync();\n}\n";
  constexpr std::size_t count = 12;
  for (std::size_t index = 0; index < count; ++index)
    files += format(R"(//// pass{0}.hlsl
#include "wait.hlsli"
RWBuffer<float> result;
groupshared float tile[128];
[numthreads(128, 1, 1)] void main(uint i : SV_GroupIndex) {{ tile[i] = i; wait(); result[i] = tile[127 - i]; }
)",
                    index);
  Editor editor(files, modernClient());
  editor.open("wait.hlsli");
  editor.settle();
  editor.settle();
  editor.replace("wait.hlsli", "GroupMemoryBarrierWithGroupSync();", "return;");
  editor.settle();
  EXPECT_LT(findingsShown(editor).size(), count);
  editor.save("wait.hlsli");
  editor.settle();
  EXPECT_EQ(findingsShown(editor).size(), count);
  EXPECT_EQ(findingsShown(editor), findingsOfCheck(editor));
}

TEST(ServerKeepsUp, WithASizeThatReachesTheApiThroughOtherFunctions) {
  Editor editor(R"(//// blur.hlsl
cbuffer Blur : register(b0) { float4 tint; float4 reach; };
float4 main() : SV_Target { return tint + reach; }
//// blur.cpp
#include "d3dx12.h"
int words() { return 8; }
void describe(int count) {
  CD3DX12_ROOT_PARAMETER parameters[1];
  parameters[0].InitAsConstants(count, 0);
  CD3DX12_ROOT_SIGNATURE_DESC description(1, parameters);
}
void makeBlur() {
  describe(words() - 0);
  D3DCompileFromFile(L"blur.hlsl", nullptr, nullptr, "main", "ps_5_0", 0, 0, &code, nullptr);
})");
  editor.open("blur.cpp");
  editor.settle();
  editor.settle();
  for (const auto& [old, text, isTooFew] :
       {std::tuple("- 0", "- 4", true), std::tuple("return 8", "return 12", false)}) {
    editor.replace("blur.cpp", old, text);
    editor.save("blur.cpp");
    editor.settle();
    const std::set<std::string> expected = findingsOfCheck(editor);
    EXPECT_EQ(expected.size(), isTooFew ? 1U : 0U) << text;
    EXPECT_EQ(findingsShown(editor), expected) << text;
  }
}

TEST(ServerKeepsUp, InHostCodeThatIsNotReviewedAgainForAComment) {
  Editor editor(smallEngine, modernClient());
  const std::string header = "src/bloom.h";
  editor.open(header);
  editor.settle();
  editor.settle();
  editor.replace(header, "struct", "// One.\n// Two.\nstruct");
  const Json place = editor.positionOf(header, "threshold[3];^");
  const Json hints = editor.requestOn(header, "textDocument/inlayHint",
                                      {{"range", {{"start", place}, {"end", place}}}});
  ASSERT_EQ(hints.size(), 1U);
  EXPECT_EQ(hints[0].at("position"), place);
  EXPECT_EQ(editor.requestOn(header, "textDocument/codeLens").at(0).at("range").at("start"),
            editor.positionOf(header, "BloomConstants"));
  EXPECT_THAT(editor.diagnostics(header),
              ElementsAre(testing::AllOf(HasSubstr("5: "), HasSubstr("(bloom.h:3)"))));
  EXPECT_THAT(editor.hover(header, "threshold"), HasSubstr("offset 8"));
}

TEST(ServerKeepsUp, InAnOpenShaderThatIsNotReviewedAgainForACommentInItsMirror) {
  Editor editor(smallEngine, modernClient());
  const std::string shader = "shaders/post/bloom.hlsl";
  editor.open(shader);
  editor.open("src/bloom.h");
  editor.settle();
  editor.settle();
  const auto reviews = [&] {
    return llvm::count_if(editor.received("hlslLayout/analyzed"),
                          [&](const Json& one) { return one.at("uri") == editor.uri(shader); });
  };
  const auto before = reviews();
  for (const char* place : {"(bloom.h:2)", "(bloom.h:3)"}) {
    editor.replace("src/bloom.h", "struct", "// A note.\nstruct");
    editor.settle();
    EXPECT_THAT(editor.published(shader).dump(), HasSubstr(place));
  }
  EXPECT_EQ(reviews(), before);
  editor.replace("src/bloom.h", "[TAPS]", "[4]");
  editor.settle();
  EXPECT_THAT(editor.published(shader).dump(), Not(HasSubstr("(bloom.h:")));
}

TEST(ServerCautions, SayThatAStructWithATypoIsNotCompared) {
  Editor editor(smallEngine, modernClient());
  const std::string header = "src/bloom.h";
  editor.open(header);
  editor.await(header, ElementsAre(HasSubstr("part at byte 8")));
  editor.replace(header, "float threshold", "flaot threshold");
  editor.await(header,
               ElementsAre(testing::AllOf(
                   HasSubstr("1: mirror-mismatch: not compared with HLSL 'BloomConstants'"),
                   HasSubstr("because of an error in the C++: unknown type name 'flaot'"))));
  editor.replace(header, "struct", "strct");
  editor.await(header, ElementsAre(HasSubstr("not compared with bloom.hlsl any more")));
  editor.replace(header, "strct", "struct");
  editor.replace(header, "flaot", "float");
  editor.await(header, ElementsAre(HasSubstr("part at byte 8")));
}

TEST(ServerCautions, NameArgumentsThatDoNothing) {
  Editor editor(R"(// dxc: -I comon
#include "b.hlsli"
//// inc/b.hlsli
#define MODE(name) USE_##name
cbuffer B { float4 taps[TAPS]; };
//// hlsl-layout.json
{"version": 1, "args": "-I inc -I incl", "shaders": [{"files": "a.hlsl",
  "variants": {"TAPS": [1, 2], "USE_FOG": [0, 1], "TASP": [3, 4]}}]})");
  editor.await("hlsl-layout.json",
               ElementsAre(HasSubstr("1: syntax: -I names 'incl', which does not exist"),
                           HasSubstr("2: syntax: no file of these shaders uses the macro 'TASP'")));
  editor.open("a.hlsl");
  EXPECT_THAT(editor.diagnostics("a.hlsl"), ElementsAre(HasSubstr("-I names 'comon'")));
  const Outcome outcome = editor.run("check .");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("'incl'"), HasSubstr("'TASP'")));
}

TEST(ServerProblems, ListAHeadersFindingOnceHoweverManyIncludersAreOpen) {
  Editor editor(withManyShaders(), modernClient());
  for (const char* name : {"shaders/fog1.hlsl", "shaders/fog2.hlsl"}) {
    editor.open(name);
    editor.settle();
    ASSERT_THAT(editor.published(name), Not(IsEmpty()));
    for (const Json& pointer : editor.published(name))
      EXPECT_EQ(pointer.at("severity"), 4) << pointer;
  }
  EXPECT_THAT(editor.diagnostics("shaders/common/fog.h"), testing::SizeIs(2));
}

TEST(ServerProblems, AdviseOnAUnityPackageAsTheCommandLineDoes) {
  Editor editor(R"(//// Assets/a.compute
#pragma kernel Main
#include "Packages/com.example.fog/Fog.hlsl"
StructuredBuffer<Fog> fogs;
[numthreads(1, 1, 1)] void Main() {})");
  const std::string advice = "map \"Packages/com.example.fog\" under 'virtualFolders'";
  EXPECT_THAT(editor.run("check .").err, HasSubstr(advice));
  editor.await("Assets/a.compute", Contains(HasSubstr(advice)));
  EXPECT_EQ(editor.published("Assets/a.compute").at(0).at("severity"), 3) << "`check` passes";
}

TEST(ServerReveals, AValueThatAFixHadToMakeUp) {
  Editor editor("cbuffer B { float4 taps[COUNT]; };\n", modernClient());
  editor.open("a.hlsl");
  const Json actions = editor.actions("a.hlsl", "COUNT");
  for (const char* title : {"Create hlsl-layout.json", "first line"}) {
    const Json action = editor.request("codeAction/resolve", titled(actions, title));
    editor.request("workspace/executeCommand", action.at("command"));
    const Json shown = editor.received("window/showDocument").back();
    const Json& change = action["edit"]["documentChanges"].back();
    EXPECT_EQ(shown.at("uri"), change["textDocument"]["uri"]);
    const SourceFile text("", change["edits"][0]["newText"]);
    const Json& start = shown["selection"]["start"];
    const std::string_view line = text.line(start["line"]);
    EXPECT_THAT(std::string(line.substr(0, shown["selection"]["end"]["character"])),
                testing::EndsWith("COUNT=1"));
    EXPECT_EQ(line.at(start["character"]), '1');
  }
}

TEST(ServerHints, FitInWhatVsCodeShowsOfThemInAHeader) {
  Editor editor(R"(#include "light.h"
ConstantBuffer<Light> light;
StructuredBuffer<Light> lights;
//// light.h
struct Light { float2 range; float3 tint; };)",
                modernClient());
  editor.open("light.h");
  editor.settle();
  const Json hint = editor
                        .requestOn("light.h", "textDocument/inlayHint",
                                   {{"range",
                                     {{"start", editor.positionOf("light.h", "tint")},
                                      {"end", editor.positionOf("light.h", "}")}}}})
                        .at(0);
  EXPECT_THAT(hint.value("tooltip", ""), HasSubstr("offset 16, after 8 bytes of padding"));
  EXPECT_EQ(hint.at("label"), "cbuffer 16 | structured: offset 8");
}

TEST(ServerHints, InventNoMemberForAStride) {
  Editor editor(smallEngine, modernClient());
  const std::string script = "scripts/Sparks.cs";
  editor.write(script, "class Sparks { void Start() {\n"
                       "  shader.SetBuffer(0, \"sparks\", new ComputeBuffer(64, 12)); } }");
  editor.open(script);
  editor.settle();
  EXPECT_THAT(editor.hover(script, "12"),
              testing::AllOf(HasSubstr("stride 12"), Not(HasSubstr("offset 0"))));
}

} // namespace
} // namespace hlsl_layout::test
