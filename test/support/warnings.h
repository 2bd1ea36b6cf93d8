#pragma once

#include <string>

namespace hlsl_layout::test {

/// "rule: message" for each warning of a `check` with no set-up, in a `Sandbox` of `files`.
std::string warningsOn(const std::string& files);

} // namespace hlsl_layout::test
