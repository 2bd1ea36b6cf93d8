#pragma once

#include <cstdint>

namespace hlsl_layout::protocol {

/// For the `processId` of a client, which a server must not outlive.
bool isProcessAlive(std::int32_t id);

} // namespace hlsl_layout::protocol
