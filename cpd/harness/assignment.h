#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "cpd/harness/objective.h"

namespace chase {

/// Assigns agents to tasks again and again while both move. Each answer is exact, but starts from
/// the last one, and asks only for the distances whose lower bounds do not rule them out.
class Assigner {
 public:
  using Cost = std::int64_t;
  using Distance = std::function<Cost(std::size_t agent, std::size_t task)>;

  /// The distance of a task that an agent cannot do. All others are lower.
  static constexpr Cost kUnreachable = Cost{1} << 48;

  Assigner(Objective objective, std::size_t agent_count, std::size_t task_count);

  /// Takes a task out for good.
  void retire(std::size_t task);

  /// Each agent's task, or none if it can reach none. An agent that is left over takes its nearest.
  /// No distance may have fallen by more than `drift` since the last call; without a drift,
  /// nothing is assumed.
  const std::vector<std::optional<std::size_t>>& assign(const Distance& distance,
                                                        std::optional<Cost> drift);

 private:
  static constexpr std::size_t kFree = ~std::size_t{0};

  // Of a square matrix, padded with rows and columns that cost nothing.
  struct Matching {
    explicit Matching(std::size_t size) : row_of(size, kFree), column_of(size, kFree) {}
    void release(std::size_t row);

    std::vector<std::size_t> row_of;
    std::vector<std::size_t> column_of;
  };

  // A row that a search for an augmenting path has come to.
  struct Visit {
    std::size_t row;
    Cost label;
  };

  bool is_real(std::size_t row, std::size_t column) const;
  Cost bound(std::size_t row, std::size_t column) const { return bounds_[row * size_ + column]; }
  bool tighten(std::size_t row, std::size_t column);
  std::optional<std::size_t> nearest(std::size_t agent);
  void minimise_longest();
  void minimise_total(Cost longest);
  std::size_t closest_column(const Matching& matching) const;
  template <class Extend>
  Cost augment(Matching& matching, Visit root, Extend extend);

  Objective objective_;
  std::size_t task_count_;
  std::size_t size_;
  std::vector<std::optional<std::size_t>> tasks_;
  std::vector<char> retired_;

  // Bounds include all the drift so far. That makes them rise only, so old ones stay true.
  const Distance* distance_ = nullptr;
  Cost drift_ = 0;
  std::uint64_t call_ = 0;
  std::vector<Cost> bounds_;
  std::vector<std::uint64_t> exact_in_call_;

  Matching by_longest_;
  Cost longest_ = 0;
  Matching by_total_;
  std::vector<Cost> row_prices_;
  std::vector<Cost> column_prices_;

  std::vector<Visit> visits_;
  std::vector<Cost> labels_;
  std::vector<std::size_t> reached_from_;
  std::vector<std::size_t> unsettled_;
};

}  // namespace chase
