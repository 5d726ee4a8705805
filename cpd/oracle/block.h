#pragma once

#include <array>
#include <cstddef>
#include <memory>

namespace chase::oracle {

/// Several arrays in one allocation, which copies share. A node's time goes on allocating and
/// fetching its memory as much as on arithmetic.
class Block {
 public:
  /// The next offset at which any weight may lie.
  static std::size_t aligned(std::size_t bytes) {
    return (bytes + sizeof(Chunk) - 1) / sizeof(Chunk) * sizeof(Chunk);
  }

  /// What a block takes beyond its bytes: the allocator's own, and the count of owners.
  static constexpr std::size_t kOverhead = 48;

  Block() = default;

  /// Its bytes are not set. GCC 11, on the competition's server, cannot make a shared array.
  explicit Block(std::size_t bytes)
      : chunks_(std::make_unique_for_overwrite<Chunks>(aligned(bytes) / sizeof(Chunk))) {}

  explicit operator bool() const { return chunks_ != nullptr; }

  template <class Item>
  Item* at(std::size_t offset) const {
    return reinterpret_cast<Item*>(reinterpret_cast<std::byte*>(chunks_.get()) + offset);
  }

 private:
  struct alignas(16) Chunk {
    std::array<std::byte, 16> bytes;
  };
  using Chunks = Chunk[];  // NOLINT(modernize-avoid-c-arrays)

  std::shared_ptr<Chunks> chunks_;
};

}  // namespace chase::oracle
