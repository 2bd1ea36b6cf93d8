#include "analysis/host/index/host_index.h"
#include "analysis/model/text.h"
#include "analysis/project/settings.h"
#include "test/support/units.h"

#include <llvm/Support/FileSystem.h>

namespace hlsl_layout::test {
namespace {

// Build files are put together from parts, in lists.
// NOLINTBEGIN(performance-inefficient-string-concatenation, bugprone-suspicious-missing-comma)

using testing::HasSubstr;

/// What `pairs` says of the one buffer: "matches", "differs: …" or "unknown, because …".
std::string verdictIn(const Sandbox& sandbox) {
  const Outcome outcome = sandbox.run("pairs .");
  const llvm::StringRef verdict = llvm::StringRef(outcome.out).split(": B: ").second;
  return verdict.empty() ? outcome.err : verdict.split('\n').first.str();
}

std::string verdictOn(const std::string& members, const std::string& files) {
  return verdictIn(Sandbox(
      format("// hlsl-layout: mirror src/c.cpp C\ncbuffer B {{ {0} };\n{1}\n", members, files)));
}

/// It matches unless structs are packed.
std::string verdictOnPacking(const std::string& build) {
  return verdictOn("uint index; uint64_t address;",
                   "//// src/c.cpp\nstruct C { unsigned index; unsigned long long address; };\n" +
                       build);
}

/// It matches if `N` is 2.
std::string verdictOnLength(const std::string& build) {
  return verdictOn("float4 a[2]; float4 b;", "//// src/c.cpp\n#ifndef N\n#define N 1\n#endif\n"
                                             "struct C { float a[N][4]; float b[4]; };\n" +
                                                 build);
}

const std::string lists = "//// CMakeLists.txt\nproject(game)\n";
const std::string game = "add_executable(game src/c.cpp)\n";

TEST(CMakeFlags, PackingCountsHoweverItArrives) {
  for (const std::string& script : std::initializer_list<std::string>{
           "add_compile_options(-Wall -fpack-struct=4)\n" + game,
           "ADD_DEFINITIONS(/Zp4)\n" + game,
           game + "target_compile_options(${PROJECT_NAME} PRIVATE \"SHELL:-O2 -fpack-struct=4\")",
           game + "add_library(other o.cpp)\ntarget_compile_options(game PUBLIC -fpack-struct)",
           game + "set(CMAKE_CXX_FLAGS \"${CMAKE_CXX_FLAGS} -fpack-struct=2\")",
           "string(APPEND CMAKE_CXX_FLAGS \" /Zp1\")\nif(X)\nstring(APPEND CMAKE_CXX_FLAGS \" "
           "-g\")\n"
           "endif()\n" +
               game,
           "set(BYTES 4)\nlist(APPEND FLAGS "
           "-fpack-struct=${BYTES})\nadd_compile_options(${FLAGS})\n" +
               game,
           "if(MSVC)\nadd_compile_options(/"
           "Zp4)\nelse()\nadd_compile_options(-fpack-struct=4)\nendif()\n" +
               game,
           "if(MSVC)\nset(P /Zp4)\nelse()\nset(P "
           "-fpack-struct=4)\nendif()\nadd_compile_options(${P})\n" +
               game,
           "add_compile_options($<IF:$<CXX_COMPILER_ID:MSVC>,/Zp4,-fpack-struct=4>)\n" + game,
           "add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fpack-struct=4>)\n" + game,
           game +
               "set_target_properties(game PROPERTIES CXX_STANDARD 20 COMPILE_FLAGS \"-g /Zp4\")",
           game + "set_source_files_properties(src/c.cpp PROPERTIES COMPILE_OPTIONS /Zp4)",
           game + "set_property(TARGET game APPEND PROPERTY COMPILE_OPTIONS /Zp4)",
           "add_library(flags INTERFACE)\ntarget_compile_options(flags INTERFACE /Zp4)\n"
           "add_library(my::flags ALIAS flags)\n" +
               game + "target_link_libraries(game PRIVATE my::flags)",
           "function(app name)\nfile(GLOB_RECURSE all src/*.cpp)\nadd_executable(${name} ${all})\n"
           "target_compile_options(${name} PRIVATE ${ARGN})\nendfunction()\nforeach(n game)\n"
           "app(${n} /Zp4)\nendforeach()",
           "include(Flags)\n" + game + "//// cmake/Flags.cmake\nadd_compile_options(/Zp4)",
           "add_compile_options(/Zp4)\nif(BUILD_GAME)\nadd_subdirectory(src)\nendif()\n"
           "//// src/CMakeLists.txt\nadd_executable(game c.cpp)",
       })
    EXPECT_THAT(verdictOnPacking(lists + script), testing::StartsWith("differs: 'address'"))
        << script;
}

TEST(CMakeFlags, PackingOfOtherCodeDoesNot) {
  for (const std::string& script : std::initializer_list<std::string>{
           game + "add_compile_options(/Zp4)",
           "# "
           "add_compile_options(/Zp4)\n#[=[\nadd_compile_options(/Zp4)\n]=]\nmessage(\"/Zp4)\")\n" +
               game,
           "if(OFF)\nadd_compile_options(/Zp4)\nendif()\n" + game,
           "function(unused)\nadd_compile_options(/Zp4)\nendfunction()\n" + game,
           game + "add_library(other o.cpp)\ntarget_compile_options(other PRIVATE /Zp4)\n"
                  "target_link_libraries(game other)",
           game + "set_source_files_properties(o.cpp PROPERTIES COMPILE_OPTIONS /Zp4)",
           "add_subdirectory(tool)\n" + game +
               "//// tool/CMakeLists.txt\nadd_compile_options(/Zp4)",
           "if(X)\nadd_compile_options(/Zp8)\nendif()\n" + game,
       })
    EXPECT_EQ(verdictOnPacking(lists + script), "matches") << script;
}

TEST(HostBuilds, PackingOfSomeBuildsIsUnknown) {
  for (const std::string& build : std::initializer_list<std::string>{
           lists + "if(MSVC)\nadd_compile_options(/Zp4)\nendif()\n" + game,
           lists + "add_compile_options($<$<CONFIG:Debug>:-g;-fpack-struct=4>)\n" + game,
           lists + "set(CMAKE_CXX_FLAGS_RELEASE \"/Zp4\")\n" + game,
           lists +
               "function(f)\nif(X)\nreturn()\nendif()\nadd_compile_options(/"
               "Zp4)\nendfunction()\nf()\n" +
               game,
           lists + game + "//// toolchain.cmake\nset(CMAKE_CXX_FLAGS_INIT -fpack-struct=4)",
           "//// Makefile\nCXXFLAGS += -O2 -fpack-struct=4",
           "//// meson.build\nadd_project_arguments('-fpack-struct=4', language: 'cpp')",
           "//// premake5.lua\nstructmemberalign (4)",
           R"(//// a.vcxproj
             <Project><ItemDefinitionGroup Condition="'$(Configuration)'=='Debug'"><ClCompile>
             <StructMemberAlignment>4Bytes</StructMemberAlignment></ClCompile></ItemDefinitionGroup>
             <ItemGroup><ClCompile Include="src\c.cpp"/></ItemGroup></Project>)",
       })
    EXPECT_THAT(verdictOnPacking(build),
                HasSubstr("only some builds pass -fpack-struct=4, which moves 'address'"))
        << build;
  EXPECT_EQ(verdictOnPacking(R"(//// hlsl-layout.json
    {"cpp": {"args": ["/Zp8"]}}
    //// Makefile
    CXXFLAGS = -fpack-struct=4)"),
            "matches");
}

TEST(CMakeFlags, AMacroIsCertainOrUnknown) {
  EXPECT_EQ(verdictOnLength(lists + "set(N 2)\nadd_compile_definitions(N=${N})\n" + game),
            "matches");
  EXPECT_EQ(verdictOnLength(lists + game + "add_definitions(-DN=2 -DS=\"a b\")"), "matches");
  for (const char* script :
       {"set(N 2 CACHE STRING \"\")\nadd_compile_definitions(N=${N})",
        "add_definitions(-DN=${OTHER})",
        "option(BIG \"\" ON)\nif(BIG)\nadd_definitions(-DN=2)\nendif()",
        "add_definitions(-DN=2)\nif(X)\nremove_definitions(-DN)\nendif()",
        "set(N 2)\nadd_definitions(-DN=${N})\nadd_custom_command(OUTPUT a COMMAND dxc -D N=${N})"})
    EXPECT_THAT(verdictOnLength(format("{0}{1}\n{2}", lists, script, game)),
                HasSubstr("only some builds define 'N'"))
        << script;
}

TEST(CMakeFlags, AScriptThatNeverEndsLeavesNothingCertain) {
  std::string script = lists + "add_definitions(-DN=2)\nset(L 1 2 3 4 5 6 7 8)\n";
  for (int depth = 0; depth < 40; ++depth)
    script += "foreach(x ${L})\nset(A \"${A}${A}x\")\n";
  EXPECT_THAT(verdictOnLength(script), HasSubstr("only some builds define 'N'"));
}

TEST(VisualStudioFlags, AMacroCountsHoweverItArrives) {
  const auto project = [](const std::string& path, const std::string& inside) {
    return format("//// {0}\n<Project>{1}</Project>\n", path, inside);
  };
  const auto defining = [](const std::string& macros) {
    return "<ItemDefinitionGroup><ClCompile><PreprocessorDefinitions>" + macros +
           ";%(PreprocessorDefinitions)</PreprocessorDefinitions></ClCompile></"
           "ItemDefinitionGroup>";
  };
  const auto item = [](const std::string& path, const std::string& settings = "") {
    return format("<ItemGroup><ClCompile Include=\"{0}\">{1}</ClCompile></ItemGroup>", path,
                  settings);
  };
  const std::string source = item("Src\\C.cpp");
  const std::string count = "<PropertyGroup><Count>2</Count></PropertyGroup>";
  for (const std::string& build : {
           project("a.vcxproj", count + defining("N=$(Count)") + defining("X") + source),
           project("a.vcxproj",
                   "<Import Project=\"$(VCTargetsPath)\\Microsoft.Cpp.Default.props\"/>" +
                       defining("N=$(Count)") + source) +
               project("Directory.Build.props", count),
           project("a.vcxproj",
                   "<Import Project=\"absent.props\"/>" + defining("N=2") + item("src\\**\\*.cpp")),
           project("a.vcxproj",
                   item("src/c.cpp", "<AdditionalOptions>/W4 /D N=2</AdditionalOptions>")),
           project("a.vcxproj",
                   defining("N=3") +
                       item("src/c.cpp", "<PreprocessorDefinitions>N=2</PreprocessorDefinitions>")),
           project("vs/a.vcxproj", defining("N=2") + item("..\\src\\c.cpp")),
           project("a.vcxproj", defining("N=3") + item("other\\c.cpp")) +
               project("b.vcxproj", defining("N=2") + source),
       })
    EXPECT_EQ(verdictOnLength(build), "matches") << build;
  for (const std::string& build : {
           project("a.vcxproj", defining("N=$([MSBuild]::Add(1, 1))") + source),
           project("a.vcxproj",
                   "<PropertyGroup Condition=\"$([A]::B())\"><D>N=2</D></PropertyGroup>" +
                       defining("$(D)") + source),
           project("a.vcxproj", defining("N=3") + source) +
               project("b.vcxproj", defining("N=2") + source),
       })
    EXPECT_THAT(verdictOnLength(build), HasSubstr("only some builds define 'N'")) << build;
}

TEST(HostBuilds, AFoundDatabaseThatSaysNothingIsPassedOver) {
  for (const char* text : {"", "[]", "[{", "{}", "[{\"file\": 1}]"})
    EXPECT_EQ(verdictOnLength(
                  format("{0}add_definitions(-DN=2)\n{1}//// build/compile_commands.json\n{2}",
                         lists, game, text)),
              "matches")
        << text;
}

std::string verdictOnHandle(const std::string& before, const std::string& condition) {
  return verdictOn(
      "uint64_t handle; float scale;",
      format("//// src/c.cpp\n{0}\n#if {1}\ntypedef unsigned long long Handle;\n#else\n"
             "typedef unsigned Handle;\n#endif\nstruct C {{ Handle handle; float scale; };",
             before, condition));
}

TEST(SystemMacros, AreKnownOrTheLayoutIsNot) {
  for (const char* condition :
       {"UINTPTR_MAX > 0xFFFFFFFFu", "SIZE_MAX == UINT64_MAX", "INTPTR_MAX == INT64_MAX",
        "ULLONG_MAX == UINT64_C(0xFFFFFFFFFFFFFFFF)", "defined(PTRDIFF_MAX) && INT_MIN < 0",
        "FLT_MANT_DIG == 24", "defined(__cpp_lib_byte)", "__has_include(<vector>)", "!OWN_OPTION"})
    EXPECT_EQ(verdictOnHandle(
                  "#include <cstdint>\n#include <climits>\n#include <cfloat>\n#include <cstddef>",
                  condition),
              "matches")
        << condition;
  for (const auto& [header, condition] :
       {std::pair("windows.h", "_WIN32_WINNT >= 0x0600"),
        std::pair("d3d12.h", "defined(D3D12_SDK_VERSION)"),
        std::pair("absent/config.h", "ABSENT_WIDE"), std::pair("absent.h", "POINTER_BITS == 64"),
        std::pair("absent.h", "VERSION_AT_LEAST(1, 2)")})
    EXPECT_THAT(verdictOnHandle(format("#include <{0}>", header), condition),
                HasSubstr("a header that was not read may define"))
        << condition;
  EXPECT_EQ(verdictOnHandle("#define A 1\n#define HAS_A defined(A)", "HAS_A"), "matches");
}

TEST(HostBuilds, WhatAnotherBuildWouldNotSkipIsInDoubt) {
  const std::string build = "\n" + lists + "if(X)\nadd_definitions(-DOPTION)\nendif()";
  for (const char* before :
       {"#define N 1\n#ifdef OPTION\n#undef N\n#define N 2\n#endif",
        "#define N 1\n#ifdef OPTION\n#pragma pack(push, 1)\n#endif",
        "#ifdef OPTION\n#include \"two.h\"\n#else\n#include \"one.h\"\n#endif"})
    EXPECT_THAT(verdictOn("float a;", format("//// src/one.h\n#define N 1\n//// src/c.cpp\n{0}\n"
                                             "struct C {{ float a[N]; };{1}",
                                             before, build)),
                HasSubstr("only some builds define 'OPTION'"))
        << before;
}

TEST(ExportMacros, MoveNoByteButOthersMay) {
  const auto verdictOnHead = [](const std::string& head, const std::string& build = "") {
    return verdictOn(
        "float a;",
        format("//// src/c.cpp\nstruct BASE_EXPORT E {{};\n{0} {{ public: float a; };\n{1}", head,
               build));
  };
  const auto defining = [](const std::string& one, const std::string& other) {
    return format(
        "{0}if(X)\nadd_definitions(\"-D{1}\")\nelse()\nadd_definitions(\"-D{2}\")\nendif()", lists,
        one, other);
  };
  for (const char* head : {"struct ENGINE_API C", "class DLLEXPORT C final : public E",
                           "struct RHI_API alignas(4) C", "ENGINE_API struct C"})
    EXPECT_EQ(verdictOnHead(head), "matches") << head;
  EXPECT_EQ(verdictOnHead("struct CORE C", defining("CORE=__declspec(dllexport)", "CORE=")),
            "matches");
  for (const char* head : {"struct CORE C", "struct ALIGNED_API C", "struct GpuType C"})
    EXPECT_THAT(verdictOnHead(head), testing::StartsWith("unknown")) << head;
  EXPECT_THAT(verdictOnHead("struct GPU_API C", defining("GPU_API=alignas(32)", "GPU_API=")),
              testing::StartsWith("unknown"));
}

/// Each layout of the stand-ins is asserted of the real GLM.
TEST(GlmStandIns, AgreeWithTheLibrary) {
  if (!llvm::sys::fs::is_directory(HLSL_LAYOUT_GLM))
    GTEST_SKIP() << "GLM is not installed";
  const std::string simd = "#define GLM_FORCE_INTRINSICS\n";
  const std::string aligned = "#define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES\n";
  const std::string plain = "#define GLM_FORCE_XYZW_ONLY\n";
  // The macro by which GLM knows Microsoft's compiler.
  const std::string microsoft = "#define _MSC_EXTENSIONS\n";
  const std::string gtc = "#include <glm/glm.hpp>\n#include <glm/gtc/type_aligned.hpp>\n";
  const std::string gtx = "#define GLM_ENABLE_EXPERIMENTAL\n#include <glm/gtx/type_aligned.hpp>\n";
  for (const std::string& before : {simd + aligned + gtc, microsoft + aligned + gtc,
                                    microsoft + aligned + plain + gtc, gtx, plain + gtx}) {
    const Sandbox sandbox;
    std::string source = before + "#include <glm/gtc/quaternion.hpp>\n";
    std::vector<std::string> types{"vec3",          "mat3",          "quat",
                                   "dvec3",         "aligned_vec2",  "aligned_vec3",
                                   "aligned_uvec3", "aligned_dvec3", "aligned_mat3"};
    for (const auto [index, type] : llvm::enumerate(types))
      source += format("struct C{0} {{ char before; glm::{1} value; char after; };\n", index, type);
    sandbox.write("c.cpp", source);
    SourceStore store;
    const auto index = HostIndexes().indexOf(sandbox.folder(), store);
    for (const HostStruct& host : index->files().front()->structs) {
      const auto layout = index->layoutOf(host, Settings(), store);
      // Their alignment hangs on the instruction set, which only the compiler's flags tell.
      if (before.starts_with(simd) && host.members.at(1).typeName.ends_with("dvec3")) {
        EXPECT_FALSE(layout->declaration.type) << host.name;
        continue;
      }
      ASSERT_TRUE(layout->declaration.type) << before << host.name;
      for (const HostField& field : layout->declaration.type->fields)
        source += format("static_assert(__builtin_offsetof({0}, {1}) == {2});\n", host.name,
                         field.name, field.offset);
    }
    sandbox.write("whole.cpp", source);
    const Outcome compiled =
        sandbox.runProgram({HLSL_LAYOUT_CLANG, "-std=c++20", "-w", "-idirafter", HLSL_LAYOUT_GLM,
                            "-fsyntax-only", "whole.cpp"});
    EXPECT_EQ(compiled.status, 0) << before << compiled.err;
  }
}

// NOLINTEND(performance-inefficient-string-concatenation, bugprone-suspicious-missing-comma)

} // namespace
} // namespace hlsl_layout::test
