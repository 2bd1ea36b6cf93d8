#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace hlsl_layout::protocol {

inline constexpr std::size_t headerBytesLimit = 8U << 10;
/// Room for the largest source file once JSON has escaped it.
inline constexpr std::size_t messageBytesLimit = 96U << 20;

struct Frame {
  /// The message, or why a stretch of input is none.
  std::string text;
  bool isMalformed = false;
};

/// Cuts a byte stream into LSP's frames. After malformed input, it resumes at the next header.
class FrameReader {
public:
  void feed(std::string_view bytes);
  /// Nothing until a whole frame has arrived.
  std::optional<Frame> next();

private:
  std::string_view unread() const { return std::string_view(buffer_).substr(consumed_); }
  bool findNextHeader();
  std::optional<Frame> readHeader();
  Frame loseTrack(std::string why);

  std::string buffer_;
  std::size_t consumed_ = 0;
  /// Set between a header and its body.
  std::optional<std::size_t> bodyBytes_;
  bool isLost_ = false;
};

std::string framed(std::string_view message);

} // namespace hlsl_layout::protocol
