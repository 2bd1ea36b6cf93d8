#include "protocol/process.h"

// Neither LLVM nor Asio can ask after a process that is not our child.
#ifdef _WIN32
#include <windows.h>
#else
#include <cerrno>
#include <csignal>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace hlsl_layout::protocol {

bool isProcessAlive(std::int32_t id) {
#ifdef _WIN32
  HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, static_cast<DWORD>(id));
  if (!process)
    return false;
  const bool isAlive = WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
  CloseHandle(process);
  return isAlive;
#else
  return id > 0 && (kill(id, 0) == 0 || errno == EPERM);
#endif
}

void releaseFreeMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

} // namespace hlsl_layout::protocol
