#include "mts/chase.h"

#include <algorithm>
#include <array>
#include <exception>
#include <memory>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <utility>

#include "cpd/harness/meter.h"
#include "cpd/support/random.h"
#include "cpd/support/text.h"
#include "mts/foresight.h"
#include "mts/loop/environment.h"
#include "mts/loop/target_assigner.h"
#include "mts/loop/tie_breaker.h"
#include "mts/stepped_chase.h"

namespace chase::mts {
namespace {

struct HunterFailure {
  std::string cause;
};

// Tells a hunter's exceptions, which end its chase, from the loop's and the prey's.
template <class Call>
void guard_hunter(Call call) {
  try {
    call();
  } catch (const std::exception& error) {
    throw HunterFailure{error.what()};
  } catch (...) {
    throw HunterFailure{"it threw something that is no std::exception"};
  }
}

// A hunter that cannot play under these conditions would fail every chase, so that ends the run.
void start_hunter(Hunter& hunter, const Foresight& foresight) {
  std::exception_ptr refusal;
  guard_hunter([&] {
    hunter.start();
    try {
      hunter.foresee(foresight);
    } catch (const std::invalid_argument&) {
      refusal = std::current_exception();
    }
  });
  if (refusal) std::rethrow_exception(refusal);
}

std::string illegal_move(Cell from, Move move) {
  if (move > Move::none) return concat("there is no move with the value ", static_cast<int>(move));
  return concat("the move from ", from, " to ", step(from, move), " is illegal");
}

bool is_legal(const SearchGrid& grid, Cell from, Move move) {
  return move == Move::none || contains(grid.legal_moves(grid.id(from)), move);
}

// Whether only closed cells are in its way.
bool could_be_legal(const SearchGrid& grid, Cell from, Move move) {
  bool could = false;
  grid.for_each_adjacent(grid.id(from), [&](Move other, CellId /*id*/) { could |= other == move; });
  return could;
}

double surcharge(const SearchGrid& grid, Cell from, Move move) {
  PathLength length;
  length.add(move);
  const double percents =
      grid.cost_percent(grid.id(from)) + grid.cost_percent(grid.id(step(from, move)));
  return length.cost() * (percents / 200 - 1);
}

void check_team(const Map& map, std::string_view side, std::size_t size,
                const std::vector<Cell>& cells) {
  if (size == 0 || cells.size() != size) {
    throw std::invalid_argument(concat("a chase needs a ", side, ", and a cell for each one"));
  }
  for (const Cell cell : cells) {
    if (map.passable(cell)) continue;
    throw std::invalid_argument(concat("a ", side, " cannot start at ", cell, ", which is ",
                                       map.contains(cell) ? "blocked" : "outside the map"));
  }
}

bool has_ties_to_break(const Team<Hunter>& hunters, const Rules& rules) {
  const auto chooses = [](const auto& hunter) { return hunter->chooses_among_ties(); };
  return rules.ties == Ties::random && !std::ranges::all_of(hunters, chooses);
}

// For each hunter, the rounds that each of its decisions forfeited.
using Forfeits = std::vector<std::vector<std::uint64_t>>;

// A longer play goes back through the list, since its last decisions are most like the list's last.
std::uint64_t nth_forfeit(const std::vector<std::uint64_t>& forfeits, std::size_t n) {
  if (forfeits.empty()) return 0;
  const std::size_t place = n % (2 * forfeits.size());
  return forfeits[std::min(place, 2 * forfeits.size() - 1 - place)];
}

// The rounds of one chase.
class ChaseLoop {
 public:
  ChaseLoop(const World& world, const Team<Hunter>& hunters, const Team<Prey>& prey,
            const Start& start, const Rules& rules)
      : world_(world),
        rules_(rules),
        environment_(world, rules.conditions, start.prey, start.seed),
        meter_(rules.limit, rules.timed),
        hunter_cells_(start.hunters),
        target_ids_(hunters.size()),
        prey_cells_(start.prey),
        prey_ids_(prey.size()),
        prey_view_{{}, {}, hunter_cells_, prey_cells_, environment_.truth(), 0} {
    std::iota(prey_ids_.begin(), prey_ids_.end(), 0);
    Random seeds(start.seed);
    for (const std::size_t id : prey_ids_) {
      prey_.push_back({prey[id].get(), start.prey[id], seeds.next()});
    }
    for (std::size_t i = 0; i < hunters.size(); ++i) {
      hunters_.push_back({hunters[i].get(), first_view(i)});
    }
    if (prey_.size() > 1) {
      assigner_.emplace(world, environment_, rules.conditions.teamwork, start.hunters, start.prey);
    }
  }
  ChaseLoop(const ChaseLoop&) = delete;  // the views point into it
  ChaseLoop& operator=(const ChaseLoop&) = delete;

