#include "analysis/files/file_listing.h"
#include "analysis/files/paths.h"
#include "analysis/model/text.h"
#include "test/support/units.h"

#include <llvm/ADT/STLExtras.h>

#include <filesystem>
#include <future>

#ifdef __linux__
#include <linux/capability.h>
#include <sys/prctl.h>
#include <unistd.h>
#endif

namespace hlsl_layout::test {
namespace {

namespace disk = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// The tint is at byte 16 against 8.
const std::string hazeShader = "cbuffer Haze { float2 range; float3 tint; float density; };\n"
                               "float4 main() : SV_Target { return tint.x * density * range.x; }\n";
const std::string hazeHost = "struct Haze { float range[2]; float tint[3]; float density; };\n"
                             "const char* shader = \"haze.hlsl\";\n";
const std::string hazeProject =
    "//// shaders/haze.hlsl\n" + hazeShader + "//// src/haze.cpp\n" + hazeHost;

testing::Matcher<std::string> tellsOfTheTint() {
  return testing::ContainsRegex("'tint'.*mirror-mismatch");
}

/// Root reads any file, unless the thread that starts the program has given that right up.
Outcome runHeedingPermissions(const Sandbox& sandbox, const std::string& commandLine) {
  return std::async(std::launch::async,
                    [&] {
#ifdef __linux__
                      for (const int right : {CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH})
                        EXPECT_TRUE(geteuid() != 0 || prctl(PR_CAPBSET_DROP, right, 0, 0, 0) == 0);
#endif
                      return sandbox.run(commandLine);
                    })
      .get();
}

enum class Damage : std::uint8_t { Empty, Unreadable, Dangling };

void makeDamaged(const Sandbox& sandbox, const std::string& name, Damage damage) {
  sandbox.write(name, damage == Damage::Empty ? "" : "x");
  if (damage == Damage::Unreadable)
    disk::permissions(name, disk::perms::none);
  if (damage == Damage::Dangling && disk::remove(name))
    disk::create_symlink("nowhere", name);
}

TEST(DamagedFiles, ThoseThatAreMerelyFoundCostNoFinding) {
  for (const Damage damage : {Damage::Empty, Damage::Unreadable, Damage::Dangling}) {
    const Sandbox sandbox(hazeProject);
    for (const char* name : {"CMakeLists.txt",
                             "src/CMakeLists.txt",
                             "a.cmake",
                             "tools/__init__.py",
                             "a.sh",
                             "a.bat",
                             "premake5.lua",
                             "Makefile",
                             "meson.build",
                             "a.vcxproj",
                             "src/a.vcxitems",
                             "a.sln",
                             "Directory.Build.props",
                             "a.targets",
                             "compile_commands.json",
                             "build/compile_commands.json",
                             "a.cfg",
                             "src/a.cpp",
                             "src/pch.h",
                             "a.cs",
                             "a.rs",
                             "a.frag",
                             "a.shader",
                             "a.cginc",
                             "shaders/a.hlsli",
                             "a.unity",
                             "a.mat",
                             "a.cs.meta",
                             "package.json",
                             "a.uplugin",
                             "LICENSE",
                             ".gitignore",
                             "src/.gitignore",
                             ".git/index",
                             ".git/config",
                             ".git/info/exclude"})
      makeDamaged(sandbox, name, damage);
    for (const char* command : {"show .", "pairs .", "check .", "lock .", "init", "check ."}) {
      const Outcome outcome = runHeedingPermissions(sandbox, command);
      EXPECT_THAT(outcome.status, testing::AnyOf(0, 1)) << command << outcome.err;
      if (std::string_view(command) == "check .")
        EXPECT_THAT(outcome.out, tellsOfTheTint()) << static_cast<int>(damage);
    }
  }
}

TEST(DamagedFiles, ThoseOfAUnityProjectCostNoFinding) {
  for (const Damage damage : {Damage::Empty, Damage::Unreadable, Damage::Dangling}) {
    const Sandbox sandbox(R"(//// Assets/a.compute
      #pragma kernel Main
      groupshared float4 tile[4096];
      StructuredBuffer<float4> items;
      [numthreads(1, 1, 1)] void Main(uint i : SV_GroupIndex) { tile[i] = items[i]; }
      //// Assets/A.cs
      class A : MonoBehaviour { public ComputeShader shader;
        void Start() { shader.SetBuffer(0, "items", new ComputeBuffer(1, 16)); } })");
    for (const char* name :
         {"ProjectSettings/ProjectVersion.txt", "Packages/manifest.json", "Packages/p/package.json",
          "Assets/A.cs.meta", "Assets/a.compute.meta", "Assets/a.unity", "Assets/a.prefab",
          "Assets/a.mat", "Assets/a.asset", "Assets/b.shader", "Assets/B.cs"})
      makeDamaged(sandbox, name, damage);
    const Outcome outcome = runHeedingPermissions(sandbox, "check .");
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("[tgsm-budget]"));
  }
}

TEST(DamagedFiles, ThoseThatAnAnswerRestsOnAreNamed) {
  for (const Damage damage : {Damage::Empty, Damage::Unreadable, Damage::Dangling}) {
    for (const std::string name : {"hlsl-layout.json", "shadertoolsconfig.json", "hlsl-layout.lock",
                                   "c.h", "size.hlsli", "a.hlsl"}) {
      const Sandbox sandbox(R"(#include "size.hlsli"
        // hlsl-layout: mirror c.h C
        cbuffer B { float4 a[N]; };
        //// size.hlsli
        #define N 1
        //// c.h
        struct C { float a[4]; };)");
      makeDamaged(sandbox, name, damage);
      const Outcome outcome = runHeedingPermissions(sandbox, "check a.hlsl");
      EXPECT_THAT(outcome.status, testing::AnyOf(0, 1, 2)) << name;
      const bool isSettings = name.starts_with("hlsl-layout") || name.ends_with(".json");
      if (damage == Damage::Unreadable || (damage == Damage::Dangling && !isSettings)) {
        EXPECT_NE(outcome.status, 0) << name;
        EXPECT_THAT(outcome.out + outcome.err, HasSubstr(name));
      }
    }
  }
}

TEST(DamagedFiles, AnUnreadableFolderStopsNothing) {
  const Sandbox sandbox(hazeProject + "//// private/a.hlsl\n//// cache/a.hlsl");
  sandbox.write("hlsl-layout.json", R"({"shaders": [{"files": "**/*.hlsl"}], "exclude": "cache"})");
  for (const char* folder : {"private", "cache"})
    disk::permissions(folder, disk::perms::none);
  const Outcome outcome = runHeedingPermissions(sandbox, "check .");
  EXPECT_THAT(outcome.out, tellsOfTheTint());
  EXPECT_NE(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("Passed over private, which cannot be read"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("cache")));
  EXPECT_EQ(runHeedingPermissions(sandbox, "check private").status, 2);
  for (const char* folder : {"private", "cache"})
    disk::permissions(folder, disk::perms::owner_all);
}

TEST(IgnoredFiles, AreThoseThatGitIgnores) {
  const Sandbox sandbox;
  for (const char* folder : {"", "Bin/", "bin/", "src/bin/", "src/gen/", "src/a/gen/", "doc/x/y/",
                             "keep/", "keep/in/", "out/", "sub/", "sub/bin/", "[x] é/", "own/"})
    for (const char* name : {"a.h", "a.gen.h", "ok.gen.h", "#b.h", "!c.h", "d .h", "top.h", "out"})
      if (const std::string path = std::string(folder) + name; path != "out")
        sandbox.write(path, "");
  sandbox.write(".gitignore",
                "\xEF\xBB\xBF[Bb]in/\r\n# a.h\n*.gen.h  \n!ok.gen.h\n/top.h\n\\#b.h\n"
                "src/gen\ndoc/**/a.h\nkeep/**\n!keep/a.h\nout/\n!out/a.h\n[x\n**c.h\n");
  sandbox.write("sub/.gitignore", "!bin\n/d?.h\n!a.gen.h");
  const auto git = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"git", "-c", "core.quotePath=false", "-c", "core.excludesFile="});
    const Outcome outcome = sandbox.runProgram(words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  };
  const auto expectAgreement = [&] {
    std::vector<std::string> expected = linesOf(git({"ls-files", "-co", "--exclude-standard"}));
    std::erase_if(expected, [](const std::string& path) { return path.ends_with(".gitignore"); });
    std::vector<std::string> listed;
    const FileListing listing = listFiles(sandbox.folder(), ListingReach::Sources);
    listed.reserve(listing.files.size());
    for (const ListedFile& file : listing.files)
      listed.push_back(relativePath(file.path, sandbox.folder()));
    EXPECT_THAT(listed, testing::UnorderedElementsAreArray(expected));
    const FileListing all = listFiles(sandbox.folder(), ListingReach::WithIgnored);
    const auto paths = llvm::map_range(all.files, std::mem_fn(&ListedFile::path));
    EXPECT_EQ(asListed(sandbox.folder(), {paths.begin(), paths.end()}), all.files);
  };
  for (const char* hash : {"sha1", "sha256"}) {
    disk::remove_all(".git");
    git({"init", format("--object-format={0}", hash)});
    sandbox.write(".git/info/exclude", "own");
    expectAgreement();
    git({"add", "-f", "bin/a.h", "keep/in/top.h", "src/a/gen/a.gen.h", "src/a/gen/a.h"});
    git({"add", "-f", "--intent-to-add", "out/top.h"});
    for (const auto& [option, value] :
         {std::pair("--index-version", "3"), std::pair("--index-version", "4"),
          std::pair("--split-index", "--")}) {
      git({"update-index", option, value});
      expectAgreement();
    }
  }
}

TEST(IgnoredFiles, CountOnlyIfIncludedOrNamed) {
  const std::string padded = "cbuffer Lib { float2 range; float3 tint; };\n";
  const Sandbox sandbox(R"(#include "size.h"
    cbuffer A { float4 a[N]; };
    //// build/generated/size.h
    #define N 2
    //// build/_deps/lib/lib.hlsl
)" + padded);
  sandbox.write(".gitignore", "build/");
  const std::string before = sandbox.read("build/_deps/lib/lib.hlsl");
  EXPECT_THAT(sizesOf(sandbox), ElementsAre("A=32"));
  EXPECT_EQ(sandbox.run("check --fix .").status, 0);
  EXPECT_EQ(sandbox.read("build/_deps/lib/lib.hlsl"), before);
  for (const char* named : {"build", "build/_deps", "build/_deps/lib/lib.hlsl"})
    EXPECT_THAT(sizesOf(sandbox, named), ElementsAre("Lib=28"));
  sandbox.write("hlsl-layout.json", R"({"shaders": [{"files": "**/lib.hlsl"}]})");
  EXPECT_THAT(sizesOf(sandbox), ElementsAre("Lib=28"));
}

TEST(IgnoredFiles, HoldNoPartner) {
  const Sandbox sandbox(hazeProject);
  EXPECT_THAT(sandbox.run("check .").out, tellsOfTheTint());
  sandbox.write(".gitignore", "src");
  EXPECT_THAT(sandbox.run("pairs .").out, HasSubstr("no partner"));
}

TEST(LinkedFiles, HostCodeIsReadWhereTheLinkLeads) {
  for (const bool linksFolder : {false, true}) {
    const Sandbox sandbox(
        format("//// game/haze.hlsl\n{0}//// shared/haze.cpp\n{1}//// game/main.cpp", hazeShader,
               hazeHost));
    if (linksFolder)
      disk::create_directory_symlink("../shared", "game/shared");
    else
      disk::create_symlink("../shared/haze.cpp", "game/haze.cpp");
    disk::create_directory_symlink("..", "game/up");
    disk::current_path("game");
    EXPECT_THAT(sandbox.run("check .").out, tellsOfTheTint()) << linksFolder;
  }
}

TEST(LinkedFiles, AScriptIsReadOnceHoweverManyLinksLeadToIt) {
  const Sandbox sandbox(R"(//// game/ProjectSettings/ProjectVersion.txt
    //// game/Assets/a.compute
    #pragma kernel Main
    RWStructuredBuffer<float4> items;
    [numthreads(1, 1, 1)] void Main() { items[0] = 1; }
    //// shared/A.cs
    class A : MonoBehaviour { public ComputeShader shader;
      void Start() { shader.SetBuffer(0, "items", new ComputeBuffer(1, 12)); } })");
  disk::create_symlink("../../shared/A.cs", "game/Assets/A.cs");
  disk::create_symlink("A.cs", "game/Assets/Again.cs");
  EXPECT_THAT(sandbox.run("check game").out, HasSubstr("[mirror-mismatch]"));
}

TEST(ProjectInShaderFolder, KeepsThePairsAndWhatTheTreeSaysOfTheBuild) {
  const Sandbox sandbox(hazeProject + R"(//// .git/HEAD
    //// shaders/b.hlsl
    #include "size.h"
    cbuffer B { float4 a[N * M]; };
    //// include/size.h
    #define N 2
    //// game.vcxproj
    <Project><ItemGroup><FxCompile Include="shaders\b.hlsl;shaders\haze.hlsl"
      PreprocessorDefinitions="M=3"/></ItemGroup></Project>)");
  disk::current_path("shaders");
  ASSERT_EQ(sandbox.run("init").status, 0);
  EXPECT_THAT(sandbox.run("check .").out, tellsOfTheTint());
  EXPECT_THAT(sizesOf(sandbox, "b.hlsl"), ElementsAre("B=96"));
  sandbox.run("pairs --reject Haze .");
  EXPECT_THAT(sandbox.read("shaders/hlsl-layout.json"), HasSubstr("notMirrors"));
}

TEST(IncludedParts, ANamesakeOfAnIncludedFileMustStandAlone) {
  const Sandbox sandbox(R"(#include "common/fog.hlsl"
    //// common/fog.hlsl
    //// passes/fog.hlsl
    ConstantBuffer<Knobs> knobs;)");
  EXPECT_THAT(sandbox.run("check .").err, HasSubstr("passes/fog.hlsl is unknown"));
  EXPECT_EQ(sandbox.run("check passes/fog.hlsl").status, 1);
}

TEST(SplicedComments, CSharpSplicesNoLines) {
  const Sandbox sandbox(R"(// hlsl-layout: mirror A.cs Item
    struct Item { float a; float b; };
    StructuredBuffer<Item> items;
    //// A.cs
    struct Item { float a; // from C:\
      float b; })");
  const Outcome outcome = sandbox.run("check .");
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("1 buffer matches"));
}

} // namespace
} // namespace hlsl_layout::test
