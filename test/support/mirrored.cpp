#include "test/support/mirrored.h"

#include "analysis/model/text.h"

namespace hlsl_layout::test {

std::string mirrorFindings(std::string_view files, std::string_view arguments) {
  const Analyzed analyzed(files, arguments);
  EXPECT_EQ(analyzed.message("syntax"), "0 findings") << files;
  EXPECT_FALSE(analyzed->mirrors.empty()) << files;
  std::string messages;
  for (const Finding& finding : analyzed.findings("mirror-mismatch"))
    messages += finding.message + "\n";
  return messages;
}

std::string compared(std::string_view shader, std::string_view cpp, std::string_view arguments) {
  return mirrorFindings(format("// hlsl-layout: mirror c.h C\n{0}\n//// c.h\n{1}", shader, cpp),
                        arguments);
}

} // namespace hlsl_layout::test
