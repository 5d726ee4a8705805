#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "cpd/database/corner_rows.h"
#include "cpd/database/instruction_sets.h"
#include "cpd/database/row_search.h"
#include "cpd/database/tables.h"
#include "cpd/support/compiler.h"

namespace chase {

// A hop ends at a stop, which is a corner or one of these.
inline constexpr CornerId kGoalStop = 0xfffffffd;
inline constexpr CornerId kNoStop = 0xfffffffe;  ///< On a path, only in a damaged table.

/// The hops of shortest paths to one cell.
template <class Isa, Moves kMoves>
class CornerLookup {
 public:
  CornerLookup(const Tables& tables, Cell goal)
      : tables_(tables),
        table_(*tables.corner_rows),
        corners_(table_.corners),
        column_(tables.grid->index.column(goal)),
        goal_(corners_.goal(goal)) {}

  static Hop hop(Cell from, Cell to) { return {kMoves, from, to}; }
  Cell cell(CornerId stop) const { return stop == kGoalStop ? goal_.at : corners_[stop].at; }

  /// The stop after a corner, or kNoStop if no path to the goal needs to turn there.
  CHASE_INLINE CornerId next_stop(CornerId id) const {
    const Corner& corner = corners_[id];
    if (Corners::is_clear(corner, hop(corner.at, goal_.at), goal_)) return kGoalStop;
    const RowSearch<Isa> search(table_.rows);
    Probe probe = search.start(id, column_);
    table_.skip_index.narrow(probe);
    const Symbol found = search.find_narrowed(probe);
    return found == id || found >= corners_.size() ? kNoStop : found;
  }

  /// The first stop from another passable cell, which reaches the goal. It is one of those that
  /// the cell's hops lead to. If the cell has a row, that leaves an eighth of them.
  CHASE_INLINE CornerId first_stop(Cell from) const {
    if (corners_.is_clear(hop(from, goal_.at), goal_)) return kGoalStop;
    MoveMask rays_first = rays_of(kMoves);
    MoveMask legs = legs_of(kMoves);
    MoveMask rays = rays_of(kMoves);
    if (tables_.has_cell_rows) {
      const Symbol symbol =
          RowSearch<Isa>(tables_.rows).find(tables_.grid->index.column(from), column_);
      const Move move = kMovesBySector<kMoves>[Isa::sector(from, goal_.at)][symbol];
      if (contains(legs, move)) {
        rays_first = 0;
        legs = move_bit(move);
      } else {
        // The path that starts with this move may as well take its leg first.
        rays_first = rays &= move_bit(move);
        if (kMoves == Moves::eight)
          legs = static_cast<MoveMask>((rays | rays >> 1 | rays << 3) << 4);
      }
    }
    Race race(*this, from);
    const auto enter = [&](CornerId corner, Move ray) { race.enter(corner, ray); };
    corners_.follow_rays(from, rays_first, enter);
    corners_.follow_legs(from, legs, rays, enter);
    return race.winner();
  }

 private:
  // Finds which of some first stops is on a shortest path. Most would have a path turn away from
  // their wall. The others are followed in the order of A*, and one drops out where it meets a
  // better, so they seldom go far.
  class Race {
   public:
    // NOLINTNEXTLINE(*-member-init): the arrays are filled as they are used
    Race(const CornerLookup& lookup, Cell from) : lookup_(lookup), from_(from) {}

    CHASE_INLINE void enter(CornerId corner, Move ray) {
      if (entrant_count_ == kRoom) [[unlikely]]
        start_entrants();
      entrants_[entrant_count_++] = {corner, ray};
    }

    CHASE_INLINE CornerId winner() {
      if (entrant_count_ == 1 && runner_count_ == 0) return entrants_[0].corner;
      start_entrants();
      return runner_count_ == 0 ? kNoStop : runners_[0].first;
    }

   private:
    static constexpr std::uint32_t kRoom = 64;
    static constexpr StepCosts kCosts = exact_step_costs(kMoves, Map::kMostCells);

    struct Entrant {
      CornerId corner;
      Move ray;
    };

    struct Runner {
      CornerId first;
      CornerId stop;
      std::uint64_t spent;
      std::uint64_t bound;  // on the whole path
    };

    // Leaves one runner at most.
    void start_entrants() {
      std::array<CornerId, kRoom> seconds;  // NOLINT(*-member-init)
      // In a loop of their own, so that the rows are fetched side by side.
      for (std::uint32_t i = 0; i < entrant_count_; ++i)
        seconds[i] = lookup_.next_stop(entrants_[i].corner);
      for (std::uint32_t i = 0; i < entrant_count_; ++i) {
        if (seconds[i] == kNoStop) continue;
        const auto [id, ray] = entrants_[i];
        const Corner& corner = lookup_.corners_[id];
        const Move turn = hop(corner.at, lookup_.cell(seconds[i])).first_move();
        if (!contains(corner.onward[static_cast<std::size_t>(ray)], turn)) continue;
        add(moved({id, id, hop(from_, corner.at).weight(kCosts), 0}, seconds[i]));
      }
      entrant_count_ = 0;
      if (runner_count_ > 1) run();
    }

    Runner moved(Runner runner, CornerId stop) const {
      const Cell at = lookup_.cell(stop);
      const std::uint64_t spent = runner.spent + hop(lookup_.cell(runner.stop), at).weight(kCosts);
      return {runner.first, stop, spent, spent + hop(at, lookup_.goal_.at).weight(kCosts)};
    }

    void add(const Runner& runner) {
      for (Runner& rival : std::span(runners_.data(), runner_count_)) {
        if (rival.stop != runner.stop) continue;
        if (runner.spent < rival.spent) rival = runner;
        return;
      }
      runners_[runner_count_++] = runner;
    }

    void run() {
      std::array<CornerId, kRoom> passed;  // NOLINT(*-member-init): a hash table that may forget
      passed.fill(kNoStop);
      // No table, however damaged, makes an endless race.
      for (std::size_t turns = std::size_t{runner_count_} * lookup_.corners_.size();
           runner_count_ > 1 && turns > 0; --turns) {
        Runner& place = *std::ranges::min_element(std::span(runners_.data(), runner_count_), {},
                                                  &Runner::bound);
        const Runner leader = place;
        if (leader.stop == kGoalStop) {
          runners_[0] = leader;
          break;
        }
        place = runners_[--runner_count_];
        passed[leader.stop % kRoom] = leader.stop;
        const CornerId next = lookup_.next_stop(leader.stop);
        if (next != kNoStop && passed[next % kRoom] != next) add(moved(leader, next));
      }
      runner_count_ = 1;
    }

    const CornerLookup& lookup_;
    Cell from_;
    std::uint32_t entrant_count_ = 0;
    std::uint32_t runner_count_ = 0;
    std::array<Entrant, kRoom> entrants_;
    std::array<Runner, kRoom + 1> runners_;
  };

  const Tables& tables_;
  const CornerRows& table_;
  const Corners& corners_;
  Column column_;
  Goal goal_;
};

/// Calls `query` with the CornerLookup that suits the tables, which must have corners' rows.
template <class Query>
auto with_corner_lookup(const Tables& tables, Cell goal, Query query) {
  const auto run = [&]<class Isa>(Isa /*isa*/) {
    if (tables.grid->moves == Moves::eight)
      return Isa::run([&] { return query(CornerLookup<Isa, Moves::eight>(tables, goal)); });
    return Isa::run([&] { return query(CornerLookup<Isa, Moves::four>(tables, goal)); });
  };
  return tables.use_avx2 ? run(Avx2()) : run(Portable());
}

}  // namespace chase