  void record(Forfeits& forfeits) {
    forfeits.resize(hunters_.size());
    recorded_ = &forfeits;
  }

  // A hunter that is led off its path must search more, so its lateness here is not its own.
  void break_ties(const Forfeits& forfeits, std::uint64_t seed) {
    tie_breaker_ = std::make_unique<TieBreaker>(world_, environment_, prey_.size(), seed);
    replayed_ = &forfeits;
  }

  ChaseResult run() && {
    unless_a_hunter_fails([&] {
      if (!begin()) return;
      while (begin_round()) {
        move_hunters();
        move_prey([&](const Prey& prey) { return prey.pace().steps_in(result_.rounds); });
        show();
      }
    });
    result_.prey_caught = prey_.size() - prey_ids_.size();
    result_.effort = std::move(meter_).effort();
    return std::move(result_);
  }

 private:
  friend class WaitingLoop;

  struct Pursuer {
    Hunter* agent;
    View view;               // kept, since little of it changes from round to round
    std::size_t target = 0;  // its prey's place among the free ones, if it has a prey
    Move decided = Move::none;
    bool forfeiting = false;  // the decided move is yet to be made
    std::uint64_t rounds_to_wait = 0;
    std::size_t changes_told = 0;
    std::size_t forfeits_replayed = 0;
  };

  static constexpr std::size_t kCaught = ~std::size_t{0};

  View first_view(std::size_t member) const {
    return {.self = hunter_cells_[member],
            .target = {},
            .hunters = hunter_cells_,
            .prey = prey_cells_,
            .grid = environment_.known(),
            .round = 0,
            .member = member,
            .target_ids = target_ids_};
  }

  bool every_prey_is_reachable() const {
    return environment_.truth().diggable() || std::ranges::all_of(prey_cells_, [&](Cell prey) {
             return std::ranges::any_of(
                 hunter_cells_, [&](Cell hunter) { return world_.connected(hunter, prey); });
           });
  }

  template <class Play>
  void unless_a_hunter_fails(Play play) {
    try {
      play();
    } catch (const HunterFailure& failure) {
      end(Outcome::hunter_failed);
      result_.failure = failure.cause;
    }
  }

  // These three return whether the chase goes on.
  bool end(Outcome outcome) {
    result_.outcome = outcome;
    over_ = true;
    return false;
  }

  bool begin() {
    show();
    if (!every_prey_is_reachable()) return end(Outcome::unreachable);
    start_agents();
    for (const Cell cell : hunter_cells_) capture_at(cell);
    return true;
  }

  bool begin_round() {
    if (prey_ids_.empty()) return end(Outcome::captured);
    if (at_round_cap()) {
      return end(environment_.count_walled_in(hunter_cells_, prey_cells_) > 0 ? Outcome::walled_in
                                                                              : Outcome::round_cap);
    }
    if (!environment_.plain() && !prepare_round()) return end(Outcome::walled_in);
    ++result_.rounds;
    if (assignment_is_due()) assign_targets();
    return true;
  }

  bool at_round_cap() const {
    return result_.rounds - result_.forfeited_rounds == rules_.max_rounds;
  }

  void show() const {
    if (!rules_.spectator) return;
    static const Effort uncharged;
    rules_.spectator({result_.rounds, hunter_cells_, prey_cells_, prey_ids_, environment_.truth(),
                      tie_breaker_ ? uncharged : meter_.effort(),
                      environment_.is_sensed() ? &environment_.known() : nullptr,
                      environment_.guesses(prey_cells_)});
  }

