#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <span>

#include "cpd/database/instruction_sets.h"
#include "cpd/oracle/scale.h"
#include "cpd/support/compiler.h"

// Min-plus arithmetic on rows. No row is padded: a last vector overlaps the one before it instead,
// which does no harm to a minimum.
namespace chase::oracle {

/// A row of a matrix, and what to add to it.
template <class W>
struct Term {
  W weight;
  std::uint32_t row;
};

/// With vectors of `kBytes`.
template <class W, std::size_t kBytes>
struct Lanes {
  static constexpr std::size_t kCount = kBytes / sizeof(W);
  static constexpr bool kNarrowest = kBytes <= 16;
  using Narrower = Lanes<W, kNarrowest ? sizeof(W) : kBytes / 2>;
#ifdef CHASE_HAS_VECTOR_TYPES
  typedef W Vector __attribute__((vector_size(kBytes)));  // NOLINT(modernize-use-using): for GCC
#else
  static_assert(kCount == 1);
  using Vector = W;
#endif

  /// Sets weights to kNoPath.
  CHASE_INLINE static void clear(W* out, std::size_t width) {
    if constexpr (kCount > 1) {
      if (width < kCount) return Narrower::clear(out, width);
    }
    const Vector none = Vector{} + kNoPath<W>;
    for (std::size_t first = 0; first < width; first += kCount)
      std::memcpy(out + std::min(first, width - kCount), &none, kBytes);
  }

  /// Lowers out[j] to each term's weight plus entry j of its row, for each j below `width`.
  CHASE_INLINE static void lower(W* out, std::size_t width, const W* rows, std::size_t stride,
                                 const Term<W>* terms, std::size_t count) {
    if constexpr (kCount > 1) {
      if (width < kCount) return Narrower::lower(out, width, rows, stride, terms, count);
    }
    std::size_t first = 0;
    for (; first + 2 * kCount < width; first += 4 * kCount)
      lower_block<4>(out, first, width - kCount, rows, stride, terms, count);
    if (first < width) lower_block<2>(out, first, width - kCount, rows, stride, terms, count);
  }

  /// Lowers out[j] to other[j].
  CHASE_INLINE static void lower(W* out, std::size_t width, const W* other) {
    if constexpr (kCount > 1) {
      if (width < kCount) return Narrower::lower(out, width, other);
    }
    if (width == 0) return;
    // The last is read first, since a load waits long for a store that it only overlaps.
    Vector last;
    lesser(last, out + width - kCount, other + width - kCount);
    for (std::size_t first = 0; first + kCount < width; first += kCount) {
      Vector least;
      lesser(least, out + first, other + first);
      std::memcpy(out + first, &least, kBytes);
    }
    std::memcpy(out + width - kCount, &last, kBytes);
  }

  /// Lowers entry j of row i of a packed triangle to each row's entry i plus its entry j, for all
  /// j < i < `size`. The triangle must have a spare entry after it. `links` are as for
  /// needed_terms(), and `needed` is scratch memory for each row.
  CHASE_INLINE static void lower_triangle(W* triangle, std::size_t size, const W* rows,
                                          std::size_t stride, const W* links, std::size_t count,
                                          const W** needed) {
    if constexpr (kCount > 1) {
      if (size < kCount)
        return Narrower::lower_triangle(triangle, size, rows, stride, links, count, needed);
    }
    for (std::size_t band = 0; band < size; band += kCount) {
      const std::size_t i = std::min(band, size - kCount);
      const std::size_t found = needed_rows(rows, stride, links, count, i, needed);
      for (std::size_t j = 0; found > 0 && j < i + kCount; j += kCount)
        lower_tile(triangle, i, std::min(j, size - kCount), {needed, found});
    }
  }

  /// The least of `least` and of a[j] + b[j].
  CHASE_INLINE static W least_sum(W least, const W* a, const W* b, std::size_t width) {
    if constexpr (kCount > 1) {
      if (width < kCount) return Narrower::least_sum(least, a, b, width);
    }
    Vector sums = Vector{} + least;
    for (std::size_t first = 0; first < width; first += kCount) {
      const std::size_t at = std::min(first, width - kCount);
      Vector sum;
      Vector other;
      std::memcpy(&sum, a + at, kBytes);
      std::memcpy(&other, b + at, kBytes);
      sum += other;
      sums = sum < sums ? sum : sums;
    }
    std::array<W, kCount> lanes;
    std::memcpy(lanes.data(), &sums, kBytes);
    for (const W lane : lanes) least = std::min(least, lane);
    return least;
  }

 private:
  CHASE_INLINE static void lesser(Vector& least, const W* a, const W* b) {
    Vector first;
    Vector second;
    std::memcpy(&first, a, kBytes);
    std::memcpy(&second, b, kBytes);
    least = first < second ? first : second;
  }

