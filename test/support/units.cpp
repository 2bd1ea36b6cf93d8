#include "test/support/units.h"

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace hlsl_layout::test {

std::vector<std::string> unitsOf(const Sandbox& sandbox, std::string_view paths) {
  const Outcome outcome = sandbox.run("show --format json " + std::string(paths));
  if (outcome.status != 0)
    return {outcome.err};
  std::vector<std::string> units;
  const nlohmann::json report = outcome.json();
  for (const auto& unit : report["units"]) {
    std::string& line = units.emplace_back(unit["file"]);
    for (const std::string word : unit["args"])
      line += ' ' + word;
  }
  return units;
}

std::vector<std::string> sizesOf(const Sandbox& sandbox, std::string_view paths) {
  const Outcome outcome = sandbox.run("show --format json " + std::string(paths));
  if (outcome.status != 0)
    return {outcome.err};
  std::vector<std::string> sizes;
  const nlohmann::json report = outcome.json();
  for (const auto& unit : report["units"])
    for (const auto& buffer : unit["buffers"])
      sizes.push_back(buffer["name"].get<std::string>() + '=' + buffer["size"].dump());
  return sizes;
}

void expectRefusal(std::string_view files, const std::string& part) {
  const Outcome outcome = Sandbox(files).run("check .");
  EXPECT_EQ(outcome.status, 2) << files;
  EXPECT_THAT(outcome.err, testing::HasSubstr(part));
}

std::vector<std::string> linesOf(std::string_view text) {
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::SplitString(text, lines, "\r\n");
  return {lines.begin(), lines.end()};
}

} // namespace hlsl_layout::test
