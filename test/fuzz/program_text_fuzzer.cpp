#include "analysis/project/literals/shader_literals.h"
#include "analysis/project/macros/compile_calls.h"
#include "analysis/project/macros/macro_uses.h"
#include "analysis/project/written_buffers.h"

#include <cstdlib>

/// Any text may be a program that compiles shaders or holds one, or a shader that has macros.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hlsl_layout;
  const std::string text(reinterpret_cast<const char*>(data), size);
  for (const char* path : {"a.cpp", "a.cs"}) {
    const SourceFile program(path, text);
    for (const ShaderLiteral& literal : findShaderLiterals(program))
      if (literal.text.size() != literal.range.text().size())
        std::abort();
  }
  const SourceFile file("a.hlsl", text);
  readCompileCalls(file);
  buffersWrittenIn(file);
  SourceStore store;
  MacroUseIndex(store).of(file, {});
  return 0;
}
