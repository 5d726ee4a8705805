#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "cpd/database/rows.h"
#include "cpd/database/sectors.h"
#include "cpd/support/compiler.h"

#ifdef CHASE_HAS_X86_TARGETS
#include <immintrin.h>
#endif

// The two steps of a lookup that gain from vectors, once in plain C++ and once for AVX2. A query is
// compiled whole for each, by run(), and chooses between them as it is called. Clang flattens only
// one call deep, so the functions on the way from run() to these steps are always inlined.
namespace chase {

struct Portable {
  /// How many of the first `count` heads are at most `key`. It reads Rows::kWindow heads.
  static std::uint32_t count_up_to(const std::uint16_t* heads, std::uint32_t count,
                                   std::uint16_t key) {
    const auto end = static_cast<std::int16_t>(count);
    std::uint16_t found = 0;
    CHASE_UNROLL(1)  // GCC makes vector code of the loop, but not of its unrolled steps
    for (std::int16_t i = 0; i < std::int16_t{Rows::kWindow}; ++i)
      found = static_cast<std::uint16_t>(found + ((heads[i] <= key) & (i < end)));
    return found;
  }

  static std::uint32_t sector(Cell from, Cell to) { return sector_of(from, to); }

  template <class Query, class... Arguments>
  CHASE_WHOLE static auto run(Query query, Arguments... arguments) noexcept {
    return query(arguments...);
  }
};

#ifdef CHASE_HAS_X86_TARGETS
#define CHASE_AVX2 gnu::target("avx2,bmi,bmi2,popcnt")

struct Avx2 {
  [[CHASE_AVX2]] static std::uint32_t count_up_to(const std::uint16_t* heads, std::uint32_t count,
                                                  std::uint16_t key) {
    const auto* const window = reinterpret_cast<const __m256i*>(heads);
    const __m256i keys = _mm256_set1_epi16(static_cast<short>(key));
    const __m256i low =
        _mm256_cmpeq_epi16(_mm256_max_epu16(keys, _mm256_loadu_si256(window)), keys);
    const __m256i high =
        _mm256_cmpeq_epi16(_mm256_max_epu16(keys, _mm256_loadu_si256(window + 1)), keys);
    return _mm_popcnt_u32(_mm256_movemask_epi8(_mm256_packs_epi16(low, high)) & kFirstHeads[count]);
  }

  [[CHASE_AVX2]] static std::uint32_t sector(Cell from, Cell to) {
    const __m256i offset = _mm256_broadcastq_epi64(
        _mm_sub_epi32(_mm_cvtsi64_si128(std::bit_cast<std::int64_t>(to)),
                      _mm_cvtsi64_si128(std::bit_cast<std::int64_t>(from))));
    const __m256i size = _mm256_abs_epi32(offset);
    // The other axis times 0, 1 and 2.
    const __m256i other = _mm256_sllv_epi32(_mm256_shuffle_epi32(size, 0xb1),
                                            _mm256_setr_epi32(32, 32, 0, 0, 1, 1, 0, 0));
    const __m256i signs = _mm256_blend_epi32(_mm256_sub_epi32(other, size), offset, 0xc0);
    return _mm256_movemask_ps(_mm256_castsi256_ps(signs));
  }

  template <class Query, class... Arguments>
  [[CHASE_AVX2]] CHASE_WHOLE static auto run(Query query, Arguments... arguments) noexcept {
    return query(arguments...);
  }

 private:
  // The bits of the first `i` heads. Packing two vectors swaps the middle bytes of their mask.
  static constexpr auto kFirstHeads = [] {
    std::array<std::uint32_t, Rows::kWindow + 1> masks{};
    for (std::uint32_t i = 0; i < Rows::kWindow; ++i)
      masks[i + 1] = masks[i] | 1U << (i >= 8 && i < 24 ? i ^ 24 : i);
    return masks;
  }();
};

#undef CHASE_AVX2
#else
using Avx2 = Portable;
#endif

}  // namespace chase
