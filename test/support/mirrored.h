#pragma once

#include "test/support/analyzed.h"

#include <string>
#include <string_view>

namespace hlsl_layout::test {

/// The `mirror-mismatch` messages of a `Sandbox` of `files`, a line each; empty if all mirrors
/// match. It fails the test if there is no mirror.
std::string mirrorFindings(std::string_view files, std::string_view arguments = {});

/// The same, where the first line of `shader` has the mirror `C` in the header `cpp`.
std::string compared(std::string_view shader, std::string_view cpp,
                     std::string_view arguments = {});

} // namespace hlsl_layout::test
