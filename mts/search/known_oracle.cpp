#include "mts/search/known_oracle.h"

#include <map>
#include <mutex>

namespace chase::mts {
namespace {

// The oracles from which a world's chases start.
class StartingOracles {
 public:
  explicit StartingOracles(const World& world) : world_(world) {}

  const oracle::Oracle& of(KnownOracle::Start start) {
    const std::scoped_lock lock(mutex_);
    if (!made_.contains(start)) made_.emplace(start, make(start));
    return made_.at(start);
  }

 private:
  oracle::Oracle make(KnownOracle::Start start) const {
    Map map = world_.map();
    for (std::size_t i = 0; start.unexplored && i < map.cell_count(); ++i) {
      map.set_passable(map.cell_at(i), true);
    }
    oracle::Oracle paths(map, world_.moves());
    // Or the first raised cost would rebuild the tree in the middle of a chase.
    const std::uint32_t percent = map.cost_percent(world_.components().largest().front());
    for (std::uint32_t cost = 2; cost <= start.dearest_cost; ++cost) {
      paths.expect_cost(static_cast<std::uint16_t>(percent * cost));
    }
    paths.update();
    return paths;
  }

  const World& world_;
  std::mutex mutex_;
  std::map<KnownOracle::Start, oracle::Oracle> made_;
};

}  // namespace

KnownOracle::KnownOracle(const World& world, Start start)
    : paths_(world.shared<StartingOracles>().of(start)) {}

void KnownOracle::notice(const SearchGrid& known, CellId changed) {
  using enum oracle::Status;
  paths_.set(known.cell(changed), {known.blocked(changed) ? closed : open,
                                   static_cast<std::uint16_t>(known.cost_percent(changed))});
}

const oracle::Oracle& OracleShare::catch_up(const View& view) {
  if (!oracle_) {
    oracle_ = std::make_shared<KnownOracle>(world_, KnownOracle::Start{});
    for (CellId id = 0; id < view.grid.cell_count(); ++id) oracle_->notice(view.grid, id);
  }
  oracle_->notice(view.grid, view.changes);
  return oracle_->paths();
}

}  // namespace chase::mts
