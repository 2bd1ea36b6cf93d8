#pragma once

#include "analysis/model/compile_options.h"

#include <cstddef>
#include <optional>
#include <string>

namespace hlsl_layout::bench {

/// The least that any tool must do: Clang's preprocessor, with its own include search, reads the
/// shader and throws the tokens away. Returns their number, or nothing if Clang reports an error,
/// as it does for an include that only Windows would find.
std::optional<std::size_t> preprocessOnly(const std::string& path, const CompileOptions& options);

} // namespace hlsl_layout::bench
