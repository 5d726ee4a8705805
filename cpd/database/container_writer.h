#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "cpd/support/shared_array.h"

namespace chase {

/// A part of a file: a tag of four letters, and its bytes. They come in pieces, which threads make
/// and compress side by side, and which need never all be in memory at once.
struct Section {
  using Piece = std::function<SharedArray<char>(std::size_t index)>;

  Section(std::string_view name, std::size_t count, Piece make)
      : tag(name), piece_count(count), piece(std::move(make)) {}

  Section(std::string_view name, const SharedArray<char>& bytes);

  template <class T>
  Section(std::string_view name, const SharedArray<T>& items)
      : Section(name, SharedArray<char>(items.owner(), items.bytes())) {}

  template <class T>
  Section(std::string_view name, std::vector<T> items)
      : Section(name, SharedArray<T>(std::move(items))) {}

  std::string_view tag;
  std::size_t piece_count;
  Piece piece;
};

/// Writes a file that Container opens, atomically, and returns its size. The bytes do not depend
/// on `threads`.
std::uint64_t write_container(const std::filesystem::path& path,
                              const std::vector<Section>& sections, bool compressed,
                              unsigned threads, std::uint32_t version = 1);

/// The bytes of that file.
std::string format_container(const std::vector<Section>& sections, bool compressed,
                             unsigned threads, std::uint32_t version);

}  // namespace chase
