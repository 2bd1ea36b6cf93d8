#pragma once

#include "analysis/engine/fix_harm.h"
#include "analysis/fixes/host_code.h"

namespace hlsl_layout {

/// What a fix's `hostChange` does to the code that uses those structs. What would go wrong in
/// silence refuses it. What the compiler would point to is only a doubt.
std::optional<Harm> harmToStructUsers(const Fix& fix, HostCode& code);

} // namespace hlsl_layout