  void start_agents() {
    const Foresight foresight(world_, hunters_.size(), prey_, environment_);
    for (const Pursuer& hunter : hunters_) {
      meter_.set_up([&] { start_hunter(*hunter.agent, foresight); });
    }
    for (const auto& [prey, cell, seed] : prey_) prey->start(cell, seed);
  }

  // Returns false if the hunters are walled in for good.
  bool prepare_round() {
    if (!environment_.change_map(result_.rounds + 1, hunter_cells_, prey_cells_)) return false;
    environment_.sense(hunter_cells_, stuck_);
    if (environment_.hides_prey()) {
      meter_.assign([&] { environment_.look(hunter_cells_, prey_cells_, stuck_); });
    }
    return true;
  }

  bool assignment_is_due() const {
    if (assignment_is_stale_) return true;
    if (prey_ids_.size() == 1) return false;
    // A hunter that has no way to its prey may have one to another.
    if (one_waited_ && environment_.known_changes().size() > changes_assigned_) return true;
    const std::uint64_t period = rules_.conditions.teamwork.period;
    return period > 0 && (result_.rounds - 1) % period == 0;
  }

  void assign_targets() {
    assignment_is_stale_ = false;
    changes_assigned_ = environment_.known_changes().size();
    if (prey_ids_.size() > 1) {
      meter_.assign([&] {
        std::ranges::copy(
            assigner_->assign(hunter_cells_, environment_.guesses(prey_cells_), prey_ids_),
            target_ids_.begin());
      });
    } else {
      for (std::size_t i = 0; i < hunters_.size(); ++i) {
        target_ids_[i].reset();
        if (environment_.known().diggable() || world_.connected(hunter_cells_[i], prey_cells_[0])) {
          target_ids_[i] = prey_ids_[0];
        }
      }
    }
    locate_targets();
  }

  // Also tells the views, whose other parts change only as the agents move.
  void locate_targets() {
    prey_view_.prey = prey_cells_;
    for (std::size_t i = 0; i < hunters_.size(); ++i) {
      const std::optional<std::size_t> id = target_ids_[i];
      if (!id) continue;
      const auto found = std::ranges::lower_bound(prey_ids_, *id);
      hunters_[i].target =
          found != prey_ids_.end() && *found == *id ? found - prey_ids_.begin() : kCaught;
      hunters_[i].view.target_id = *id;
      hunters_[i].view.prey = environment_.guesses(prey_cells_);
    }
  }

  void move_hunters() {
    std::size_t players = 0;
    std::size_t sitting_out = 0;
    const std::uint64_t steps_before = result_.walked.steps();
    for (std::size_t i = 0; i < hunters_.size() && !prey_ids_.empty(); ++i) {
      Pursuer& hunter = hunters_[i];
      if (target_ids_[i] && hunter.target == kCaught) assign_targets();
      if (!target_ids_[i]) continue;
      if (!hunter.forfeiting) decide(hunter);
      hunter.forfeiting = hunter.rounds_to_wait > 0;
      if (hunter.forfeiting) {
        --hunter.rounds_to_wait;
        ++sitting_out;
        continue;
      }
      ++players;
      move_hunter(i, hunter.decided);
    }
    const bool forfeited = sitting_out > 0 && players == 0;
    if (forfeited) ++result_.forfeited_rounds;
    if (environment_.plain()) return;
    const std::uint64_t steps = result_.walked.steps() - steps_before;
    stuck_ = !forfeited && steps == 0;
    one_waited_ = steps + sitting_out < hunters_.size();
  }

  void decide(Pursuer& hunter) {
    View& view = hunter.view;
    view.round = result_.rounds;
    view.target = view.prey[hunter.target];
    if (!environment_.plain()) {
      const std::span<const Change> changes = environment_.known_changes();
      view.changes = changes.subspan(std::exchange(hunter.changes_told, changes.size()));
      view.target_visible = environment_.sees(hunter.target);
    }
    guard_hunter([&] {
      const std::uint64_t limits_used = meter_.measure(
          [&](Budget& budget) { hunter.decided = hunter.agent->decide(view, budget); });
      if (rules_.overrun == Overrun::forfeit) hunter.rounds_to_wait = limits_used;
    });
    if (rules_.ties == Ties::random) control_ties(hunter);
  }

