#include "protocol/framing.h"

#include <gmock/gmock.h>

#include <random>

namespace hlsl_layout::protocol {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> framesOf(std::string_view input, std::size_t chunkBytes = 1U << 16) {
  FrameReader reader;
  std::vector<std::string> frames;
  for (std::size_t at = 0; at < input.size(); at += chunkBytes) {
    reader.feed(input.substr(at, chunkBytes));
    while (const auto frame = reader.next())
      frames.push_back((frame->isMalformed ? "! " : "") + frame->text);
  }
  return frames;
}

TEST(Framing, GivesTheSameFramesHoweverTheBytesArrive) {
  std::mt19937 random(7);
  std::vector<std::string> messages;
  std::string input;
  for (int count = 0; count < 50; ++count) {
    messages.push_back(std::string(random() % 40, 'x') + (count % 3 == 0 ? "\r\n\r\né" : ""));
    input += framed(messages.back());
  }
  for (const std::size_t chunkBytes : {1, 2, 7, 100, 10'000})
    EXPECT_EQ(framesOf(input, chunkBytes), messages);
}

TEST(Framing, TakesOtherFieldsInAnyOrderAndCase) {
  EXPECT_THAT(framesOf("Content-Length: 1\r\nContent-Type: application/vim-jsonrpc\r\n\r\na"
                       "Content-Type: x\r\ncontent-length:1\r\n\r\nb"),
              ElementsAre("a", "b"));
}

TEST(Framing, ResumesAfterABadLength) {
  for (const std::string length : {"-1", "ten", "", "99999999999999999999999"})
    for (const std::size_t chunkBytes : {1, 1000})
      EXPECT_THAT(framesOf("Content-Length: " + length + "\r\n\r\n{}" + framed("next"), chunkBytes),
                  ElementsAre("! a header has no valid Content-Length", "next"));
}

TEST(Framing, ResumesAfterALengthThatIsTooShort) {
  EXPECT_THAT(framesOf("Content-Length: 2\r\n\r\nabcd" + framed("next")),
              ElementsAre("ab", "next"));
}

TEST(Framing, RefusesAHugeMessageBeforeItsBodyComes) {
  EXPECT_THAT(framesOf("Content-Length: 5000000000\r\n\r\n"), ElementsAre(HasSubstr("limit")));
}

TEST(Framing, RefusesAHeaderWithoutEnd) {
  EXPECT_THAT(framesOf(std::string(100'000, 'x') + framed("next")),
              ElementsAre(HasSubstr("limit"), "next"));
}

} // namespace
} // namespace hlsl_layout::protocol
