#include "cpd/database/column_index.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

namespace chase {

ColumnIndex::ColumnIndex(const Map& map, std::size_t columns,
                         SharedArray<std::uint32_t> page_starts, SharedArray<std::uint8_t> pages)
    : width_(map.width()),
      height_(map.height()),
      entry_bytes_(static_cast<std::uint32_t>(std::bit_width(columns | 0x100) + 7) / 8),
      entry_mask_(static_cast<Column>(low_bits(8 * entry_bytes_))),
      page_starts_(std::move(page_starts)),
      pages_(std::move(pages)) {}

ColumnIndex::ColumnIndex(const Map& map, std::span<const Cell> cells)
    : ColumnIndex(map, cells.size(), {}, {}) {
  std::vector<std::uint32_t> starts(strip_count());
  for (const Cell cell : cells) starts[map.index(cell) / kStrip] = 1;
  std::uint32_t entries = kStrip;
  for (std::uint32_t& start : starts) {
    if (start != 0) start = std::exchange(entries, entries + kStrip);
  }
  std::vector<std::uint8_t> pages(std::size_t{entries} * entry_bytes_ + sizeof(Column), 0xff);
  for (Column column = 0; column < cells.size(); ++column) {
    const std::size_t index = map.index(cells[column]);
    std::memcpy(&pages[(starts[index / kStrip] + index % kStrip) * entry_bytes_], &column,
                entry_bytes_);
  }
  page_starts_ = std::move(starts);
  pages_ = std::move(pages);
}

bool ColumnIndex::in_bounds() const {
  if (page_starts_.size() != strip_count()) return false;
  const std::uint64_t entries = std::uint64_t{std::ranges::max(page_starts_)} + kStrip;
  return entries * entry_bytes_ + sizeof(Column) <= pages_.size();
}

}  // namespace chase
