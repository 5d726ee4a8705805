#include "cpd/database/rows_builder.h"

#include <cstring>
#include <limits>
#include <stdexcept>
#include <utility>

#include "cpd/support/platform.h"

namespace chase {

RowsBuilder::RowsBuilder(RunFormat format, std::size_t rows, std::size_t runs) : format_(format) {
  first_head_.reserve(rows + 1);
  heads_.reserve(runs - rows + Rows::kWindow);
  tails_.reserve(Rows::tail_bytes(format, runs));
  platform::prefer_huge_pages(heads_.data(), heads_.capacity() * sizeof(std::uint16_t));
  platform::prefer_huge_pages(tails_.data(), tails_.capacity());
  make_room(0);
}

void RowsBuilder::make_room(std::size_t more_runs) {
  const std::size_t runs = heads_.size() + first_head_.size() - 1 + more_runs;
  if (runs > std::numeric_limits<std::uint32_t>::max() - Rows::kWindow) {
    throw std::length_error("a database may have 2^32 runs at most");
  }
  tails_.resize(Rows::tail_bytes(format_, runs));
}

void RowsBuilder::add_tail_bits(std::uint64_t bits, unsigned count) {
  pending_ |= (bits & low_bits(count)) << pending_count_;
  pending_count_ += count;
  std::memcpy(&tails_[full_bytes_], &pending_, sizeof pending_);
  full_bytes_ += pending_count_ / 8;
  pending_ >>= pending_count_ / 8 * 8;
  pending_count_ %= 8;
}

void RowsBuilder::add_row(std::span<const Run> runs) {
  make_room(runs.size());
  for (const Run& run : runs) {
    if (&run != runs.data())
      heads_.push_back(static_cast<std::uint16_t>(run.start >> format_.shift));
    add_tail_bits(std::uint64_t{run.start} << format_.symbol_bits | run.symbol,
                  format_.tail_bits());
  }
  first_head_.push_back(static_cast<std::uint32_t>(heads_.size()));
}

void RowsBuilder::add_rows(const Rows& source, IndexRange rows) {
  constexpr std::uint64_t kStride = 56;
  make_room(source.runs_before(rows.last) - source.runs_before(rows.first));
  for (const Column row : rows)
    first_head_.push_back(first_head_.back() + source.place(row).head_count);
  heads_.insert(heads_.end(), source.heads.begin() + source.first_head[rows.first],
                source.heads.begin() + source.first_head[rows.last]);
  const std::uint64_t end = source.runs_before(rows.last) * format_.tail_bits();
  for (std::uint64_t bit = source.runs_before(rows.first) * format_.tail_bits(); bit < end;
       bit += kStride) {
    add_tail_bits(bits_at(source.tails.data(), bit),
                  static_cast<unsigned>(std::min(kStride, end - bit)));
  }
}

Rows RowsBuilder::finish() && {
  heads_.resize(heads_.size() + Rows::kWindow);
  first_head_.shrink_to_fit();
  heads_.shrink_to_fit();
  tails_.shrink_to_fit();
  return {format_, std::move(first_head_), std::move(heads_), std::move(tails_)};
}

}  // namespace chase
