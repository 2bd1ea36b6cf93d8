#pragma once

#include "analysis/model/source.h"

namespace hlsl_layout {

class UnitRunner;

/// By its suffix and text it is host code or a header, rather than something to compile.
bool mayBeDependency(const SourceFile& file);

/// Narrows the runner's plan to the shaders that include one of `Plan::dependencies`, or are
/// compared with something in it. A shader's header that none includes is checked alone.
void narrowToDependents(UnitRunner& runner);

} // namespace hlsl_layout
