#pragma once

#include "analysis/measure/checks.h"

#include <llvm/ADT/ArrayRef.h>

namespace hlsl_layout {

/// A finding for each of `Analysis::sizeBudgets` of these kinds that is over its limit. It names
/// both ends, and the first member that is cut off. Constants that the host leaves out do no harm
/// while nothing reads them, and are then only an info.
void reportOverruns(llvm::ArrayRef<SizeKind> kinds, const Analysis& analysis,
                    const Context& context, Findings& findings);

/// The edit that makes `SizeBudget::literal` grant that many bytes.
TextEdit correctionOf(const SizeBudget& budget, std::uint64_t bytes);

} // namespace hlsl_layout
