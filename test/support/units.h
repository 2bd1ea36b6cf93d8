#pragma once

#include "test/support/sandbox.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

namespace hlsl_layout::test {

/// "a.hlsl -T cs_6_6" for each unit that `show` finds, or else what it printed as an error.
std::vector<std::string> unitsOf(const Sandbox& sandbox, std::string_view paths = ".");
/// "Frame=28" for each buffer of each unit.
std::vector<std::string> sizesOf(const Sandbox& sandbox, std::string_view paths = ".");
/// `check .` exits 2, and its message has this part.
void expectRefusal(std::string_view files, const std::string& part);
std::vector<std::string> linesOf(std::string_view text);

} // namespace hlsl_layout::test
