#include "analysis/frontend/heap.h"

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <utility>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace hlsl_layout {

void prepareHeap() {
#ifdef __GLIBC__
  constexpr int hugePage = 2 << 20;
  constexpr int usualNeed = 4 * hugePage;
  static thread_local bool isPrepared = false;
  if (std::exchange(isPrepared, true))
    return;
  static std::once_flag once;
  std::call_once(once, [] {
    mallopt(M_MMAP_THRESHOLD, 2 * usualNeed);
    mallopt(M_TRIM_THRESHOLD, 4 * usualNeed);
    mallopt(M_TOP_PAD, usualNeed);
  });
  // The advice outlives the block. What stays allocated is the rest of the first huge page, which
  // is in use already and so cannot become one.
  void* block = std::malloc(usualNeed);
  if (!block)
    return;
  const std::size_t skipped = hugePage - (reinterpret_cast<std::uintptr_t>(block) % hugePage);
  madvise(static_cast<char*>(block) + skipped, usualNeed - hugePage, MADV_HUGEPAGE);
  static thread_local const std::unique_ptr<void, decltype(&std::free)> filler(
      std::realloc(block, skipped), &std::free);
#endif
}

} // namespace hlsl_layout
