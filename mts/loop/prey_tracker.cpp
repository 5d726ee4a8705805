#include "mts/loop/prey_tracker.h"

#include <algorithm>
#include <iterator>

namespace chase::mts {

PreyTracker::PreyTracker(const World& world, Range sight, std::span<const Cell> prey)
    : world_(world),
      sight_(sight),
      guesses_(prey.begin(), prey.end()),
      hunts_(prey.size()),
      last_seen_(world.map().cell_count()),
      wave_(world.map().cell_count()) {}

void PreyTracker::look(const SearchGrid& truth, const SearchGrid& known,
                       std::span<const Cell> hunters, std::span<const Cell> prey, bool stuck) {
  ++looks_;
  searched_everywhere_ = false;
  list_in_range(truth, hunters, sight_, in_sight_);
  for (const CellId id : in_sight_) last_seen_[id] = looks_;
  const auto in_sight = [&](Cell cell) { return last_seen_[known.id(cell)] == looks_; };
  for (std::size_t i = 0; i < prey.size(); ++i) {
    hunts_[i].visible = false;
    if (in_sight(prey[i])) {
      guesses_[i] = prey[i];
      hunts_[i] = {.since = looks_, .visible = true};
    } else if (stuck || (hunts_[i].exploring ? in_sight(guesses_[i])
                                             : std::ranges::count(hunters, guesses_[i]) > 0)) {
      explore(known, hunters, i);
    }
  }
}

void PreyTracker::drop(std::size_t place) {
  guesses_.erase(guesses_.begin() + static_cast<std::ptrdiff_t>(place));
  hunts_.erase(hunts_.begin() + static_cast<std::ptrdiff_t>(place));
}

void PreyTracker::explore(const SearchGrid& known, std::span<const Cell> hunters,
                          std::size_t place) {
  std::vector<Cell> seekers;
  std::ranges::copy_if(hunters, std::back_inserter(seekers), [&](Cell hunter) {
    return known.diggable() || world_.connected(hunter, guesses_[place]);
  });
  Hunt& hunt = hunts_[place];
  hunt.exploring = true;
  // If everything has been searched, the prey slipped by, and the search begins again.
  for (const std::uint64_t since : {hunt.since, looks_ - 1}) {
    hunt.since = since;
    for (wave_.start(known, seekers, Wavefront::Metric::steps); !wave_.exhausted();) {
      const CellId id = wave_.expand_next();
      if (last_seen_[id] > since) continue;
      guesses_[place] = known.cell(id);
      return;
    }
    searched_everywhere_ = true;
  }
}

}  // namespace chase::mts
