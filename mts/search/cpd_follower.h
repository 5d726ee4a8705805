#pragma once

#include <optional>
#include <utility>

#include "cpd/search/cpd_search.h"
#include "mts/agents.h"

namespace chase::mts {

/// Shortest moves toward a hunter's target on the map that it knows, by CPD-Search. It must be
/// shown every change of that map.
class CpdFollower {
 public:
  CpdFollower(Database paths, bool reuse) : search_(std::move(paths), reuse) {}

  void forget() { search_.forget(); }

  Move decide(const View& view, Budget& budget) {
    for (const Change& change : view.changes) {
      search_.notice(view.grid, change.cell, change.cheaper);
    }
    search_.start_from(view.grid, view.self);
    if (!search_.leads_to(view.target)) {
      budget.count_search();
      std::uint64_t counted = 0;
      const auto out_of_time = [&](std::uint64_t expansions) {
        budget.count_expansions(expansions - std::exchange(counted, expansions));
        return budget.spent();
      };
      const std::uint64_t expansions = search_.search(view.target, out_of_time);
      budget.count_expansions(expansions - counted);
    }
    return view.self == view.target ? Move::none : search_.move_from(view.self);
  }

 private:
  CpdSearch search_;
};

/// The way round for a hunter that reads the database, once its map differs from the database's
/// (Baier, Botea, Harabor and Hernández, 2015). It takes no memory on a map that cannot change.
class Detour {
 public:
  explicit Detour(const Database& paths) : paths_(paths) {}

  void start() { following_ = false; }

  /// Takes the memory, so that no decision has to.
  void prepare() {
    if (!follower_.has_value()) follower_.emplace(paths_, true);
  }

  /// Whether the database may be wrong. It must be asked at each decision.
  bool is_needed(const View& view) {
    if (view.grid.changed()) return true;
    following_ = false;
    return false;
  }

  [[gnu::noinline]] Move decide(const View& view, Budget& budget) {
    prepare();
    if (!std::exchange(following_, true)) follower_->forget();
    return follower_->decide(view, budget);
  }

 private:
  const Database& paths_;
  std::optional<CpdFollower> follower_;
  bool following_ = false;  // it has seen every change since its last search
};

}  // namespace chase::mts
