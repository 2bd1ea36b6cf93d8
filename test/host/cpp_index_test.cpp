#include "analysis/host/index/host_index.h"
#include "analysis/model/text.h"
#include "test/support/mirrored.h"

#include <random>

namespace hlsl_layout::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The index of a sandbox.
class Indexed {
public:
  explicit Indexed(std::string_view files)
      : sandbox(files), index(indexes.indexOf(sandbox.folder(), *store)) {}

  const HostStruct& named(llvm::StringRef spelling) const {
    for (const auto& file : index->files())
      for (const HostStruct& host : file->structs)
        if (llvm::StringRef(file->path() + ":" + host.spelling).ends_with((":" + spelling).str()) ||
            llvm::StringRef(file->path() + ":" + host.spelling).ends_with(("/" + spelling).str()))
          return host;
    throw std::runtime_error("no struct " + spelling.str());
  }

  /// "a@0 b@4 =8", or the reason.
  std::string layout(llvm::StringRef spelling = "C") {
    const auto found = index->layoutOf(named(spelling), settings, *store);
    if (found->declaration.unknown)
      return "unknown: " + found->declaration.unknown->reason;
    std::string text;
    for (const HostField& field : found->declaration.type->fields)
      text += format("{0}@{1} ", field.name, field.offset);
    return text + format("={0}", found->declaration.type->size);
  }

  /// As an editor does, with no save.
  void edit(const std::string& file, const std::string& text) {
    const std::string path = sandbox.path(file);
    unsaved[path] = std::make_shared<const SourceFile>(path, text);
    indexes.noteChange(path, unsaved[path]);
    store = std::make_unique<SourceStore>(unsaved);
    index = indexes.indexOf(index->root(), *store);
  }

  bool knowsAtOnce(llvm::StringRef spelling = "C") {
    return index->layoutOf(named(spelling), settings, *store, false) != nullptr;
  }

  Sandbox sandbox;
  Overlays unsaved;
  std::unique_ptr<SourceStore> store = std::make_unique<SourceStore>();
  Settings settings;
  HostIndexes indexes;
  std::shared_ptr<const HostIndex> index;
};

std::string laidOut(const std::string& cpp, llvm::StringRef spelling = "C") {
  return Indexed("//// c.cpp\n" + cpp).layout(spelling);
}

TEST(CppIndex, LocalAndUnnamedStructsHaveSpellings) {
  Indexed indexed(R"(
    //// pass.cpp
    namespace fx {
    class Pass { static const int lights = 2; struct { float a; } m_cb; void draw(); };
    void Pass::draw() {
      load("Shaders\\Blur.hlsl", "not a name");
      graph.add([=](Context& context) {
        struct Constants { float w[lights]; } constants = {1, 2};
        context.SetRootConstants(1, constants);
      }, [=](Context& context) {
        constexpr int lights = 3;
        struct Constants { float w[lights]; };
        Constants constants{};
        context.SetRootConstants(2, &constants);
      });
    }
    })");
  const HostFile& file = *indexed.index->files().front();
  std::vector<std::string> spellings;
  spellings.reserve(file.structs.size());
  for (const HostStruct& host : file.structs)
    spellings.push_back(host.spelling);
  EXPECT_THAT(spellings, ElementsAre("fx::Pass", "fx::Pass::m_cb", "fx::Pass::draw::Constants",
                                     "fx::Pass::draw::Constants#2"));
  EXPECT_EQ(indexed.layout("m_cb"), "a@0 =4");
  EXPECT_EQ(indexed.layout("Constants"), "w@0 =8");
  EXPECT_EQ(indexed.layout("Constants#2"), "w@0 =12");
  ASSERT_EQ(file.strings.size(), 1U);
  EXPECT_EQ(file.strings[0].text, "Shaders/Blur.hlsl");
  EXPECT_EQ(file.strings[0].function, "Pass::draw");
  for (const std::int64_t slot : {1, 2}) {
    const auto uses = indexed.index->usesOf(file.structs[slot + 1]);
    ASSERT_EQ(uses.size(), 1U);
    EXPECT_EQ(uses[0].call->arguments[0].value, slot);
  }
  const auto sizeOf = [&](const char* type) {
    const auto found =
        indexed.index->layoutOf(HostTarget{file.path(), type}, indexed.settings, *indexed.store);
    return found->declaration.type ? found->declaration.type->size : 0;
  };
  EXPECT_EQ(sizeOf("Pass::m_cb"), 4U);
  EXPECT_EQ(sizeOf("draw::Constants"), 8U);
  EXPECT_EQ(sizeOf("Constants#2"), 12U);
  EXPECT_EQ(sizeOf("Constants#3"), 0U);
}

