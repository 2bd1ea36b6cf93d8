#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

// Names in the files that we write and read back. JSON cannot carry a name in a code page, so each
// of its bytes beyond ASCII is spelled `\xE9`.
namespace hlsl_layout {

/// A JSON string literal.
std::string storedString(llvm::StringRef text);
/// The text that `storedString` spelled so.
std::string storedBytes(const std::string& spelled);

} // namespace hlsl_layout
