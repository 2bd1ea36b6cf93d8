#pragma once

#include <cstdint>
#include <optional>

namespace hlsl_layout {

/// Serves one client over stdio, or on a loopback port (0 picks one), and then ends the process.
/// It throws if it cannot listen.
[[noreturn]] int runLanguageServer(std::optional<std::uint16_t> port);

} // namespace hlsl_layout
