#include "test/fuzz/shader_input.h"

// A whole shader: the preprocessor, the adapter, Sema, the layouts and the rules.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  hlsl_layout::test::analyzeOrAbort(std::string(data, data + size));
  return 0;
}
