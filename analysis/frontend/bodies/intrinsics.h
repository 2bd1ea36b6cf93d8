#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstddef>

// What DXC's built-in functions and methods do, by name.
namespace hlsl_layout {

/// A function of the shader's own with this name may lose a call to DXC's.
bool mayBeIntrinsic(llvm::StringRef name);

/// A function, constant, type or namespace that needs no declaration, and is no `WordRole`'s.
bool isBuiltInName(llvm::StringRef name);

/// Whether it may store into the argument at `index` of `count`. `isMethod` holds for those in
/// `vk::` and `dx::` too.
bool intrinsicMayWrite(llvm::StringRef name, bool isMethod, std::size_t index, std::size_t count);

} // namespace hlsl_layout
