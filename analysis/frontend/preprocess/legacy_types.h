#pragma once

#include "analysis/frontend/preprocess/symbol_interner.h"

namespace hlsl_layout {

/// FXC also takes `Matrix` and `texture2D`. They get DXC's spelling, unless the shader has a thing
/// of its own by that name.
void respellLegacyTypes(clang::Preprocessor& preprocessor, SymbolInterner& symbols, Tokens& tokens);

} // namespace hlsl_layout