TEST(CppIndex, MacrosAndWrappersShowAStruct) {
  Indexed indexed(R"(
    //// c.cpp
    #include <DirectXMath.h>
    XM_ALIGNED_STRUCT(16) C { float a; };
    struct Effect { ConstantBuffer<C> constants; };
    void draw() {
      for (int i = 0; i < n; ++i) {
        struct Push { int a; } push = {};
        while (push.a < n) { device->PushConstants(&push, sizeof(push), cmd); }
      }
    })");
  EXPECT_EQ(indexed.layout(), "a@0 =16");
  EXPECT_EQ(indexed.index->usesOf(indexed.named("C")).size(), 1U);
  EXPECT_EQ(indexed.index->usesOf(indexed.named("Push")).size(), 1U);
}

TEST(CppIndex, AStructInAMacrosArgumentsIsIndexed) {
  for (const char* cpp :
       {"#define DATA(body) struct alignas(16) body\nDATA(C { float a; float b; });",
        "#define DATA(name, ...) struct alignas(16) name __VA_ARGS__\nDATA(C, { float a, b; });",
        "#define KEEP(...) __VA_ARGS__\nKEEP(struct C { alignas(16) float a; float b; });"})
    EXPECT_EQ(laidOut(cpp), "a@0 b@4 =16") << cpp;
  EXPECT_THAT(laidOut("DATA(C { float a; });"), HasSubstr("unknown: "));
}

