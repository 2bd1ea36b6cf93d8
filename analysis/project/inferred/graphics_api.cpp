#include "analysis/project/inferred/graphics_api.h"

#include "analysis/files/file_io.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <set>

namespace hlsl_layout {
namespace {

/// A source shows its API in its includes and first lines.
constexpr std::size_t sourceHeadBytes = 8U << 10;
constexpr std::size_t scriptBytes = 256U << 10;
/// With this many files of Vulkan for each of Direct3D, those only share resources with it.
constexpr std::size_t vulkanMajority = 20;

bool mentionsAny(llvm::StringRef text, std::initializer_list<llvm::StringRef> words) {
  return llvm::any_of(words, [&](llvm::StringRef word) { return text.contains(word); });
}

/// Outside comments.
bool passesOption(llvm::StringRef text, llvm::StringRef option) {
  return text.contains(option) && llvm::any_of(llvm::split(text, '\n'), [&](llvm::StringRef line) {
           const std::size_t at = line.find(option);
           return at != llvm::StringRef::npos && (at == 0 || !llvm::isAlnum(line[at - 1])) &&
                  !mentionsAny(line.take_front(at), {"//", "#", "REM ", "rem "});
         });
}

} // namespace

bool isVendored(llvm::StringRef relative) {
  namespace path = llvm::sys::path;
  return std::any_of(path::begin(relative), path::end(relative), [](llvm::StringRef part) {
    return holdsLibraries(part) || part.starts_with_insensitive("imgui") ||
           part.starts_with_insensitive("vcpkg") || part.equals_insensitive("submodules");
  });
}

ApiEvidence findApiEvidence(const FileTree& tree) {
  ApiEvidence evidence;
  std::set<std::string> options;
  std::vector<llvm::StringRef> vulkanUsers;
  std::size_t direct3DUsers = 0;
  constexpr FileKinds scripts{FileKind::Script, FileKind::BuildScript, FileKind::CMake};
  for (const ListedFile& file : tree.files()) {
    const std::string& path = file.path;
    const bool isSource = kinds::cpp.contains(file.kind);
    const bool isScript = scripts.contains(file.kind);
    const llvm::StringRef relative = llvm::StringRef(path).substr(tree.root().size());
    if ((!isSource && !isScript) || file.isIgnored || isVendored(relative))
      continue;
    const bool mayCompile =
        isScript || mentionsAny(relative.lower(), {"shader", "compil", "dxc", "hlsl"});
    const std::string head = readBytes(path, mayCompile ? scriptBytes : sourceHeadBytes);
    const llvm::StringRef text = llvm::StringRef(head).split('\0').first;
    if (mentionsAny(text,
                    {"ID3D1", "<d3d1", "\"d3d1", "d3dx12", "_DX12", "_DX11", "_D3D1", ".dxil"}))
      ++direct3DUsers;
    if (isSource ? mentionsAny(text, {"vulkan.h", "volk.h", "VkDevice", "VkCommandBuffer", "vkCmd",
                                      "VK_SHADER_STAGE_", "VK_STRUCTURE_TYPE_"})
                 : passesOption(text, "-spirv"))
      vulkanUsers.push_back(path);
    for (const char* option : {"-fvk-use-dx-layout", "-fvk-use-gl-layout", "-fvk-use-scalar-layout",
                               "-enable-16bit-types", "-Zpr"})
      if (mayCompile && passesOption(text, option))
        options.insert(option);
  }
  if (!vulkanUsers.empty())
    evidence.vulkanUser = vulkanUsers.front();
  evidence.usesDirect3D = direct3DUsers * vulkanMajority > vulkanUsers.size();
  llvm::append_range(evidence.vulkanArguments, options);
  return evidence;
}

} // namespace hlsl_layout
