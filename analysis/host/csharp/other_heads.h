#pragma once

#include "analysis/model/source.h"

#include <vector>

namespace hlsl_layout::csharp {

/// Where the branches of an `#if` each begin one declaration, as with `namespace A` and `namespace
/// B` before one brace: the text of all but the branch that counts with no symbol defined. In
/// order.
std::vector<SourceRange> otherHeadsIn(const SourceFile& script);

} // namespace hlsl_layout::csharp