/// Each is also compiled whole, with its size asserted.
TEST(CppIndex, SkeletonsAgreeWithTheCompiler) {
  for (const char* cpp : {
           "#define N(x) x * 2\n#define CAT(a, b) a##b\nstruct C { CAT(flo, at) a[N(3)]; char b; "
           "};",
           "#define M(...) __VA_ARGS__\n#define O(a, ...) a __VA_OPT__(,) __VA_ARGS__\nstruct C { "
           "M(int a, b); int O(c); int O(d, e); };",
           "#pragma pack(push, 2)\n#pragma pack(push, x, 1)\nstruct A { char a; int b; };\n#pragma "
           "pack(push, 8)\n#pragma pack(pop, x)\nstruct C { char c; int i; A a; };\n#pragma "
           "pack(pop)",
           "_Pragma(\"pack(1)\") struct A { char a; int b; }; _Pragma(\"pack()\") struct C { A a; "
           "int b; };",
           "#if -1 < 0u || defined X\ntypedef char T;\n#elif (2 << 1) % 3 == 1\ntypedef double "
           "T;\n#else\ntypedef short T;\n#endif\nstruct C { T a; };",
           "struct B { B() : a{1} {} int a; char b; }; struct C : B { char c; };",
           "struct B { int a = 1; char b; }; struct C : B { char c; };",
           "struct B { int a; char b; void f() {} }; struct C : B { char c; };",
           "struct B { B() = default; int a; char b; }; struct C : B { char c; };",
           "class B { int a; public: char b; }; struct C : B { char c; };",
           "struct C { virtual ~C() {} int a; };",
           "template <class T, int N = 3> struct V { T v[N]; }; template <> struct V<char, 3> { "
           "int x[9]; }; struct C { V<char> a; V<V<short>> b; };",
           "namespace a { typedef char T; } namespace b { typedef int T; } using namespace b; "
           "struct C { T t; a::T u; };",
           "typedef char T; namespace n { typedef double T; struct A { T t; ::T u; }; } namespace "
           "m = n; struct C { m::A a; };",
           "enum class E : short { A }; enum { X = 2, Y }; constexpr int twice(int x) { return 2 * "
           "x; } struct C { E e; char a[twice(Y)]; };",
           "struct O { static constexpr int n = 5; struct I; using T = short; }; struct O::I { T "
           "a[n]; }; struct C { O::I i; char c[O::n]; };",
           "struct Big { int a[9]; }; struct C { Big* p; void (*f)(int); int (*rows)[3]; char "
           "a[sizeof(Big)]; };",
           "struct C { alignas(16) char a; union { int b; struct { short c, d; }; }; unsigned e : "
           "3, : 0, f : 1; bool operator<(const C&) const; };",
           "#define J2(a, b) a##b\n#define J(a, b) J2(a, b)\nstruct C {\nint J(pad, "
           "__COUNTER__);\nint J(pad, __COUNTER__);\n};",
           "typedef struct Tag { char a[3]; } A, *P; struct C { A a; P p; };",
       }) {
    Indexed indexed(format("//// c.cpp\n{0}\n", cpp));
    const auto found =
        indexed.index->layoutOf(indexed.named("C"), indexed.settings, *indexed.store);
    ASSERT_TRUE(found->declaration.type) << cpp << found->declaration.unknown->reason;
    indexed.sandbox.write("whole.cpp",
                          format("#include \"c.cpp\"\nstatic_assert(sizeof(C) == {0});",
                                 found->declaration.type->size));
    const Outcome compiled =
        indexed.sandbox.runProgram({HLSL_LAYOUT_CLANG, "-std=c++20", "-fsyntax-only", "whole.cpp"});
    EXPECT_EQ(compiled.status, 0) << cpp << compiled.err;
  }
}

TEST(CppIndex, WhatCannotBeReadIsUnknown) {
  for (const char* cpp :
       {"struct C { float a ALIGNED(16); };", "struct C { ALIGNED(16) float a; };",
        "ALIGNED(16) struct C { float a; };", "struct C { ALIGNED\npublic: float a; };",
        "template <class ALIGNED> void f() { struct C { ALIGNED a; }; }"})
    EXPECT_THAT(laidOut(cpp), HasSubstr("unknown: ")) << cpp;
  EXPECT_EQ(laidOut("template <class T> void f(T t) { struct C { int a; }; }"), "a@0 =4");
  EXPECT_THAT(laidOut("#ifdef OFF\nstruct C { int a; };\n#else\n#endif"), HasSubstr("an #if"));
  EXPECT_THAT(laidOut("#include \"c.cpp\"\nstruct C { int a; };"), HasSubstr("limit"));
}

TEST(CppIndex, HalfTypedTextGetsAnAnswerOrAReason) {
  const SourceFile seed(
      "", SourceStore().read(HLSL_LAYOUT_SOURCE_DIR "/test/fuzz/seeds/cpp_index/pass.txt")->text());
  std::mt19937 random(7);
  std::string files = "//// f.cpp\nint (x) { struct C { int a; }; }\n";
  for (int index = 0; index < 60; ++index) {
    std::string text = seed.text();
    text.erase(random() % text.size(), 1 + (random() % 12));
    files += format("//// f{0}.cpp\n{1}\n", index, text);
  }
  Indexed indexed(files);
  std::size_t known = 0;
  for (const auto& file : indexed.index->files())
    for (const HostStruct& host : file->structs) {
      const auto found = indexed.index->layoutOf(host, indexed.settings, *indexed.store);
      known += found->declaration.type ? 1 : 0;
      if (!found->declaration.type)
        EXPECT_THAT(found->declaration.unknown->reason, testing::Not(HasSubstr("crashed")))
            << file->source->text();
    }
  EXPECT_GT(known, 60U);
}

