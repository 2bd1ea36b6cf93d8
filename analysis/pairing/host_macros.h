#pragma once

#include "analysis/compare/mirror.h"
#include "analysis/pairing/catalog.h"
#include "analysis/project/job.h"

namespace hlsl_layout {

/// The job's values of the macros that `shader`'s members hang on and that the host program has in
/// a string: its own struct may hang on them too.
std::map<std::string, std::string> macrosFromHost(const Placed& shader, const Job& job,
                                                  const Catalog& catalog);

/// Set if the shader's members hang on a macro that the host program has in a string, and of
/// which the job says nothing: the layout that we have may be one that is never compiled.
std::optional<Unknown> doubtByHostMacro(const Mirror& mirror, const Unit& unit, const Job& job,
                                        const Catalog& catalog);

} // namespace hlsl_layout
