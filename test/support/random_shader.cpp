#include "test/support/random_shader.h"

#include "analysis/model/text.h"

#include <array>

namespace hlsl_layout::test {

RandomShader::RandomShader(unsigned seed)
    : random_(seed), hasHalves_(below(3) == 0), isSpirv_(below(3) == 0) {
  constexpr std::array layouts{"", " -fvk-use-gl-layout", " -fvk-use-scalar-layout"};
  arguments_ = format("-T lib_6_6{0}{1}{2}", hasHalves_ ? " -enable-16bit-types" : "",
                      isSpirv_ ? " -spirv" : "", isSpirv_ ? layouts.at(below(3)) : "");
  for (const unsigned count = below(3); structCount_ < count; ++structCount_) {
    const bool hasBase = structCount_ > 0 && below(3) == 0;
    structs_ += format("struct S{0}{1} {2};\n", structCount_, hasBase ? " : S0" : "", body(true));
  }
  buffers_.push_back({"Block", "cbuffer Block " + body(false)});
  structs_ += format("struct Constants {0};\n", body(true));
  buffers_.push_back({"Constants", "ConstantBuffer<Constants> constants;"});
  if (below(2) == 0) {
    structs_ += format("struct Element {0};\n", body(true));
    buffers_.push_back({"Element", "StructuredBuffer<Element> elements;"});
  }
}

std::string RandomShader::numericType() {
  constexpr std::array scalars{"float", "float", "float",  "int",       "uint",
                               "bool",  "half",  "double", "min16float"};
  const std::string scalar = scalars.at(below(scalars.size()));
  if (below(5) != 0)
    return below(2) == 0 ? scalar : scalar + std::to_string(2 + below(3));
  const char* orientation = below(2) == 0 ? "row_major " : "";
  const unsigned rows = 2 + below(3);
  return format("{0}float{1}x{2}", orientation, rows, 2 + below(3));
}

std::string RandomShader::body(bool isStruct) {
  std::string text = "{\n";
  for (unsigned count = 1 + below(6); count > 0; --count) {
    if (below(4) == 0)
      text += format("  // note{0}\n", comments_++);
    if (isStruct && below(10) == 0) {
      text += format("  uint m{0} : {1};\n", ++names_, 1 + below(20));
      continue;
    }
    text += "  " + (structCount_ > 0 && below(5) == 0 ? format("S{0}", below(structCount_))
                                                      : numericType());
    text += format(" m{0}", ++names_);
    for (int dimensions = 0; dimensions < 2 && below(5) == 0; ++dimensions)
      text += format("[{0}]", 1 + below(3));
    text += below(8) == 0 ? format(", m{0};", ++names_) : ";";
    text += below(4) == 0 ? format(" // note{0}\n", comments_++) : below(4) == 0 ? " " : "\n";
  }
  return text + "}";
}

std::string RandomShader::text(const char* bufferComment) const {
  std::string text = structs_;
  for (const Declaration& buffer : buffers_)
    text += format(bufferComment, buffer.contents) + "\n" + buffer.text + "\n";
  return text;
}

} // namespace hlsl_layout::test
