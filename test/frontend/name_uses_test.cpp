#include "analysis/model/text.h"
#include "test/support/in_memory.h"

#include <gmock/gmock.h>

namespace hlsl_layout::test {
namespace {

/// "name:line of its declaration" for each use on the last line.
std::vector<std::string> usesIn(const std::string& body) {
  Analyzer analyzer;
  const auto analysis = analyzeText(analyzer, "struct Inner { float x; };\n"
                                              "struct Outer { Inner in2[2]; float x; };\n"
                                              "cbuffer C { Outer frame; };\n"
                                              "#define FRAME() (frame)\n"
                                              "void f() { " +
                                                  body + " }");
  std::vector<std::string> uses;
  for (const NameUse& use : analysis->unit.uses)
    if (use.where.line() == 4)
      uses.push_back(format("{0}:{1}", use.where.text(), use.declaration.line() + 1));
  return uses;
}

using testing::ElementsAre;

TEST(NameUses, FollowMembersByTheirDeclaredTypes) {
  EXPECT_THAT(usesIn("frame.x + frame.in2[1].x;"),
              ElementsAre("frame:3", "x:2", "frame:3", "in2:2", "x:1"));
  EXPECT_THAT(usesIn("Inner frame; frame.x;"), ElementsAre("Inner:1", "x:1"));
}

TEST(NameUses, LookThroughParenthesesButNotThroughCalls) {
  EXPECT_THAT(usesIn("FRAME().x;"), ElementsAre("x:2"));
  EXPECT_THAT(usesIn("((frame).in2[0]).x;"), ElementsAre("frame:3", "in2:2", "x:1"));
  EXPECT_THAT(usesIn("convert(frame).x;"), ElementsAre("frame:3"));
}

} // namespace
} // namespace hlsl_layout::test