  // Those that needed_terms() would give for some column of the vector at `i`.
  CHASE_INLINE static std::size_t needed_rows(const W* row, std::size_t stride, const W* links,
                                              std::size_t count, std::size_t i, const W** needed) {
    const Vector none = Vector{} + kNoPath<W>;
    Vector bar = none;
    Vector weights;
    std::memcpy(&weights, row + i, kBytes);
    std::size_t found = 0;
    for (std::size_t k = 0; k < count; ++k, row += stride) {
      Vector next = none;
      if (k + 1 < count) std::memcpy(&next, row + stride + i, kBytes);
      const Vector from_next = next + links[k];
      bar = from_next < bar ? from_next : bar;
      const auto below = weights < bar;
      std::array<std::uint64_t, (kBytes + 7) / 8> words{};
      std::memcpy(words.data(), &below, sizeof below);
      std::uint64_t bits = 0;
      for (const std::uint64_t word : words) bits |= word;
      needed[found] = row;
      found += bits != 0 ? 1 : 0;
      const Vector to_next = weights + links[k];
      bar = to_next < none ? to_next : none;
      weights = next;
    }
    return found;
  }

  CHASE_INLINE static void lower_tile(W* triangle, std::size_t i, std::size_t j,
                                      std::span<const W* const> rows) {
    const Vector none = Vector{} + kNoPath<W>;
    Vector least[kCount];  // NOLINT(modernize-avoid-c-arrays): a template drops the attribute
    CHASE_UNROLL(8)
    for (std::size_t k = 0; k < kCount; ++k) least[k] = none;
    for (const W* const row : rows) {
      Vector across;
      std::memcpy(&across, row + j, kBytes);
      CHASE_UNROLL(8)
      for (std::size_t k = 0; k < kCount; ++k) {
        const Vector sum = across + row[i + k];
        const Vector old = least[k];
        least[k] = sum < old ? sum : old;
      }
    }
    static constexpr std::array<W, 8> kLanes{0, 1, 2, 3, 4, 5, 6, 7};
    Vector columns;
    std::memcpy(&columns, kLanes.data(), kBytes);
    columns += W(j);
    W* out = triangle + i * (i - 1) / 2 + j;
    CHASE_UNROLL(8)
    for (std::size_t k = 0; k < kCount; out += i + k, ++k) {
      Vector lowered = least[k];
      if (j + kCount > i) lowered = columns < W(i + k) ? lowered : none;
      Vector old;
      std::memcpy(&old, out, kBytes);
      lowered = lowered < old ? lowered : old;
      std::memcpy(out, &lowered, kBytes);
    }
  }

  template <std::size_t kVectors>
  CHASE_INLINE static void lower_block(W* out, std::size_t first, std::size_t last, const W* rows,
                                       std::size_t stride, const Term<W>* terms,
                                       std::size_t count) {
    std::array<std::size_t, kVectors> at;
    Vector least[kVectors];  // NOLINT(modernize-avoid-c-arrays): a template drops the attribute
    CHASE_UNROLL(4)
    for (std::size_t i = 0; i < kVectors; ++i) {
      at[i] = std::min(first + i * kCount, last);
      Vector old;
      std::memcpy(&old, out + at[i], kBytes);
      least[i] = old;
    }
    for (const Term<W>* term = terms; term != terms + count; ++term) {
      const W* const row = rows + term->row * stride;
      const Vector weight = Vector{} + term->weight;
      CHASE_UNROLL(4)
      for (std::size_t i = 0; i < kVectors; ++i) {
        Vector sum;
        std::memcpy(&sum, row + at[i], kBytes);
        sum += weight;
        const Vector old = least[i];
        least[i] = sum < old ? sum : old;
      }
    }
    CHASE_UNROLL(4)
    for (std::size_t i = 0; i < kVectors; ++i) {
      const Vector lowered = least[i];
      std::memcpy(out + at[i], &lowered, kBytes);
    }
  }
};

/// Calls `work(lanes)`, compiled whole for the one instruction set or the other. It may not throw.
template <class W, class Work>
auto with_lanes([[maybe_unused]] bool avx2, Work work) {
#ifdef CHASE_HAS_X86_TARGETS
  if constexpr (sizeof(W) < sizeof(Widest)) {
    if (avx2) return Avx2::run(work, Lanes<W, 32>{});
  }
#endif
#ifdef CHASE_HAS_VECTOR_TYPES
  return Portable::run(work, Lanes<W, 16>{});
#else
  return Portable::run(work, Lanes<W, sizeof(W)>{});
#endif
}

/// Makes a term of each of `count` weights that is below `limit`, and returns how
/// many. A cell that is reached as cheaply through the one before or after it adds nothing to that
/// one's row, and is left out. On open ground that is most of them.
template <class W>
CHASE_INLINE inline std::size_t needed_terms(const W* weights, const W* links, std::uint32_t count,
                                             W limit, Term<W>* terms) {
  if (count == 0) return 0;
  std::size_t found = 0;
  W weight = weights[0];
  W bar = limit;
  for (std::uint32_t i = 0; i + 1 < count; ++i) {
    const W next = weights[i + 1];
    terms[found] = {weight, i};
    found += weight < std::min<W>(bar, next + links[i]) ? 1 : 0;
    bar = std::min<W>(limit, weight + links[i]);
    weight = next;
  }
  terms[found] = {weight, count - 1};
  return found + (weight < bar ? 1 : 0);
}

}  // namespace chase::oracle
