#include "protocol/uri.h"

#include <gtest/gtest.h>

namespace hlsl_layout::protocol {
namespace {

TEST(Uri, ReadsWindowsPathsAsEditorsSpellThem) {
  for (const char* uri : {"file:///c%3A/My%20Game/a.hlsl", "file:///C:/My Game/a.hlsl",
                          "FILE:/c:/My%20Game/a.hlsl", "file://localhost/c%3a/My%20Game/a.hlsl"})
    EXPECT_EQ(pathOfUri(uri, PathStyle::windows), R"(C:\My Game\a.hlsl)") << uri;
  EXPECT_EQ(pathOfUri("file://depot/art/a.hlsl", PathStyle::windows), R"(\\depot\art\a.hlsl)");
}

TEST(Uri, WritesWindowsPaths) {
  EXPECT_EQ(uriOfPath(R"(C:\My Game\a.hlsl)", PathStyle::windows), "file:///C:/My%20Game/a.hlsl");
  EXPECT_EQ(uriOfPath(R"(\\depot\art\a.hlsl)", PathStyle::windows), "file://depot/art/a.hlsl");
}

TEST(Uri, KeepsEveryCharacterOfAName) {
  const std::string path = "/é 100%/a#b?c+%41.hlsl";
  EXPECT_EQ(uriOfPath(path, PathStyle::posix), "file:///%C3%A9%20100%25/a%23b%3Fc%2B%2541.hlsl");
  EXPECT_EQ(pathOfUri(uriOfPath(path, PathStyle::posix), PathStyle::posix), path);
  EXPECT_EQ(pathOfUri("file:///100%/a%4", PathStyle::posix), "/100%/a%4");
}

TEST(Uri, GivesNoPathForOtherSchemes) {
  EXPECT_EQ(pathOfUri("untitled:Untitled-1"), std::nullopt);
  EXPECT_EQ(pathOfUri("git:/a.hlsl?HEAD"), std::nullopt);
}

} // namespace
} // namespace hlsl_layout::protocol
