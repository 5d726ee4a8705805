#include "cpd/harness/caches.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

namespace chase {
namespace {

std::size_t last_level_bytes() {
  constexpr long kLeast = 32L << 20;  // also where the system does not say
  constexpr long kMost = 128L << 20;  // a larger figure sums caches that one core cannot use
#if defined(_SC_LEVEL3_CACHE_SIZE)
  return std::clamp(::sysconf(_SC_LEVEL3_CACHE_SIZE), kLeast, kMost);
#else
  return kLeast;
#endif
}

}  // namespace

void evict_caches(std::size_t cell_count) {
  constexpr std::size_t kBytesACell = 1024;  // several times what a race takes
  constexpr std::size_t kLineBytes = 64;
  constexpr std::size_t kHugePageBytes = 2 << 20;
  const std::size_t wanted = std::min(2 * last_level_bytes(), kBytesACell * cell_count);
  const std::size_t size = (wanted + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
  const std::unique_ptr<void, void (*)(void*)> buffer(std::aligned_alloc(kHugePageBytes, size),
                                                      std::free);
  if (!buffer) throw std::bad_alloc();
#if defined(MADV_HUGEPAGE)
  ::madvise(buffer.get(), size, MADV_HUGEPAGE);  // small pages would take longer than the writing
#endif
  // Zeroing a large block may bypass the caches, or be optimised away.
  volatile char* const bytes = static_cast<char*>(buffer.get());
  for (std::size_t i = 0; i < size; i += kLineBytes) bytes[i] = 1;
}

}  // namespace chase
