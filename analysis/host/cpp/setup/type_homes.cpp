#include "analysis/host/cpp/setup/type_homes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout::cpp {
namespace {

/// By the lines that have the name. Whether it does shows when the header is read.
bool seemsToDeclareAlias(llvm::StringRef text, llvm::StringRef name) {
  const auto isInName = [](char byte) { return llvm::isAlnum(byte) || byte == '_'; };
  for (std::size_t at = 0; (at = text.find(name, at)) != llvm::StringRef::npos; at += name.size()) {
    const llvm::StringRef before = text.take_front(at);
    const llvm::StringRef after = text.drop_front(at + name.size()).ltrim(" \t");
    if (!before.empty() && isInName(before.back()))
      continue;
    if (after.starts_with("=") && before.rtrim(" \t").ends_with("using"))
      return true;
    constexpr std::size_t longestLine = 256;
    if (const llvm::StringRef near = before.take_back(longestLine);
        after.starts_with(";") && near.substr(near.rfind('\n') + 1).ltrim().starts_with("typedef"))
      return true;
  }
  return false;
}

} // namespace

std::string homeOfType(llvm::StringRef name, Rivals rivals, const FileTree& tree,
                       llvm::function_ref<const HostFile*(const std::string&)> fileAt) {
  std::string home;
  for (const ListedFile& listed : tree.files()) {
    const bool isSeenByOthers =
        listed.kind == FileKind::CppHeader ||
        (listed.kind == FileKind::CppSource && isCppModulePath(listed.path));
    const HostFile* file = isSeenByOthers ? fileAt(listed.path) : nullptr;
    if (!file)
      continue;
    const bool hasClass = llvm::any_of(file->structs, [&](const HostStruct& one) {
      return one.name == name && one.function.empty() && one.owner.empty();
    });
    if (!hasClass && !seemsToDeclareAlias(file->source->text(), name))
      continue;
    if (!home.empty() || (!hasClass && rivals == Rivals::MissingHeaders))
      return {};
    home = file->source->path();
  }
  return home;
}

} // namespace hlsl_layout::cpp