TEST(CppIndex, StandInsGiveWayToTheProjectsOwnCopy) {
  const std::string source =
      "#include <DirectXMath.h>\nstruct C { char a; DirectX::XMFLOAT3 b; DirectX::XMMATRIX c; };";
  EXPECT_EQ(laidOut(source), "a@0 b@4 c@16 =80");
  EXPECT_EQ(laidOut(source + "\n//// external/math/DirectXMath.h\nnamespace DirectX { struct "
                             "XMFLOAT3 { char x; }; struct XMMATRIX { char y; }; }"),
            "a@0 b@1 c@2 =3");
  EXPECT_EQ(laidOut("#include <Windows.h>\nstruct C { BOOL a; long b; UINT64 c; };"),
            "a@0 b@4 c@8 =16");
  EXPECT_THAT(laidOut("struct C { UINT a; };"), HasSubstr("unknown type name 'UINT'"));
}

TEST(CppIndex, GlmHeedsItsConfiguration) {
  const std::string source =
      "#include <glm/glm.hpp>\nstruct C { float a; glm::vec3 b; glm::mat3 c; };";
  const std::string aligned = "#define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES\n";
  EXPECT_EQ(laidOut(source), "a@0 b@4 c@16 =52");
  EXPECT_EQ(laidOut("#define GLM_FORCE_INTRINSICS\n" + aligned + source), "a@0 b@16 c@32 =80");
  EXPECT_EQ(laidOut("#include <windows.h>\n" + aligned + source), "a@0 b@16 c@32 =80");
#ifndef _MSC_VER
  EXPECT_THAT(laidOut(aligned + source), HasSubstr("_MSC_EXTENSIONS"));
#endif
}

TEST(CppIndex, GlmHasItsOtherSpellings) {
  EXPECT_EQ(
      laidOut("#include <glm/gtx/compatibility.hpp>\nstruct C { glm::float3 a; glm::int2 b; "
              "glm::lowp_vec3 c; glm::tmat3x2<double> d; glm::dualquat e; glm::uint8_t f; };"),
      "a@0 b@12 c@20 d@32 e@80 f@112 =120");
  EXPECT_EQ(laidOut("#include <glm/gtc/type_aligned.hpp>\n"
                    "struct C { float a; glm::aligned_highp_vec3 b; glm::packed_lowp_vec3 c; };"),
            "a@0 b@16 c@32 =48");
}

TEST(CppIndex, OpenXrAndTheOldDirectXSdkHaveStandIns) {
  EXPECT_EQ(laidOut("#include <openxr/openxr.h>\n#include <xr_linear.h>\n"
                    "struct C { XrBool32 a; XrMatrix4x4f b; XrPosef c; XrFovf d; };"),
            "a@0 b@4 c@68 d@96 =112");
  EXPECT_EQ(laidOut("#include <d3dx10math.h>\nstruct C { D3DXVECTOR3 a; D3DXMATRIX b; };"),
            "a@0 b@12 =76");
  EXPECT_EQ(laidOut("#include <xnamath.h>\nstruct C { XMFLOAT3 a; XMMATRIX b; };"), "a@0 b@16 =80");
}

