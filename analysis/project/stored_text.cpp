#include "analysis/project/stored_text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <nlohmann/json.hpp>

namespace hlsl_layout {
namespace {

bool fitsJson(llvm::StringRef text) {
  const llvm::UTF8* begin = text.bytes_begin();
  return llvm::isLegalUTF8String(&begin, text.bytes_end()) != 0;
}

} // namespace

std::string storedString(llvm::StringRef text) {
  if (fitsJson(text))
    return nlohmann::json(text.str()).dump();
  std::string spelled;
  for (const char byte : text)
    spelled +=
        llvm::isASCII(byte) ? std::string(1, byte) : "\\x" + llvm::toHex(llvm::StringRef(&byte, 1));
  return nlohmann::json(spelled).dump();
}

std::string storedBytes(const std::string& spelled) {
  std::string bytes;
  for (llvm::StringRef rest = spelled; !rest.empty();) {
    unsigned byte = 0;
    const bool isEscape =
        rest.starts_with("\\x") && !rest.substr(2, 2).getAsInteger(16, byte) && byte >= 0x80;
    bytes += isEscape ? static_cast<char>(byte) : rest.front();
    rest = rest.drop_front(isEscape ? 4 : 1);
  }
  return fitsJson(bytes) ? spelled : bytes;
}

} // namespace hlsl_layout
