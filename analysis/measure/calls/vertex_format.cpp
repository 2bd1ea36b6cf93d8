#include "analysis/measure/calls/vertex_format.h"

#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout {

std::optional<VertexFormat> vertexFormatNamed(llvm::StringRef enumerator) {
  if (!enumerator.consume_front("DXGI_FORMAT_") && !enumerator.consume_front("VK_FORMAT_") &&
      !enumerator.consume_front("vk::Format::e"))
    return std::nullopt;
  VertexFormat format{enumerator.str()};
  std::uint64_t bits = 0;
  std::optional<std::uint64_t> common;
  for (std::uint64_t width = 0;
       enumerator.size() > 1 && llvm::StringRef("RGBAX").contains(enumerator[0]) &&
       llvm::isDigit(enumerator[1]);
       ++format.components) {
    enumerator = enumerator.drop_front();
    if (enumerator.consumeInteger(10, width) || width > 64)
      return std::nullopt;
    bits += width;
    common = common.value_or(width) == width ? width : 0;
  }
  const auto says = [&](llvm::StringRef word) { return enumerator.contains_insensitive(word); };
  if (bits == 0 || bits % 8 != 0 ||
      !(says("float") || says("norm") || says("scaled") || says("int")))
    return std::nullopt;
  format.kind = says("float") ? VertexFormat::Kind::Float
                : says("int") ? VertexFormat::Kind::Integer
                              : VertexFormat::Kind::Scaled;
  format.bytes = bits / 8;
  format.componentBytes = *common % 8 == 0 ? *common / 8 : 0;
  return format;
}

} // namespace hlsl_layout