TEST(CppIndex, UnrealsVectorsFollowTheEnginesVersion) {
  const auto layoutWith = [](const std::string& files) {
    return Indexed(files + R"(
      //// Plugins/Flock/Source/bird.cpp
      #include "bird.generated.h"
      USTRUCT(BlueprintType)
      struct FLOCK_API C {
        GENERATED_BODY()
        UPROPERTY(EditAnywhere) FVector a;
        int32 b; FLinearColor c; FVector4 d;
      };)")
        .layout();
  };
  const std::string floats = "a@0 b@12 c@16 d@32 =48";
  const std::string doubles = "a@0 b@24 c@28 d@48 =80";
  const std::string plugin = "//// Plugins/Flock/Flock.uplugin\n";
  const std::string game = "\n//// Game.uproject\n";
  EXPECT_EQ(layoutWith(game + R"({"EngineAssociation": "4.27"})"), floats);
  EXPECT_EQ(layoutWith(plugin + R"({"EngineVersion": "4.26.0"})"), floats);
  EXPECT_EQ(layoutWith(plugin + R"({"EngineVersion": "4.26.0"})" + game +
                       R"({"EngineAssociation": "5.3"})"),
            doubles);
  EXPECT_EQ(layoutWith(plugin + "{}"), doubles);
  EXPECT_EQ(layoutWith(plugin + "{}\n//// Plugins/Flock/a.h\nFStructuredBufferRHIRef birds;"),
            floats);
  const std::string ownEngine = game + R"({"EngineAssociation": "{5A0B-17}"})";
  EXPECT_THAT(layoutWith(ownEngine), HasSubstr("ENGINE_MAJOR_VERSION"));
  EXPECT_EQ(layoutWith(ownEngine + "\n//// a.h\nFVector3f wind;"), doubles);
  EXPECT_EQ(laidOut("#include \"CoreMinimal.h\"\nstruct C { FVector3f a; FMatrix44f b; };"),
            "a@0 b@16 =80");
}

TEST(CppIndex, AMissingLibraryMayRepeatDirectXMathsPlainTypes) {
  const std::string include = "#include \"lib/lib.h\"\n";
  EXPECT_EQ(laidOut(include + "struct C { float a; lib::win::XMFLOAT4X4 b; };"), "a@0 b@4 =68");
  EXPECT_THAT(laidOut(include + "struct C { lib::XMMATRIX a; };"), HasSubstr("unknown"));
}

TEST(CppIndex, AStructOfAnOptionalFeatureIsReadAsIfThatWereOn) {
  EXPECT_EQ(laidOut("#if EDITOR\n#ifdef FOG\nstruct C { float a, b; };\n#endif\n#endif"),
            "a@0 b@4 =8");
  EXPECT_THAT(laidOut("#if OLD\nstruct C { float a; };\n#endif\nstruct C { float a, b; };"),
              HasSubstr("leaves it out"));
}

TEST(CppIndex, AMathsTemplateMayBeConstrainedByTraits) {
  EXPECT_EQ(laidOut(R"(#include <type_traits>
    template <typename T, typename = void> struct Pair;
    template <typename T> struct Pair<T, std::enable_if_t<std::is_arithmetic_v<T>>> { T x, y; };
    template <std::floating_point T> struct One { T x; };
    enum class Mode : short {};
    struct C { Pair<float> a; One<double> b; std::underlying_type_t<Mode> c;
               std::conditional<std::is_same<int, float>::value, double, char>::type d; };)"),
            "a@0 b@8 c@16 d@18 =24");
  EXPECT_THAT(laidOut("#define GLM_FORCE_INTRINSICS\n#include <glm/gtc/type_aligned.hpp>\n"
                      "struct C { float a; glm::aligned_dvec4 b; };"),
              HasSubstr("unknown"));
}

TEST(CppIndex, ATypeThatNothingIncludesComesFromTheOneHeaderThatHasIt) {
  const auto layoutWith = [](const std::string& include, const std::string& others) {
    return Indexed("//// pass.cpp\n" + include + "\nstruct C { Vec3 a; Real b; };\n" + others + R"(
      //// maths/vec.h
      struct Vec3 { Real x, y, z; };
      //// base/scalars.h
      typedef float Real;)")
        .layout();
  };
  EXPECT_EQ(layoutWith("", ""), "a@0 b@12 =16");
  EXPECT_THAT(layoutWith("", "//// physics/real.h\nusing Real = double;"), HasSubstr("unknown"));
  EXPECT_THAT(layoutWith("#include \"absent.h\"", ""), HasSubstr("unknown"));
}

