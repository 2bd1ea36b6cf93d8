#include "analysis/rules/checks.h"

namespace hlsl_layout {

void checkLayoutChanged(const Analysis& /*analysis*/, const Context& /*context*/,
                        Findings& /*findings*/) {}

} // namespace hlsl_layout
