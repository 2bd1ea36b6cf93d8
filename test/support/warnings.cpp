#include "test/support/warnings.h"

#include "test/support/sandbox.h"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

namespace hlsl_layout::test {

std::string warningsOn(const std::string& files) {
  const Sandbox sandbox(files);
  const nlohmann::json report = sandbox.run("check --format json .").json();
  EXPECT_FALSE(report.at("units").empty());
  std::string lines;
  for (const nlohmann::json& unit : report.at("units"))
    for (const nlohmann::json& finding : unit.at("diagnostics"))
      if (finding.at("severity") != "info")
        lines += finding.at("rule").get<std::string>() + ": " +
                 finding.at("message").get<std::string>() + "\n";
  return lines;
}

} // namespace hlsl_layout::test