TEST(CppIndex, EachSampleGetsItsOwnHeaders) {
  Indexed indexed(R"(
    //// one/src/main.cpp
    #include "types.h"
    #include "common.h"
    //// one/inc/types.h
    typedef char Real;
    //// one/src/common.h
    struct C { Real a; };
    //// two/src/main.cpp
    #include "Types.h"
    struct C { Real a; };
    //// two/inc/types.h
    typedef double Real;
    //// three/main.cpp
    #include "types.h"
    struct C { Real a; };
    //// four/pch.h
    typedef short Real;
    //// four/main.cpp
    struct C { Real a; };)");
  EXPECT_EQ(indexed.layout("common.h:C"), "a@0 =1");
  EXPECT_EQ(indexed.layout("two/src/main.cpp:C"), "a@0 =8");
  EXPECT_THAT(indexed.layout("three/main.cpp:C"), HasSubstr("'types.h' was not found"));
  EXPECT_EQ(indexed.layout("four/main.cpp:C"), "a@0 =2");
}

TEST(CppIndex, BuildFilesGiveMacrosOrDoubts) {
  const std::string sources = R"(
    //// c.cpp
    #ifndef WIDE
    #define WIDTH 1
    #else
    #define WIDTH 2
    #endif
    struct C { Real a[COUNT];
    #ifdef WIDE
      void dump();
    #endif
    };
    struct D { float a[WIDTH]; };
    struct E { float a;
    #if WIDE
      float b;
    #endif
    };
    #if WIDE
    struct F { float a[WIDTH]; };
    #endif
    //// first.h
    typedef float Real;)";
  for (const char* build : {R"(
    //// CMakeLists.txt
    add_executable(app c.cpp) # add_definitions(-DCOUNT=9)
    target_compile_definitions(app PRIVATE COUNT=3)
    target_precompile_headers(app PRIVATE "first.h")
    if(OPTION)
      add_definitions(-DWIDE)
    endif())",
                            R"(
    //// app.vcxproj
    <Project>
      <ItemGroup><ProjectConfiguration Include="A|x64"/><ProjectConfiguration Include="B|x64"/></ItemGroup>
      <ItemDefinitionGroup Condition="'$(Configuration)|$(Platform)'=='A|x64'"><ClCompile>
        <PreprocessorDefinitions>WIDE;COUNT=3</PreprocessorDefinitions>
        <ForcedIncludeFiles>first.h</ForcedIncludeFiles></ClCompile></ItemDefinitionGroup>
      <ItemDefinitionGroup Condition="'$(Configuration)|$(Platform)'=='B|x64'"><ClCompile>
        <PreprocessorDefinitions>COUNT=3</PreprocessorDefinitions></ClCompile></ItemDefinitionGroup>
      <ItemGroup><ClCompile Include="c.cpp"/></ItemGroup>
    </Project>)"}) {
    Indexed indexed(sources + build);
    EXPECT_EQ(indexed.layout("C"), "a@0 =12") << build;
    EXPECT_THAT(indexed.layout("D"), HasSubstr("only some builds define 'WIDE'")) << build;
    EXPECT_THAT(indexed.layout("E"), HasSubstr("only some builds define 'WIDE'")) << build;
    EXPECT_EQ(indexed.layout("F"), "a@0 =8") << build;
    indexed.settings.cpp.args = {"-DWIDE"};
    EXPECT_EQ(indexed.layout("D"), "a@0 =8");
    indexed.settings.cpp.args = {"-UWIDE"};
    EXPECT_EQ(indexed.layout("E"), "a@0 =4");
  }
}

TEST(CppIndex, ADefinitionOfAProjectMayEndInAString) {
  EXPECT_EQ(Indexed(R"(//// c.cpp
    struct C { float a[COUNT]; };
    //// app.vcxproj
    <Project><ItemDefinitionGroup><ClCompile>
      <PreprocessorDefinitions>FOLDER=L"data";COUNT=3</PreprocessorDefinitions>
    </ClCompile></ItemDefinitionGroup><ItemGroup><ClCompile Include="c.cpp"/></ItemGroup></Project>)")
                .layout(),
            "a@0 =12");
}

