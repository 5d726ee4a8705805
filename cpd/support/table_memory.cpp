#include "cpd/support/table_memory.h"

#include <memory>
#include <new>

#include "cpd/support/platform.h"

namespace chase {

std::pair<SharedArray<char>, char*> table_memory(std::size_t bytes) {
  constexpr std::size_t kHugePage = 2 << 20;
  const std::align_val_t alignment{bytes < kHugePage ? 64 : kHugePage};
  const std::shared_ptr<char> memory(
      static_cast<char*>(::operator new(bytes, alignment)),
      [alignment](char* start) { ::operator delete(start, alignment); });
  platform::prefer_huge_pages(memory.get(), bytes);
  return {{memory, {memory.get(), bytes}}, memory.get()};
}

}  // namespace chase
