#pragma once

#include "analysis/files/file_tree.h"
#include "analysis/host/model/host_file.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <string>

namespace hlsl_layout::cpp {

/// Whether a header that was not found may declare the name instead. A program has one class of a
/// name, but may have any number of aliases.
enum class Rivals : std::uint8_t { None, MissingHeaders };

/// The one header of the index that declares a type of this name in a namespace; otherwise empty.
std::string homeOfType(llvm::StringRef name, Rivals rivals, const FileTree& tree,
                       llvm::function_ref<const HostFile*(const std::string&)> fileAt);

} // namespace hlsl_layout::cpp