TEST(CppIndex, AMissingHeaderMayHaveBroughtDirectXMathButNotGlm) {
  Indexed indexed(R"(//// c.cpp
    #include "framework/absent.h"
    struct C { XMFLOAT3 a; UINT b; };
    struct D { glm::vec3 a; float b; };)");
  EXPECT_EQ(indexed.layout("C"), "a@0 b@12 =16");
  EXPECT_THAT(indexed.layout("D"), HasSubstr("unknown: "));
}

TEST(CppIndex, AnEditRereadsOneFileAndKeepsOtherLayouts) {
  Indexed indexed(R"(
    //// c.cpp
    #include "count.h"
    struct C { float a[COUNT]; };
    //// count.h
    #define COUNT 1
    //// d.cpp
    struct D { int b; };
    //// external/library/e.cpp
    struct E { int b; };)");
  const auto first = indexed.index;
  EXPECT_EQ(first->files().size(), 3U);
  EXPECT_FALSE(first->layoutOf(indexed.named("C"), indexed.settings, *indexed.store, false));
  EXPECT_EQ(indexed.layout("C") + indexed.layout("D"), "a@0 =4b@0 =4");
  indexed.indexes.noteUnknownChanges();
  EXPECT_EQ(indexed.indexes.indexOf(first->root(), *indexed.store), first);

  const std::string path = indexed.sandbox.path("count.h");
  const auto unsaved = std::make_shared<const SourceFile>(path, "#define COUNT 2");
  EXPECT_TRUE(indexed.indexes.noteChange(path, unsaved));
  EXPECT_FALSE(indexed.indexes.indexOf(first->root(), *indexed.store,
                                       [](std::size_t, std::size_t) { return false; }));
  EXPECT_FALSE(indexed.indexes.isCurrent(first->root()));
  EXPECT_EQ(indexed.indexes.latest(first->root()), first);
  SourceStore edited({{path, unsaved}});
  const auto second = indexed.indexes.indexOf(first->root(), edited);
  EXPECT_EQ(second->files().front(), first->files().front());
  EXPECT_TRUE(second->layoutOf(indexed.named("D"), indexed.settings, edited, false));
  EXPECT_EQ(second->layoutOf(indexed.named("C"), indexed.settings, edited)->declaration.type->size,
            8U);
}

TEST(CppIndex, AnUnknownLayoutIsKeptUntilAnEditCouldMendIt) {
  Indexed indexed(R"(
    //// pass.cpp
    struct C { Vec3 a; };
    //// vec.h
    struct Vec3 { Real x, y, z; };
    //// scalars.h
    //// other.cpp
    void f() {})");
  EXPECT_THAT(indexed.layout(), HasSubstr("unknown"));
  indexed.edit("other.cpp", "void f() { f(); }");
  indexed.edit("other.cpp", "void f() { f(); f(); }");
  EXPECT_TRUE(indexed.knowsAtOnce());

  indexed.edit("scalars.h", "typedef float Real;");
  EXPECT_EQ(indexed.layout(), "a@0 =12");
  indexed.edit("scalars.h", "");
  EXPECT_THAT(indexed.layout(), HasSubstr("unknown"));
  indexed.edit("vec.h", "struct Vec3 { short x, y, z; };");
  EXPECT_EQ(indexed.layout(), "a@0 =6");
}

TEST(CppIndex, AKeptLayoutGivesWayToANewIncluderOrARivalType) {
  Indexed indexed(R"(
    //// c.h
    struct C { char a; Real b; };
    //// scalars.h
    typedef float Real;
    //// physics.h
    //// main.cpp
    void f() {})");
  EXPECT_EQ(indexed.layout(), "a@0 b@4 =8");
  indexed.edit("main.cpp", "#pragma pack(1)\n#include \"c.h\"");
  EXPECT_EQ(indexed.layout(), "a@0 b@1 =5");
  indexed.edit("physics.h", "using Real = double;");
  EXPECT_THAT(indexed.layout(), HasSubstr("unknown"));
}

} // namespace
} // namespace hlsl_layout::test
