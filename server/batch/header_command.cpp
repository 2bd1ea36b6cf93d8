#include "server/batch/jobs.h"

namespace hlsl_layout {

int runHeader(const Inputs& /*inputs*/, const HeaderOptions& /*options*/) {
  throw InputError("'header' is not built yet");
}

} // namespace hlsl_layout
