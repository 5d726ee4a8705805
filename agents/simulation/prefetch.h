#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

// Agents are visited by place but stored by id, so in a large crowd each field is a cache miss.
namespace chase::agents {

/// Asks for one entry of each array. GCC drops a call that only prefetches, unless it is inlined.
template <class... Arrays>
[[gnu::always_inline]] inline void prefetch(std::size_t index, const Arrays&... arrays) {
  (__builtin_prefetch(&arrays[index]), ...);
}

/// Calls `visit(i, later)` for each i from `begin` to `end` that is `wanted(i)`, in order. `later`
/// is one that comes a few calls on, whose fields are worth asking for now.
template <class Wanted, class Visit>
void for_each_looking_ahead(std::size_t begin, std::size_t end, Wanted wanted, Visit visit) {
  constexpr std::size_t kBlock = 1024;
  constexpr std::size_t kLead = 8;
  std::array<std::uint32_t, kBlock> chosen;
  for (; begin < end; begin += kBlock) {
    // Without a branch, which would be mispredicted where sleepers mix with the rest.
    std::size_t count = 0;
    for (std::size_t i = begin, last = std::min(begin + kBlock, end); i < last; ++i) {
      chosen[count] = static_cast<std::uint32_t>(i);
      count += wanted(chosen[count]) ? 1 : 0;
    }
    for (std::size_t i = 0; i < count; ++i)
      visit(chosen[i], chosen[std::min(i + kLead, count - 1)]);
  }
}

}  // namespace chase::agents
