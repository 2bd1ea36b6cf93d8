#pragma once

#include <llvm/Support/Path.h>

#include <optional>
#include <string>
#include <string_view>

namespace hlsl_layout::protocol {

using PathStyle = llvm::sys::path::Style;

/// Nothing for a scheme other than `file`.
std::optional<std::string> pathOfUri(std::string_view uri, PathStyle style = PathStyle::native);
/// `path` is absolute.
std::string uriOfPath(std::string_view path, PathStyle style = PathStyle::native);

} // namespace hlsl_layout::protocol
