#include "analysis/host/cpp/setup/include_search.h"

#include "analysis/files/paths.h"
#include "analysis/host/cpp/setup/system_headers.h"
#include "analysis/host/cpp/setup/system_macros.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout::cpp {
namespace {

/// `name` is in lower case, here and below.
bool isOfCompiler(llvm::StringRef name) {
  return isStandardHeader(name) || !name.contains('.') || name.starts_with("sys/") ||
         llvm::is_contained({"fcntl.h", "io.h", "malloc.h", "memory.h", "process.h", "pthread.h",
                             "sal.h", "strings.h", "tchar.h", "unistd.h"},
                            name);
}

bool isOfWindowsItself(llvm::StringRef name) {
  return name.starts_with("wrl/") || name.starts_with("winrt/") ||
         llvm::is_contained({"windows.h", "windef.h", "minwindef.h", "winnt.h", "basetsd.h",
                             "wtypes.h", "rpc.h", "rpcndr.h", "unknwn.h", "objbase.h", "ole2.h",
                             "wrl.h", "atlbase.h", "afxwin.h", "winsock2.h"},
                            name);
}

llvm::StringRef standInFor(llvm::StringRef name) {
  const llvm::StringRef last = llvm::sys::path::filename(name);
  if (isOfWindowsItself(name))
    return "windows.h";
  if (last.starts_with("d3dx9") || last.starts_with("d3dx10"))
    return "d3dx.h";
  if (last.starts_with("d3d") || last.starts_with("dxgi"))
    return "direct3d.h";
  if (llvm::is_contained({"directxmath.h", "directxcolors.h", "directxcollision.h"}, last))
    return "DirectXMath.h";
  if (last == "directxpackedvector.h")
    return "DirectXPackedVector.h";
  if (last == "simplemath.h")
    return "SimpleMath.h";
  if (last.starts_with("openxr") || last == "xr_linear.h")
    return "openxr.h";
  if (last == "coreminimal.h")
    return "unreal.h";
  if (name.ends_with("gtx/compatibility.hpp"))
    return "glm_gtx_compatibility.h";
  if (name.ends_with("gtx/type_aligned.hpp"))
    return "glm_gtx_aligned.h";
  if (name.ends_with("gtc/type_aligned.hpp") || name.ends_with("glm/ext.hpp"))
    return "glm_gtc_aligned.h";
  if (name.starts_with("glm/") || name.contains("/glm/") || last == "glm.hpp")
    return "glm.h";
  if (name.starts_with("vulkan/") || last == "vulkan.h" || last == "volk.h")
    return "vulkan.h";
  return last.starts_with("pshpack") || last == "poppack.h" || last == "xnamath.h" ? last : "";
}

} // namespace

std::string standInPath(llvm::StringRef name) {
  return joinPath(joinPath(bundledHeaders(), standInFolder), name);
}

const std::string& IncludeSearch::inFolders(const std::string& name, bool isSystem,
                                            SourceStore& store) {
  const auto [known, isNew] = inFolders_.try_emplace(name);
  for (const std::string& folder : isNew ? folders_ : std::vector<std::string>()) {
    // `<time.h>` is not an engine's "Time.h".
    const std::string path = joinPath(folder, name);
    if (isSystem ? store.isFileAsSpelled(path) : store.isFile(path))
      return known->second = path;
  }
  return known->second;
}

std::string IncludeSearch::inTree(const Include& include, const std::string& includer,
                                  const std::string& main, SourceStore& store) const {
  FileTree::Files found = tree_.nearest(include.name, {includer, main});
  // A wrapper of the same name includes the real one.
  std::erase_if(found, [&](const ListedFile* file) { return file->canonical() == includer; });
  const ListedFile* file = soleTextAmong(found, store);
  return file ? file->path : "";
}

bool IncludeSearch::isOthersCode(const std::string& path) const {
  const std::string name = llvm::sys::path::filename(path).lower();
  return llvm::is_contained({"d3d11.h", "d3d12.h", "d3d12_1.h", "d3dcommon.h", "d3dx12.h"}, name) ||
         tree_.isForeign(path);
}

FoundInclude IncludeSearch::find(const Include& include, const std::string& includer,
                                 const std::string& main, SourceStore& store) {
  const std::string name = llvm::StringRef(include.name).lower();
  const bool isCompilers = isOfCompiler(name);
  FoundInclude found{.isSystem = isCompilers, .isOfWindows = isOfWindowsItself(name)};
  if (isCompilers && include.isAngled)
    return found;
  found.path = joinPath(folderOf(includer), include.name);
  if (!include.isAngled && store.isFile(found.path))
    return {.path = found.path};
  const bool isSystems = isCompilers || found.isOfWindows;
  found.path = inFolders(include.name, isSystems, store);
  if (found.path.empty() && !isSystems)
    found.path = inTree(include, includer, main, store);
  if (!found.path.empty())
    return {.path = found.path};
  if (const llvm::StringRef standIn = standInFor(name); !standIn.empty()) {
    found.path = standInPath(standIn);
    found.isStandIn = true;
    found.isOfWindows = found.isOfWindows || standIn == "direct3d.h" || standIn == "d3dx.h";
  }
  return found;
}

} // namespace hlsl_layout::cpp
