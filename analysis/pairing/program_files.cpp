#include "analysis/pairing/program_files.h"

#include "analysis/files/file_kinds.h"
#include "analysis/files/paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout {
namespace {

/// No shader includes the standard library.
bool isPlainlyOfProgram(const HostFile& file) {
  return fileKindOf(file.path()) == FileKind::CppSource ||
         llvm::any_of(file.includes, [](const HostString& include) {
           return include.text.find('.') == std::string::npos;
         });
}

} // namespace

bool isReadByProgram(const HostFile& file, const HostIndex& index,
                     llvm::function_ref<bool(const HostFile&)> isShaders) {
  llvm::SetVector<const HostFile*> includers;
  includers.insert(&file);
  for (std::size_t next = 0; next < includers.size(); ++next) {
    const HostFile& includer = *includers[next];
    if (isPlainlyOfProgram(includer) && !isShaders(includer))
      return true;
    includers.insert_range(index.includersOf(includer));
  }
  return false;
}

bool isShaderCode(const HostFile& file, const HostIndex& index) {
  if (fileKindOf(file.path()) != FileKind::CppHeader)
    return false;
  const std::string folders = relativePath(folderOf(file.path()), index.root());
  const llvm::StringRef text = file.source->text();
  const bool seemsSo = llvm::StringRef(folders).contains_insensitive("shader") ||
                       text.contains(" register(") || text.contains(" SV_");
  // One that asks for its language may well be read through a build that we cannot follow.
  return seemsSo && !text.contains("__cplusplus") &&
         !isReadByProgram(file, index, [](const HostFile&) { return false; });
}

} // namespace hlsl_layout
