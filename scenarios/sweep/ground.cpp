#include "scenarios/sweep/ground.h"

#include <unistd.h>

#include "scenarios/sweep/child_process.h"
#include "scenarios/sweep/shared_memory.h"

namespace chase::sweep {

Ground::Ground(const std::string& name, const Map& map, Moves moves, const DatabaseCache& cache)
    : world_(
          map, moves,
          [this, name, &cache] {
            end_trial_for(Need::database);
            return plain_.emplace(cache.database(name, world_.map(), world_.moves())).database;
          },
          [this, name, &cache] {
            end_trial_for(Need::distance_index);
            return indexed_.emplace(cache.with_index(name, plain_->database)).database;
          }) {}

Ground::Need Ground::loaded() const {
  if (indexed_) return Need::distance_index;
  return plain_ ? Need::database : Need::nothing;
}

void Ground::load(Need need) const {
  if (need == Need::database) world_.database();
  if (need == Need::distance_index) world_.indexed_database();
}

void Ground::try_out(const mts::HunterRegistry::Choice& hunter, const Limit& timeout) {
  for (;;) {
    const SharedMemory<Need> need(1);
    ChildProcess trial([&] {
      trials_need_ = &need[0];
      hunter.make(world_);
    });
    const bool timed = timeout.unit != Limit::Unit::none;
    if (timed && !trial.ends_within(std::chrono::nanoseconds(timeout.amount))) return;
    trial.finish();
    if (need[0] <= loaded()) return;
    load(need[0]);
  }
}

// The build is left to the parent, where no timeout applies and every worker inherits the result.
void Ground::end_trial_for(Need need) const {
  if (trials_need_ == nullptr) return;
  *trials_need_ = need;
  ::_exit(0);
}

void Ground::touch() const {
  if (plain_) plain_->touch();
  if (indexed_) indexed_->touch();
}

}  // namespace chase::sweep