  [[gnu::noinline]] void control_ties(Pursuer& hunter) {
    const std::size_t member = hunter.view.member;
    if (recorded_ != nullptr) (*recorded_)[member].push_back(hunter.rounds_to_wait);
    if (!tie_breaker_) return;
    hunter.rounds_to_wait = nth_forfeit((*replayed_)[member], hunter.forfeits_replayed++);
    if (!hunter.agent->chooses_among_ties()) {
      hunter.decided = tie_breaker_->redraw(hunter.view, hunter.decided);
    }
  }

  void move_hunter(std::size_t member, Move move) {
    const Cell from = hunter_cells_[member];
    const SearchGrid& truth = environment_.truth();
    if (!is_legal(truth, from, move)) {
      if (!could_be_legal(truth, from, move)) throw HunterFailure{illegal_move(from, move)};
      return;
    }
    if (!truth.uniform() && move != Move::none) result_.surcharge += surcharge(truth, from, move);
    const Cell to = step(from, move);
    hunters_[member].view.self = to;
    hunter_cells_[member] = to;
    result_.walked.add(move);
    capture_at(to);
  }

  template <class StepsOf>
  void move_prey(StepsOf steps_of) {
    prey_view_.round = result_.rounds;
    for (std::size_t place = 0; place < prey_ids_.size();) {
      Prey& prey = *prey_[prey_ids_[place]].prey;
      if (gets_away(prey, prey_cells_[place], steps_of(prey))) {
        ++place;
      } else {
        capture(place);
      }
    }
  }

  bool gets_away(Prey& prey, Cell& cell, std::uint32_t steps) {
    for (; steps > 0; --steps) {
      prey_view_.self = prey_view_.target = cell;
      const Move move = prey.decide(prey_view_);
      if (!is_legal(prey_view_.grid, cell, move)) {
        throw std::logic_error("prey: " + illegal_move(cell, move));
      }
      cell = step(cell, move);
      if (std::ranges::count(hunter_cells_, cell) > 0) return false;
    }
    return true;
  }

  void capture_at(Cell cell) {
    for (std::size_t place = prey_cells_.size(); place-- > 0;) {
      if (prey_cells_[place] == cell) capture(place);
    }
  }

  void capture(std::size_t place) {
    if (assigner_) assigner_->retire(prey_ids_[place]);
    environment_.drop_prey(place);
    prey_ids_.erase(prey_ids_.begin() + static_cast<std::ptrdiff_t>(place));
    prey_cells_.erase(prey_cells_.begin() + static_cast<std::ptrdiff_t>(place));
    assignment_is_stale_ = true;
    locate_targets();
  }

  const World& world_;
  const Rules& rules_;
  Environment environment_;
  Meter meter_;
  std::optional<TargetAssigner> assigner_;  // if there are several prey
  Forfeits* recorded_ = nullptr;
  const Forfeits* replayed_ = nullptr;
  std::unique_ptr<TieBreaker> tie_breaker_;
  std::vector<Cell> hunter_cells_;
  std::vector<std::optional<std::size_t>> target_ids_;
  std::vector<Cell> prey_cells_;            // these two are of the free prey,
  std::vector<std::size_t> prey_ids_;       // by ascending id
  std::vector<Foresight::PreyStart> prey_;  // by id
  std::vector<Pursuer> hunters_;
  View prey_view_;
  bool assignment_is_stale_ = true;
  std::size_t changes_assigned_ = 0;  // the known changes at the last assignment
  bool one_waited_ = false;           // in the last round, and not for a forfeit
  bool stuck_ = false;                // no hunter moved in the last round, though one could have
  bool over_ = false;
  ChaseResult result_;
};

// Takes a loop through the same rounds as its run() does, and waits before each turn of one side.
class WaitingLoop final : public SteppedChase {
 public:
  WaitingLoop(const World& world, const Team<Hunter>& hunters, const Team<Prey>& prey,
              const Start& start, const Rules& rules, Side side)
      : loop_(world, hunters, prey, start, rules), side_(side), pace_(prey.front()->pace()) {
    if (has_ties_to_break(hunters, rules)) {
      no_forfeits_.resize(hunters.size());
      loop_.break_ties(no_forfeits_, start.seed);
    }
    loop_.unless_a_hunter_fails([&] {
      if (loop_.begin()) reach_turn();
    });
    state_.hunters = loop_.hunter_cells_;
    state_.target_ids = loop_.target_ids_;
    state_.environment = &loop_.environment_;
    state_.result = &loop_.result_;
    update_state();
  }

