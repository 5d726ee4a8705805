#include "mts/loop/changing_map.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "cpd/support/text.h"

namespace chase::mts {
namespace {

constexpr std::uint64_t kUpheavalStream = 1;  // the prey's seeds come from stream 0

bool fits(const Upheaval& upheaval, const Map& map) {
  const auto event_fits = [&](const Event& event) {
    return map.contains(event.cell) && event.cost >= 1 && event.cost <= CellState::kMostCost;
  };
  return std::ranges::all_of(upheaval.events, event_fits) &&
         std::ranges::is_sorted(upheaval.events, {}, &Event::round) && upheaval.closed_share >= 0 &&
         upheaval.closed_share <= 1 && upheaval.churn_cost <= CellState::kMostCost;
}

SearchGrid grid_for(const World& world, const Upheaval& upheaval) {
  if (!fits(upheaval, world.map())) {
    throw std::invalid_argument(
        "events must be in order and on the map, costs from 1 to 100, and the closed share from 0 "
        "to 1");
  }
  const auto on_wall = [&](const Event& event) { return !world.map().passable(event.cell); };
  return upheaval.shift > 0 || std::ranges::any_of(upheaval.events, on_wall)
             ? world.grid().diggable_copy()
             : world.grid().changeable_copy();
}

}  // namespace

void LoggedGrid::set_state(CellId id, CellState state) {
  const CellState old = grid_.state(id);
  if (state == old) return;
  grid_.set_state(id, state);
  log_.push_back({id, state.cheaper_than(old)});
}

ChangingMap::ChangingMap(const World& world, const Upheaval& upheaval, std::span<const Cell> prey,
                         std::uint64_t seed)
    : upheaval_(upheaval),
      places_(world.components().around(prey.front())),
      random_(seed, kUpheavalStream),
      now_(grid_for(world, upheaval)),
      reopens_(upheaval.shift > 0 || (upheaval.churn > 0 && upheaval.churn_cost == 0)),
      dearest_cost_(std::max<std::uint8_t>(upheaval.churn > 0 ? upheaval.churn_cost : 1, 1)) {
  for (const Event& event : upheaval.events) {
    reopens_ = reopens_ || event.action == Event::Action::open;
    if (event.action == Event::Action::cost) dearest_cost_ = std::max(dearest_cost_, event.cost);
  }
  if (!now_.grid().cost_allowed(dearest_cost_)) {
    throw std::invalid_argument(concat("a cost of ", int{dearest_cost_},
                                       " times that of the dearest terrain is above 655"));
  }
  const auto count = std::llround(upheaval_.closed_share * static_cast<double>(places_.size()));
  for (const std::size_t place : random_.sample(places_.size(), count)) {
    apply({.action = Event::Action::close, .cell = places_[place]}, prey);
  }
  apply_events(1, prey);
  for (CellId id = 0; upheaval.shift > 0 && id < now_.grid().cell_count(); ++id) {
    (now_.grid().blocked(id) ? blocked_ : open_).push_back(now_.grid().cell(id));
  }
}

void ChangingMap::advance(std::uint64_t round, std::span<const Cell> prey) {
  apply_events(round, prey);
  churn(round, prey);
  shift(prey);
}

void ChangingMap::apply_events(std::uint64_t round, std::span<const Cell> prey) {
  const std::vector<Event>& events = upheaval_.events;
  while (next_event_ < events.size() && events[next_event_].round <= round) {
    overrule(events[next_event_++], prey);
  }
}

// The end of an earlier churn must not undo the event.
void ChangingMap::overrule(const Event& event, std::span<const Cell> prey) {
  std::erase_if(repairs_, [&](const Event& repair) {
    const bool both_or_neither_costs =
        (repair.action == Event::Action::cost) == (event.action == Event::Action::cost);
    return repair.cell == event.cell && both_or_neither_costs;
  });
  apply(event, prey);
}

void ChangingMap::apply(const Event& event, std::span<const Cell> prey) {
  const CellId id = now_.grid().id(event.cell);
  CellState state = now_.grid().state(id);
  if (event.action == Event::Action::cost) {
    state.cost = event.cost;
  } else {
    state.closed =
        event.action == Event::Action::close && std::ranges::count(prey, event.cell) == 0;
  }
  now_.set_state(id, state);
}

void ChangingMap::churn(std::uint64_t round, std::span<const Cell> prey) {
  for (; !repairs_.empty() && repairs_.front().round <= round; repairs_.pop_front()) {
    apply(repairs_.front(), prey);
  }
  const bool closing = upheaval_.churn_cost == 0;
  for (std::uint32_t i = 0; i < upheaval_.churn; ++i) {
    const Cell cell = places_[random_.below(places_.size())];
    if (now_.grid().state(now_.grid().id(cell)) != CellState{}) continue;
    apply({round, closing ? Event::Action::close : Event::Action::cost, cell, upheaval_.churn_cost},
          prey);
    repairs_.push_back({round + upheaval_.churn_rounds,
                        closing ? Event::Action::open : Event::Action::cost, cell});
  }
}

// Each list is shuffled at its front, so that no cell is drawn twice in a round.
void ChangingMap::shift(std::span<const Cell> prey) {
  const auto draw = [&](std::vector<Cell>& cells, std::size_t place) -> Cell& {
    std::swap(cells[place], cells[place + random_.below(cells.size() - place)]);
    return cells[place];
  };
  const std::size_t count = std::min<std::size_t>(upheaval_.shift, blocked_.size());
  for (std::size_t drawn = 0, done = 0; done < count && drawn < open_.size(); ++drawn) {
    Cell& closing = draw(open_, drawn);
    if (std::ranges::count(prey, closing) > 0) continue;
    Cell& opening = draw(blocked_, done++);
    overrule({.action = Event::Action::close, .cell = closing}, prey);
    overrule({.action = Event::Action::open, .cell = opening}, prey);
    std::swap(closing, opening);
  }
}

}  // namespace chase::mts
