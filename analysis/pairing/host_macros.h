#pragma once

#include "analysis/compare/mirror.h"
#include "analysis/pairing/catalog.h"
#include "analysis/project/job.h"

namespace hlsl_layout {

/// The job's values of the macros that `shader`'s members hang on and that the host program has in
/// a string: its own struct may hang on them too.
std::map<std::string, std::string> macrosFromHost(const Placed& shader, const Job& job,
                                                  const Catalog& catalog);

/// Set if a difference may come from a macro whose value the job only guesses, or that it leaves
/// unset though the host program has it in a string. Where `steersHost` says that the host's struct
/// follows the macro too, the two were compared under one value.
std::optional<Unknown> doubtByHostMacro(const Mirror& mirror, const Unit& unit, const Job& job,
                                        const Catalog& catalog,
                                        llvm::function_ref<bool(const std::string&)> steersHost);

} // namespace hlsl_layout
