#include "analysis/host/cpp/setup/system_macros.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout::cpp {
namespace {

constexpr llvm::StringLiteral libraryFamily = "C library";
constexpr llvm::StringLiteral windowsFamily = "Windows";

/// A list of names, of which those that end in `*` are prefixes.
bool isAmong(llvm::StringRef name, llvm::StringRef list) {
  return llvm::any_of(llvm::split(list, ' '), [&](llvm::StringRef entry) {
    return entry.consume_back("*") ? name.starts_with(entry) : name == entry;
  });
}

/// Apart from those whose values the stand-in for the standard library has.
constexpr llvm::StringLiteral libraryMacros =
    "__cpp_lib_* _GLIBCXX_RELEASE _GLIBCXX_USE_* __GLIBC* __GNU_LIBRARY__ _LIBCPP_VERSION "
    "_MSVC_STL_* _CPPLIB_VER _HAS_CXX* _ITERATOR_DEBUG_LEVEL _POSIX_* _XOPEN_* __WORDSIZE "
    "__BYTE_ORDER __LITTLE_ENDIAN __BIG_ENDIAN _BYTE_ORDER BYTE_ORDER LITTLE_ENDIAN BIG_ENDIAN "
    "INT_FAST* UINT_FAST* INT8_* INT16_* INT32_* INT64_* UINT8_* UINT16_* UINT32_* UINT64_* "
    "INT_LEAST* UINT_LEAST* INTPTR_* UINTPTR_* INTMAX_* UINTMAX_* PTRDIFF_* SIZE_WIDTH CHAR_WIDTH "
    "SHRT_WIDTH INT_WIDTH UINT_WIDTH LONG_WIDTH ULONG_WIDTH LLONG_WIDTH ULLONG_WIDTH LONG_BIT "
    "WORD_BIT SSIZE_MAX WINT_M* SIG_ATOMIC_* ATOMIC_* FLT_* DBL_* LDBL_* FP_FAST_* FE_* "
    "DECIMAL_DIG PATH_MAX NAME_MAX FILENAME_MAX _MAX_PATH PAGE_SIZE PAGESIZE BUFSIZ RAND_MAX "
    "CLOCKS_PER_SEC CLOCK_MONOTONIC* MB_LEN_MAX _UI64_MAX _I64_MAX TARGET_OS_* TARGET_CPU_* "
    "TARGET_RT_* NULL EOF";
constexpr llvm::StringLiteral windowsMacros =
    "WINVER _WIN32_WINNT* _WIN32_IE NTDDI_* WDK_NTDDI_* WINAPI_* _WINDOWS_ _WINDEF_ _WINNT_ "
    "_INC_WINDOWS _AMD64_ _X86_ _ARM64_ MAXUINT* MAXDWORD MAXLONG* MEMORY_ALLOCATION_ALIGNMENT";

} // namespace

bool isStandardHeader(llvm::StringRef name) {
  static const llvm::StringSet<> ofC(
      llvm::from_range,
      llvm::split("assert ctype errno fenv float intrin inttypes limits locale math setjmp signal "
                  "stdalign stdarg stdbool stddef stdint stdio stdlib string time wchar wctype",
                  ' '));
  return name.find_first_of("./") == llvm::StringRef::npos || name.ends_with("mmintrin.h") ||
         (name.consume_back(".h") && ofC.contains(name));
}

llvm::SmallVector<std::string, 4> macroFamiliesOfHeader(llvm::StringRef name) {
  llvm::SmallVector<std::string, 4> families{libraryFamily.str()};
  if (isStandardHeader(name))
    return families;
  families.emplace_back(anyMacroFamily);
  const llvm::StringRef last = llvm::sys::path::filename(name);
  if (last.starts_with("win") || last == "sdkddkver.h")
    families.emplace_back(windowsFamily);
  else if (last.starts_with("d3d") || last.starts_with("dxgi"))
    families.append({windowsFamily.str(), "D3D", "D3D11", "D3D12", "DXGI"});
  else if (last.starts_with("directx") || last == "simplemath.h")
    families.append({"DIRECTX", "_XM", "XM"});
  else if (last.starts_with("vulkan") || last == "volk.h")
    families.emplace_back("VK");
  else if (last.starts_with("openxr"))
    families.emplace_back("XR");
  else if (const llvm::StringRef library = name.take_while(llvm::isAlpha);
           !library.empty() && library != "hlsl")
    families.push_back(library.upper());
  return families;
}

llvm::StringRef familyOfMacro(llvm::StringRef name) {
  if (isAmong(name, libraryMacros))
    return libraryFamily;
  if (isAmong(name, windowsMacros))
    return windowsFamily;
  const auto settings = {"_FORCE_", "_USE_", "_NO_", "_ENABLE_", "_DISABLE_", "_IMPLEMENTATION"};
  if (llvm::any_of(settings, [&](const char* word) { return name.contains(word); }))
    return {};
  return name.take_front(name.find('_', name.find_first_not_of('_')));
}

} // namespace hlsl_layout::cpp
