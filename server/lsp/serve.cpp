#include "server/lsp/serve.h"

#include "analysis/model/text.h"

namespace hlsl_layout {

int runLanguageServer(std::optional<std::uint16_t> /*port*/) {
  throw InputError("'lsp' is not built yet");
}

} // namespace hlsl_layout
