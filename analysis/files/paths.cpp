#include "analysis/files/paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <filesystem>

namespace hlsl_layout {
namespace path = llvm::sys::path;
namespace {

std::filesystem::path fromUtf8(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

} // namespace

std::string joinPath(std::string_view folder, std::string_view relative) {
  llvm::SmallString<256> joined(path::convert_to_slash(relative, path::Style::windows));
  path::make_absolute(folder, joined);
  path::remove_dots(joined, true);
  return std::string(joined);
}

std::string folderOf(std::string_view file) {
  return path::parent_path(file).str();
}

std::string currentFolder() {
  return canonicalPath(".");
}

std::string canonicalPath(std::string_view file) {
  llvm::SmallString<256> real;
  if (llvm::sys::fs::real_path(file, real)) {
    real = file;
    std::ignore = llvm::sys::fs::make_absolute(real);
    path::remove_dots(real, true);
  }
  return std::string(real);
}

std::string relativePath(std::string_view file, std::string_view folder) {
  const std::u8string relative =
      fromUtf8(file).lexically_proximate(fromUtf8(folder)).generic_u8string();
  return {relative.begin(), relative.end()};
}

bool isInside(std::string_view file, std::string_view folder) {
  return file.starts_with(folder) && (file.size() == folder.size() || folder.ends_with('/') ||
                                      path::is_separator(file[folder.size()]));
}

std::string extensionOf(std::string_view file) {
  return path::extension(file).lower();
}

bool isShaderPath(std::string_view file) {
  return llvm::is_contained({".hlsl", ".fx", ".usf", ".compute", ".vsh", ".psh"},
                            extensionOf(file));
}

bool isShaderHeaderPath(std::string_view file) {
  return llvm::is_contained({".hlsli", ".fxh", ".ush", ".cginc", ".h"}, extensionOf(file));
}

} // namespace hlsl_layout
