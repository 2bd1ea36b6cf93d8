#include "analysis/rules/cpp_header.h"

#include <llvm/Support/Path.h>

namespace hlsl_layout {

CppHeader cppHeaderFor(const Analysis& analysis, const HeaderSettings& settings,
                       const BufferLayout* only) {
  std::vector<HeaderBuffer> buffers;
  for (const BufferLayout& layout : analysis.buffers)
    if (!only || only == &layout)
      buffers.push_back({layout.buffer, &layout.placed, layout.unknown});
  return writeCppHeader(buffers, llvm::sys::path::filename(analysis.unit.mainFile().path()),
                        settings);
}

} // namespace hlsl_layout