  void step() override {
    loop_.unless_a_hunter_fails([&] {
      if (side_ == Side::hunters) {
        loop_.move_hunters();
        loop_.move_prey([&](const Prey& prey) { return prey.pace().steps_in(rounds()); });
      } else {
        // Prey do not hinder one another, so they may as well take their steps in turn.
        loop_.move_prey([](const Prey& /*prey*/) { return 1U; });
        if (--steps_left_ > 0 && !loop_.prey_ids_.empty()) return;
      }
      loop_.show();
      reach_turn();
    });
    update_state();
  }

 private:
  void update_state() {
    const bool hunters_wait = side_ == Side::hunters && !loop_.over_;
    state_.over = loop_.over_;
    state_.at_round_cap = cut_short();
    state_.rounds = rounds() - (hunters_wait ? 1 : 0);
    state_.prey = loop_.prey_cells_;
    state_.prey_ids = loop_.prey_ids_;
  }

  std::uint64_t rounds() const { return loop_.result_.rounds; }

  bool cut_short() const { return loop_.over_ && !loop_.prey_ids_.empty() && loop_.at_round_cap(); }

  void reach_turn() {
    while (loop_.begin_round()) {
      if (side_ == Side::hunters) return;
      loop_.move_hunters();
      steps_left_ = pace_.steps_in(rounds());
      if (steps_left_ > 0 && !loop_.prey_ids_.empty()) return;
      loop_.show();
    }
    // A learner values the last state as any other, so the hunters see what they would have seen.
    if (side_ == Side::hunters && cut_short() && loop_.prepare_round()) loop_.assign_targets();
  }

  Forfeits no_forfeits_;
  ChaseLoop loop_;
  Side side_;
  Pace pace_;
  std::uint32_t steps_left_ = 0;  // of the prey, in this round
};

ChaseResult run_with_random_ties(const World& world, const Team<Hunter>& hunters,
                                 const Team<Prey>& prey, const Start& start, const Rules& rules) {
  Rules unwatched = rules;
  unwatched.spectator = {};
  Forfeits forfeits;
  ChaseResult own = [&] {
    ChaseLoop loop(world, hunters, prey, start, unwatched);
    loop.record(forfeits);
    return std::move(loop).run();
  }();
  if (own.outcome == Outcome::hunter_failed) return own;
  ChaseLoop loop(world, hunters, prey, start, rules);
  loop.break_ties(forfeits, start.seed);
  ChaseResult result = std::move(loop).run();
  result.effort = std::move(own.effort);
  if (result.outcome == Outcome::hunter_failed) {
    result.failure =
        "random ties replace moves, so a hunter must check where it is at each decision, or "
        "override chooses_among_ties(). Only with them, " +
        result.failure;
  }
  return result;
}

}  // namespace

std::string_view name_of(Outcome outcome) {
  constexpr std::array<std::string_view, 5> kNames{"captured", "unreachable", "round_cap",
                                                   "hunter_failed", "walled_in"};
  return kNames.at(static_cast<std::size_t>(outcome));
}

ChaseResult run_chase(const World& world, const Team<Hunter>& hunters, const Team<Prey>& prey,
                      const Start& start, const Rules& rules) {
  check_team(world.map(), "hunter", hunters.size(), start.hunters);
  check_team(world.map(), "prey", prey.size(), start.prey);
  if (has_ties_to_break(hunters, rules)) {
    return run_with_random_ties(world, hunters, prey, start, rules);
  }
  return ChaseLoop(world, hunters, prey, start, rules).run();
}

std::unique_ptr<SteppedChase> start_chase(const World& world, const Team<Hunter>& hunters,
                                          const Team<Prey>& prey, const Start& start,
                                          const Rules& rules, Side side) {
  check_team(world.map(), "hunter", hunters.size(), start.hunters);
  check_team(world.map(), "prey", prey.size(), start.prey);
  return std::make_unique<WaitingLoop>(world, hunters, prey, start, rules, side);
}

}  // namespace chase::mts
