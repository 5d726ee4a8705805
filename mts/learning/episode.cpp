#include "mts/learning/episode.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace chase::mts {
namespace {

Move legal_or_none(const View& view, Move move) {
  return contains(view.grid.legal_moves(view.grid.id(view.self)), move) ? move : Move::none;
}

class SteeredHunter final : public Hunter {
 public:
  explicit SteeredHunter(const Learner& learner) : learner_(learner) {}

  bool chooses_among_ties() const override { return true; }
  Move decide(const View& view, Budget& /*budget*/) override {
    return legal_or_none(view, learner_.move);
  }

 private:
  const Learner& learner_;
};

// It keeps its learner's cell, since the loop forgets that of a prey that is caught.
class SteeredPrey final : public Prey {
 public:
  SteeredPrey(Learner& learner, Pace pace) : Prey(pace), learner_(learner) {}

  Move decide(const View& view) override {
    const Move move = legal_or_none(view, learner_.move);
    learner_.cell = step(view.self, move);
    return move;
  }

 private:
  Learner& learner_;
};

}  // namespace

Episode::Episode(const World& world, std::size_t hunter_count, Team<Prey> prey, Rules rules)
    : world_(world),
      side_(Side::hunters),
      rules_(std::move(rules)),
      learners_(hunter_count),
      prey_(std::move(prey)) {
  for (const Learner& each : learners_) hunters_.push_back(std::make_unique<SteeredHunter>(each));
}

Episode::Episode(const World& world, Team<Hunter> hunters, std::size_t prey_count, Pace pace,
                 Rules rules)
    : world_(world),
      side_(Side::prey),
      rules_(std::move(rules)),
      learners_(prey_count),
      hunters_(std::move(hunters)) {
  for (Learner& each : learners_) prey_.push_back(std::make_unique<SteeredPrey>(each, pace));
}

Episode::~Episode() = default;

void Episode::start(const Start& start, std::uint64_t max_rounds) {
  chase_.reset();
  oracle_.reset();
  ended_ = false;
  captures_rewarded_ = changes_noticed_ = 0;
  rules_.max_rounds = max_rounds;
  const std::vector<Cell>& cells = side_ == Side::hunters ? start.hunters : start.prey;
  for (std::size_t i = 0; i < learners_.size(); ++i) learners_[i] = {.cell = cells.at(i)};
  take_stock(start_chase(world_, hunters_, prey_, start, rules_, side_));
}

void Episode::step() {
  if (!state_->over) {
    std::unique_ptr<SteppedChase> chase = std::move(chase_);  // an exception is the end of it
    chase->step();
    take_stock(std::move(chase));
  }
  ended_ = state_->over;
  const std::size_t captures = prey_caught() - std::exchange(captures_rewarded_, prey_caught());
  for (std::size_t i = 0; i < learners_.size(); ++i) {
    Learner& learner = learners_[i];
    const bool caught = side_ == Side::prey && !place_of_prey(i);
    if (side_ == Side::hunters) {
      learner.cell = state_->hunters[i];
      learner.reward = static_cast<double>(captures);
    } else {
      learner.reward = caught && !learner.terminated ? -1 : 0;
    }
    learner.terminated = caught || (ended_ && !state_->at_round_cap);
    learner.truncated = ended_ && !learner.terminated;
  }
}

// A prey that outlived a broken hunter would learn from that as from an escape.
void Episode::take_stock(std::unique_ptr<SteppedChase> chase) {
  state_ = &chase->state();
  if (state_->result->outcome == Outcome::hunter_failed) {
    throw std::runtime_error("the hunter failed: " + state_->result->failure);
  }
  chase_ = std::move(chase);
}

const SearchGrid& Episode::grid() const {
  return side_ == Side::hunters ? state_->environment->known() : state_->environment->truth();
}

Cell Episode::nearest_hunter(Cell cell) const {
  const auto estimate = [&](Cell hunter) { return world_.grid().heuristic(cell, hunter); };
  return std::ranges::min(state_->hunters, {}, estimate);
}

Advice Episode::advise(std::size_t member) {
  const Cell self = learners_[member].cell;
  if (side_ == Side::hunters) {
    if (const std::optional<Target> target = target_of(member)) return route(self, target->cell);
    return state_->prey.empty() ? Advice{.distance = 0} : Advice{};
  }
  Advice advice;
  Cell nearest = self;
  for (const Cell hunter : state_->hunters) {
    // From the hunter, which may leave a closed cell that the prey could not enter.
    const std::optional<double> distance = route(hunter, self).distance;
    if (!distance || (advice.distance && *advice.distance <= *distance)) continue;
    advice.distance = distance;
    nearest = hunter;
  }
  advice.move = route(self, nearest).move;
  return advice;
}

Advice Episode::route(Cell from, Cell to) {
  if (!grid().changeable()) {
    if (database_ == nullptr) database_ = &world_.indexed_database();
    return {database_->first_move(from, to), database_->distance(from, to)};
  }
  const Environment& environment = *state_->environment;
  if (!oracle_) {
    KnownOracle::Start start = environment.oracle_start();
    start.unexplored = start.unexplored && side_ == Side::hunters;
    oracle_ = std::make_unique<KnownOracle>(world_, start);
  }
  const std::span<const Change> changes =
      side_ == Side::hunters ? environment.known_changes() : environment.true_changes();
  oracle_->notice(grid(), changes.subspan(std::exchange(changes_noticed_, changes.size())));
  const oracle::Route found = oracle_->paths().route(from, to);
  return {found.move, found.found ? std::optional(found.cost()) : std::nullopt};
}

}  // namespace chase::mts
