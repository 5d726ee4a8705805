#include "cpd/support/crc32.h"

#include <array>
#include <bit>
#include <cstring>

#include "cpd/support/compiler.h"
#include "cpd/support/instruction_set.h"

#ifdef CHASE_HAS_X86_TARGETS
#include <immintrin.h>
#endif

namespace chase {
namespace {

constexpr std::size_t kStride = 16;

// The top bit of a remainder stands for 1, and the lowest for x^31.
constexpr std::uint32_t times_x(std::uint32_t remainder, std::size_t power) {
  for (; power > 0; --power) remainder = remainder >> 1 ^ ((remainder & 1) != 0 ? 0xedb88320 : 0);
  return remainder;
}

// kTables[k][b] is the effect of the byte b, followed by k zero bytes.
constexpr auto kTables = [] {
  std::array<std::array<std::uint32_t, 256>, kStride> tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t crc = byte;
    for (auto& table : tables) {
      crc = times_x(crc, 8);
      table[byte] = crc;
    }
  }
  return tables;
}();

std::uint32_t remainder_by_tables(std::string_view bytes, std::uint32_t crc) {
  for (; bytes.size() >= kStride; bytes.remove_prefix(kStride)) {
    std::uint32_t next = 0;
    for (std::size_t i = 0; i < kStride; ++i) {
      const std::uint32_t carried = i < 4 ? crc >> 8 * i : 0;
      next ^= kTables[kStride - 1 - i][static_cast<std::uint8_t>(bytes[i] ^ carried)];
    }
    crc = next;
  }
  for (const char byte : bytes) crc = crc >> 8 ^ kTables[0][static_cast<std::uint8_t>(byte ^ crc)];
  return crc;
}

#ifdef CHASE_HAS_X86_TARGETS
constexpr std::size_t kFoldBytes = 128;

// Carry-less multiplication moves a block onto the next without changing the remainder (Gopal and
// others, 2009). So all whole blocks fold into one, which the tables finish.
[[gnu::target("pclmul")]] std::uint32_t remainder_by_folding(std::string_view bytes,
                                                             std::uint32_t crc) {
  constexpr auto factor = [](std::size_t power) {
    return std::int64_t{times_x(1U << 31, power)} << 1;
  };
  constexpr std::int64_t kForLowHalf = factor(8 * kFoldBytes + 32);
  constexpr std::int64_t kForHighHalf = factor(8 * kFoldBytes - 32);
  const __m128i factors = _mm_set_epi64x(kForHighHalf, kForLowHalf);
  struct Lane {
    __m128i bits;
  };
  std::array<Lane, kFoldBytes / sizeof(Lane)> block{};
  std::memcpy(block.data(), bytes.data(), kFoldBytes);
  block[0].bits ^= _mm_cvtsi32_si128(static_cast<int>(crc));
  bytes.remove_prefix(kFoldBytes);
  for (; bytes.size() >= kFoldBytes; bytes.remove_prefix(kFoldBytes)) {
    const auto* next = reinterpret_cast<const __m128i*>(bytes.data());
    for (Lane& lane : block) {
      lane.bits = _mm_clmulepi64_si128(lane.bits, factors, 0x00) ^
                  _mm_clmulepi64_si128(lane.bits, factors, 0x11) ^ _mm_loadu_si128(next++);
    }
  }
  const auto folded = std::bit_cast<std::array<char, kFoldBytes>>(block);
  return remainder_by_tables(bytes, remainder_by_tables({folded.data(), folded.size()}, 0));
}
#endif

}  // namespace

std::uint32_t crc32(std::string_view bytes, std::uint32_t before) {
#ifdef CHASE_HAS_X86_TARGETS
  if (bytes.size() >= 2 * kFoldBytes && instruction_set() != "portable")
    return ~remainder_by_folding(bytes, ~before);
#endif
  return ~remainder_by_tables(bytes, ~before);
}

}  // namespace chase
