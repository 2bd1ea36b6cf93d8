#include "analysis/project/inferred/unread_shaders.h"

#include "analysis/files/file_io.h"
#include "analysis/files/paths.h"
#include "analysis/project/inferred/shader_kind.h"
#include "analysis/project/literals/shader_literals.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace hlsl_layout {
namespace {

/// Of each suffix, so that a tree of assets costs next to nothing.
constexpr std::size_t filesSampled = 8;
constexpr std::size_t bytesSampled = 64U << 10;

bool isOtherShadingLanguage(std::string_view suffix) {
  return llvm::is_contained({".slang", ".slangh", ".azsl", ".azsli", ".sdsl", ".xksl", ".glsl",
                             ".metal", ".wgsl", ".shadergraph", ".effect"},
                            suffix);
}

/// Such files quote shaders.
bool isDocument(std::string_view suffix) {
  return llvm::is_contained({".md", ".rst", ".htm", ".html", ".tex", ".log", ".patch", ".diff"},
                            suffix);
}

bool looksLikeHlsl(const ListedFile* file) {
  std::string head = readBytes(file->path, bytesSampled);
  return head.find('\0') == std::string::npos && mayHoldHlsl(head) &&
         showsHlsl(SourceFile("", std::move(head)));
}

} // namespace

std::vector<std::string> findUnreadShaders(const std::vector<ListedFile>& files,
                                           SourceStore& store) {
  std::vector<std::string> unread;
  std::map<std::string, std::vector<const ListedFile*>> bySuffix;
  for (const ListedFile& file : files) {
    if (file.kind == FileKind::Other)
      bySuffix[extensionOf(file.path)].push_back(&file);
    else if (kinds::possibleShaders.contains(file.kind) && !isHlslShader(file.path, store) &&
             isOtherLanguage(file.path, store))
      unread.push_back(file.path);
  }
  for (auto& [suffix, namesakes] : bySuffix) {
    std::ranges::stable_partition(namesakes, [](const ListedFile* file) {
      return llvm::StringRef(file->path).contains_insensitive("shader");
    });
    const bool isLanguage = isOtherShadingLanguage(suffix);
    if (!isLanguage &&
        (isDocument(suffix) ||
         llvm::none_of(llvm::ArrayRef(namesakes).take_front(filesSampled), looksLikeHlsl)))
      continue;
    for (const ListedFile* file : namesakes)
      if (isLanguage || looksLikeHlsl(file))
        unread.push_back(file->path);
  }
  llvm::sort(unread);
  return unread;
}

} // namespace hlsl_layout
