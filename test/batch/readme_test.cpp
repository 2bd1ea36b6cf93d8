#include "analysis/files/file_io.h"
#include "test/support/units.h"

#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout::test {
namespace {

std::string textOfProjectFile(const std::string& name) {
  return readSourceFile(HLSL_LAYOUT_SOURCE_DIR "/" + name)->text();
}

TEST(Readme, OpensWithWhatTheProductPrints) {
  const Sandbox sandbox;
  for (const std::string name : {"haze.hlsl", "wind.hlsl", "weather.cpp"})
    sandbox.write(name, textOfProjectFile("docs/examples/weather/" + name));
  const std::string printed = sandbox.run("check").out;
  const std::string readme = textOfProjectFile("README.md");
  const llvm::StringRef example =
      llvm::StringRef(readme).split("$ hlsl-layout check").second.split("```").first.trim();
  ASSERT_TRUE(example.contains("[tgsm-race]"));
  for (const llvm::StringRef line : llvm::split(example, '\n'))
    for (const llvm::StringRef part : llvm::split(line, "…"))
      EXPECT_THAT(printed, testing::HasSubstr(part.trim().str()));
}

} // namespace
} // namespace hlsl_layout::test
