#include "server/render/byte_map.h"

namespace hlsl_layout {

std::string byteMapOpening() {
  return "";
}

std::string byteMapOf(const Analysis& /*analysis*/, const Context& /*context*/,
                      const Style& /*style*/) {
  throw InputError("the byte map is not built yet");
}

std::string byteMapClosing() {
  return "";
}

} // namespace hlsl_layout
