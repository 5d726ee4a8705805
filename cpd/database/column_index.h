#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "cpd/database/rows.h"
#include "cpd/grid/map.h"

namespace chase {

/// Finds a cell's column. Game maps are mostly wall, so the cells, row by row, are cut into strips,
/// and all strips without a passable cell share one page. An entry has as few bytes as the columns
/// need, and at least two.
class ColumnIndex {
 public:
  ColumnIndex() = default;

  /// `cells` holds the cell of each column.
  ColumnIndex(const Map& map, std::span<const Cell> cells);

  /// From stored arrays, which are of no use unless in_bounds().
  ColumnIndex(const Map& map, std::size_t columns, SharedArray<std::uint32_t> page_starts,
              SharedArray<std::uint8_t> pages);

  bool in_bounds() const;

  /// Whether columns fit 16 bits. Lookups are shorter if they are told so.
  bool is_narrow() const { return entry_bytes_ == 2; }

  /// For a blocked cell, and off the map, a number that is no column.
  template <bool kNarrow = false>
  Column column(Cell cell) const {
    if (static_cast<std::uint32_t>(cell.x) >= width_ ||
        static_cast<std::uint32_t>(cell.y) >= height_) [[unlikely]]
      return std::numeric_limits<Column>::max();
    return read<kNarrow>(entry(place(cell)));
  }

  // The steps of column(): from a cell to its place, row by row, and from there to its entry.

  /// All ones for a cell on the map, else 0.
  std::uint32_t mask_inside(Cell cell) const {
    return -static_cast<std::uint32_t>(static_cast<std::uint32_t>(cell.x) < width_) &
           -static_cast<std::uint32_t>(static_cast<std::uint32_t>(cell.y) < height_);
  }

  std::uint32_t place(Cell cell) const { return cell.y * width_ + cell.x; }
  std::uint32_t place_count() const { return width_ * height_; }
  std::uint32_t entry(std::uint32_t place) const {
    return page_starts_[place / kStrip] + place % kStrip;
  }

  template <bool kNarrow>
  const std::uint8_t* address(std::size_t entry) const {
    return &pages_[entry * (kNarrow ? 2 : entry_bytes_)];
  }

  template <bool kNarrow>
  Column read(std::uint32_t entry) const {
    if constexpr (kNarrow) return load_unaligned<std::uint16_t>(address<true>(entry));
    return load_unaligned<Column>(address<false>(entry)) & entry_mask_;
  }

  /// Counted in entries.
  const SharedArray<std::uint32_t>& page_starts() const { return page_starts_; }
  const SharedArray<std::uint8_t>& pages() const { return pages_; }

  friend bool operator==(const ColumnIndex&, const ColumnIndex&) = default;

 private:
  static constexpr std::uint32_t kStrip = 16;

  std::size_t strip_count() const { return (place_count() + kStrip - 1) / kStrip; }

  std::uint32_t width_ = 0;
  std::uint32_t height_ = 0;
  std::uint32_t entry_bytes_ = 0;
  Column entry_mask_ = 0;
  SharedArray<std::uint32_t> page_starts_;
  SharedArray<std::uint8_t> pages_;
};

}  // namespace chase
