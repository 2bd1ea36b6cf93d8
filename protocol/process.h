#pragma once

#include <cstdint>

namespace hlsl_layout::protocol {

/// For the `processId` of a client, which a server must not outlive.
bool isProcessAlive(std::int32_t id);

/// Gives the system what has been freed, where the C library would keep it for each thread.
void releaseFreeMemory();

} // namespace hlsl_layout::protocol
