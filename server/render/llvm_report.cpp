#include "server/render/llvm_report.h"

namespace hlsl_layout {

std::string layoutAsLlvm(const Analysis& /*analysis*/, const Style& /*style*/) {
  throw InputError("LLVM types are not built yet");
}

} // namespace hlsl_layout
