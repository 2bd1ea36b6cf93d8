#include "protocol/uri.h"

#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout::protocol {
namespace {

std::string percentDecoded(llvm::StringRef text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::uint8_t byte = 0;
    const bool isEscape = text[at] == '%' && at + 2 < text.size() &&
                          llvm::tryGetHexFromNibbles(text[at + 1], text[at + 2], byte);
    decoded += isEscape ? static_cast<char>(byte) : text[at];
    at += isEscape ? 2 : 0;
  }
  return decoded;
}

bool startsWithDrive(llvm::StringRef path) {
  return path.size() >= 2 && llvm::isAlpha(path[0]) && path[1] == ':';
}

} // namespace

std::optional<std::string> pathOfUri(std::string_view uri, PathStyle style) {
  llvm::StringRef rest = uri;
  if (!rest.consume_front_insensitive("file:"))
    return std::nullopt;
  // Any other host stays, as the start of a UNC path.
  if (rest.starts_with("///") || rest.starts_with_insensitive("//localhost/"))
    rest = rest.substr(rest.find('/', 2));
  std::string path = percentDecoded(rest);
  // Editors differ on the drive letter's case, even from one message to the next.
  if (path.starts_with('/') && startsWithDrive(llvm::StringRef(path).drop_front())) {
    path[1] = llvm::toUpper(path[1]);
    path.erase(0, llvm::sys::path::is_style_windows(style) ? 1 : 0);
  }
  llvm::SmallString<256> native(path);
  llvm::sys::path::native(native, style);
  return std::string(native);
}

std::string uriOfPath(std::string_view path, PathStyle style) {
  const std::string slashed = llvm::sys::path::convert_to_slash(path, style);
  std::string uri = slashed.starts_with("//")  ? "file:"
                    : slashed.starts_with('/') ? "file://"
                                               : "file:///";
  for (const char byte : slashed) {
    if (llvm::isAlnum(byte) || llvm::StringRef("/:-._~").contains(byte))
      uri += byte;
    else
      uri += "%" + llvm::toHex(llvm::StringRef(&byte, 1));
  }
  return uri;
}

} // namespace hlsl_layout::protocol
