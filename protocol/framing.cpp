#include "protocol/framing.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cstdint>
#include <utility>

namespace hlsl_layout::protocol {
namespace {

constexpr llvm::StringLiteral lengthField = "Content-Length:";
constexpr llvm::StringLiteral headerEnd = "\r\n\r\n";

} // namespace

void FrameReader::feed(std::string_view bytes) {
  buffer_.erase(0, std::exchange(consumed_, 0));
  buffer_ += bytes;
}

std::optional<Frame> FrameReader::next() {
  if (isLost_ && !findNextHeader())
    return std::nullopt;
  if (!bodyBytes_)
    if (std::optional<Frame> fault = readHeader())
      return fault;
  if (!bodyBytes_ || unread().size() < *bodyBytes_)
    return std::nullopt;
  Frame frame{.text = std::string(unread().substr(0, *bodyBytes_))};
  consumed_ += *std::exchange(bodyBytes_, std::nullopt);
  return frame;
}

bool FrameReader::findNextHeader() {
  const llvm::StringRef rest = unread();
  const std::size_t at = rest.find_insensitive(lengthField);
  isLost_ = at == llvm::StringRef::npos;
  // The field's name may have arrived in part.
  consumed_ += isLost_ ? rest.size() - std::min(rest.size(), lengthField.size()) : at;
  return !isLost_;
}

std::optional<Frame> FrameReader::readHeader() {
  const llvm::StringRef rest = unread().substr(0, headerBytesLimit);
  const std::size_t end = rest.find(headerEnd);
  if (end == llvm::StringRef::npos) {
    if (rest.size() < headerBytesLimit)
      return std::nullopt;
    consumed_ += headerBytesLimit - lengthField.size();
    return loseTrack(
        llvm::formatv("a header is longer than the limit of {0:N} bytes", headerBytesLimit));
  }

  // Searched anywhere, since a length that was too short leaves the end of its body before us.
  const llvm::StringRef header = rest.take_front(end);
  const std::size_t field = header.rfind_insensitive(lengthField);
  consumed_ += end + headerEnd.size();
  std::uint64_t length = 0;
  if (field == llvm::StringRef::npos || header.drop_front(field + lengthField.size())
                                            .split('\r')
                                            .first.trim()
                                            .getAsInteger(10, length))
    return loseTrack("a header has no valid Content-Length");
  if (length > messageBytesLimit)
    return loseTrack(llvm::formatv("a message of {0:N} bytes is over the limit of {1:N}", length,
                                   messageBytesLimit));
  bodyBytes_ = length;
  return std::nullopt;
}

Frame FrameReader::loseTrack(std::string why) {
  isLost_ = true;
  return {.text = std::move(why), .isMalformed = true};
}

std::string framed(std::string_view message) {
  return (lengthField + " " + llvm::Twine(message.size()) + headerEnd + message).str();
}

} // namespace hlsl_layout::protocol
