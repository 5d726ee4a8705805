#include "mts/search/solved_game.h"

#include <bit>
#include <cmath>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "cpd/support/text.h"

namespace chase::mts {
namespace {

struct SolvedGames {
  explicit SolvedGames(const World& /*world*/) {}

  std::mutex solving;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::unique_ptr<const SolvedGame>> by_pace;
};

// An unsolved state holds this flag and a count: how many of its moves must still be found to end
// in capture. That is one of the hunter's, but all of the prey's.
constexpr SolvedGame::Plies kUnsolved = 1U << 31;

constexpr double kMebibyte = 1 << 20;
constexpr double kMostMebibytes = 2048;

}  // namespace

std::uint64_t period_of(Pace pace) {
  const std::uint64_t awake_in_cycle = pace.rest > 0 ? pace.rest - 1 : 1;
  const std::uint64_t cycles =
      Pace::kHuntersSpeed / std::gcd(awake_in_cycle * pace.speed, Pace::kHuntersSpeed);
  return cycles * (pace.rest > 0 ? pace.rest : 1);
}

const SolvedGame& SolvedGame::of(const World& world, Pace pace) {
  auto& solved = world.shared<SolvedGames>();
  const std::scoped_lock lock(solved.solving);
  std::unique_ptr<const SolvedGame>& game = solved.by_pace[{pace.rest, pace.speed}];
  if (!game) game = std::make_unique<const SolvedGame>(world.map(), world.grid(), pace);
  return *game;
}

void SolvedGame::check_size(const Map& map, Pace pace) {
  const std::uint64_t rounds = period_of(pace);
  const std::uint64_t awake = rounds - (pace.rest > 0 ? rounds / pace.rest : 0);
  const std::uint64_t plies = rounds + awake * pace.speed / Pace::kHuntersSpeed;
  const std::size_t cells = map.passable_cells().size();
  const double mebibytes =
      static_cast<double>(plies * sizeof(Plies)) * static_cast<double>(cells * cells) / kMebibyte;
  if (mebibytes <= kMostMebibytes) return;
  throw std::invalid_argument(concat("the exact solver needs ", std::llround(std::ceil(mebibytes)),
                                     " MiB for the ", cells, " cells of this map, but stops at ",
                                     kMostMebibytes, " MiB; use a smaller map"));
}

SolvedGame::SolvedGame(const Map& map, const SearchGrid& grid, Pace pace)
    : grid_(grid), places_(grid.cell_count()) {
  check_size(map, pace);
  for (const Cell cell : map.passable_cells()) {
    places_[grid.id(cell)] = static_cast<std::uint32_t>(cells_.size());
    cells_.push_back(grid.id(cell));
  }
  for (std::uint64_t round = 1; round <= period_of(pace); ++round) {
    for (std::uint32_t ply = 0; ply <= pace.steps_in(round); ++ply) {
      (ply == 0 ? hunter_plies_ : prey_plies_).push_back(hunter_moves_.size());
      hunter_moves_.push_back(ply == 0);
    }
  }
  // States are solved in the order of their values, so the hunter's first winning move is its
  // quickest, and the prey's last losing move its slowest.
  std::vector<State> next;
  for (std::vector<State> level = mark_captures(); !level.empty(); level.swap(next)) {
    next.clear();
    for (const State solved : level) step_back(solved, next);
  }
}

SolvedGame::Plies SolvedGame::after(std::size_t ply, CellId hunter, CellId prey) const {
  const Plies value = values_[state((ply + 1) % hunter_moves_.size(), hunter, prey)];
  return value >= kUnsolved ? kEscape : value;
}

std::vector<SolvedGame::State> SolvedGame::mark_captures() {
  std::vector<State> captures;
  values_.reserve(hunter_moves_.size() * cells_.size() * cells_.size());
  for (const bool hunter_moves : hunter_moves_) {
    for (const CellId hunter : cells_) {
      for (const CellId prey : cells_) {
        if (hunter == prey) captures.push_back(static_cast<State>(values_.size()));
        const Plies moves = hunter_moves ? 1 : std::popcount(grid_.legal_moves(prey)) + 1;
        values_.push_back(hunter == prey ? 0 : kUnsolved | moves);
      }
    }
  }
  return captures;
}

void SolvedGame::step_back(State from, std::vector<State>& solved) {
  const auto count = static_cast<State>(cells_.size());
  const CellId prey = cells_[from % count];
  const CellId hunter = cells_[from / count % count];
  const std::size_t ply = (from / count / count + hunter_moves_.size() - 1) % hunter_moves_.size();
  const bool hunter_moved = hunter_moves_[ply];
  const auto count_down = [&](Move /*move*/, CellId origin) {
    const State earlier = hunter_moved ? state(ply, origin, prey) : state(ply, hunter, origin);
    if (values_[earlier] < kUnsolved || --values_[earlier] != kUnsolved) return;
    values_[earlier] = values_[from] + 1;
    solved.push_back(earlier);
  };
  const CellId mover = hunter_moved ? hunter : prey;
  count_down(Move::none, mover);
  grid_.for_each_neighbour(mover, count_down);
}

}  // namespace chase::mts
