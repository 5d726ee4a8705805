#include "mts/chase.h"

#include <algorithm>
#include <array>
#include <bit>
#include <exception>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "cpd/harness/meter.h"
#include "cpd/support/random.h"
#include "cpd/support/text.h"
#include "mts/foresight.h"
#include "mts/loop/dispatcher.h"
#include "mts/loop/stage.h"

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

// What a plain round does not need is kept out of line, here and below, so that the rest inlines.
[[noreturn, gnu::noinline]] void fail_hunter(Cell from, Move move) {
  throw HunterFailure{illegal_move(from, move)};
}

[[noreturn, gnu::noinline]] void fail_prey(Cell from, Move move) {
  throw std::logic_error("prey: " + illegal_move(from, move));
}

bool is_legal(const SearchGrid& grid, Cell from, Move move) {
  return move == Move::none || contains(grid.legal_moves(grid.id(from)), move);
}

// A cell as one number. One that is written in two halves and then read whole stalls the processor.
using PackedCell = std::uint64_t;

constexpr auto kPackedSteps = [] {
  std::array<PackedCell, chase::detail::kMoveOffsets.size()> steps{};
  for (std::size_t move = 0; move < steps.size(); ++move) {
    constexpr Cell kInside{1, 1};
    steps[move] = std::bit_cast<PackedCell>(step(kInside, static_cast<Move>(move))) -
                  std::bit_cast<PackedCell>(kInside);
  }
  return steps;
}();

PackedCell packed(Cell cell) { return std::bit_cast<PackedCell>(cell); }

// The move must be legal, so that no coordinate turns negative.
Cell whole_step(Cell from, Move move) {
  return std::bit_cast<Cell>(packed(from) + kPackedSteps[static_cast<std::size_t>(move)]);
}

double surcharge(const SearchGrid& grid, Cell from, Move move) {
  PathLength length;
  length.add(move);
  const int costs = grid.state(grid.id(from)).cost + grid.state(grid.id(step(from, move))).cost;
  return length.cost() * (costs - 2) / 2;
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

// The rounds of one chase. They would cost as much as a lookup in the database, so they are
// compiled a second time for a plain duel: one against one, unwatched, on a fixed map in plain
// view, with no forfeits. Its lists have a fixed size, and the compiler drops all that cannot
// happen in it.
template <bool kPlainDuel>
class ChaseLoop {
 public:
  ChaseLoop(const World& world, const Team<Hunter>& hunters, const Team<Prey>& prey,
            const Start& start, const Rules& rules, Stage& stage)
      : world_(world),
        rules_(rules),
        stage_(stage),
        meter_(rules.limit, rules.timed),
        hunter_cells_(list_of(hunters, [&](std::size_t i) { return start.hunters[i]; })),
        target_ids_(list_of(hunters, [](std::size_t) { return std::optional<std::size_t>(); })),
        prey_cells_(list_of(prey, [&](std::size_t id) { return start.prey[id]; })),
        prey_ids_(list_of(prey, std::identity())),
        free_count_(prey.size()),
        prey_(list_of(prey,
                      [&, seeds = Random(start.seed)](std::size_t id) mutable {
                        return Foresight::Secret{prey[id].get(), start.prey[id], seeds.next()};
                      })),
        hunters_(list_of(hunters,
                         [&](std::size_t i) {
                           return Pursuer{hunters[i].get(), first_view(i)};
                         })),
        prey_view_{{}, {}, hunter_cells_, prey_cells_, stage.truth(), 0} {
    if (prey_.size() > 1) {
      dispatcher_ =
          std::make_unique<Dispatcher>(world, rules.conditions.teamwork, start.hunters, start.prey);
    }
  }
  ChaseLoop(const ChaseLoop&) = delete;  // the views point into it
  ChaseLoop& operator=(const ChaseLoop&) = delete;

  ChaseResult run() && {
    try {
      if (is_watched()) show();
      result_.outcome = every_prey_is_reachable() ? play() : Outcome::unreachable;
    } catch (const HunterFailure& failure) {
      result_.outcome = Outcome::hunter_failed;
      result_.failure = failure.cause;
    }
    result_.prey_caught = prey_.size() - free_count_;
    result_.effort = std::move(meter_).effort();
    return std::move(result_);
  }

 private:
  template <class Item>
  using List = std::conditional_t<kPlainDuel, std::array<Item, 1>, std::vector<Item>>;

  struct Pursuer {
    Hunter* agent;
    View view;               // kept, since little of it changes from round to round
    std::size_t target = 0;  // its prey's place among the free ones, if it has a prey
    Move decided = Move::none;
    bool forfeiting = false;  // the decided move is yet to be made
    std::uint64_t rounds_to_wait = 0;
    std::size_t changes_told = 0;
  };

  static constexpr std::size_t kCaught = ~std::size_t{0};

  // Of `make(place)` for each member of a team.
  template <class Agent, class Make>
  static auto list_of(const Team<Agent>& team, Make make) {
    using Item = std::decay_t<decltype(make(team.size()))>;
    if constexpr (kPlainDuel) {
      return List<Item>{make(std::size_t{0})};
    } else {
      List<Item> list;
      list.reserve(team.size());
      for (std::size_t place = 0; place < team.size(); ++place) list.push_back(make(place));
      return list;
    }
  }

  View first_view(std::size_t member) const {
    return {.self = hunter_cells_[member],
            .target = {},
            .hunters = hunter_cells_,
            .prey = prey_cells_,
            .grid = stage_.known(),
            .round = 0,
            .member = member,
            .target_ids = target_ids_};
  }

  bool is_staged() const { return !kPlainDuel && !stage_.plain(); }
  bool is_watched() const { return !kPlainDuel && rules_.spectator; }
  bool has_forfeits() const { return !kPlainDuel && rules_.overrun == Overrun::forfeit; }
  bool has_many_prey() const { return prey_.size() > 1; }

  std::span<const Cell> free_cells() const { return {prey_cells_.data(), free_count_}; }
  std::span<const std::size_t> free_ids() const { return {prey_ids_.data(), free_count_}; }

  bool every_prey_is_reachable() const {
    return std::ranges::all_of(prey_cells_, [&](Cell prey) {
      return std::ranges::any_of(hunter_cells_,
                                 [&](Cell hunter) { return world_.connected(hunter, prey); });
    });
  }

  [[gnu::noinline]] Outcome play() {
    start_agents();
    for (const Cell cell : hunter_cells_) capture_at(cell);
    while (free_count_ > 0) {
      if (result_.rounds - result_.forfeited_rounds == rules_.max_rounds) {
        return stage_.walls_in(hunter_cells_, free_cells()) ? Outcome::walled_in
                                                            : Outcome::round_cap;
      }
      if (is_staged() && !set_stage()) return Outcome::walled_in;
      ++result_.rounds;
      if (assignment_is_due()) assign_targets();
      move_hunters();
      move_prey();
      if (is_watched()) show();
    }
    return Outcome::captured;
  }

  [[gnu::noinline]] void show() const {
    rules_.spectator(
        {result_.rounds, hunter_cells_, free_cells(), free_ids(), stage_.truth(), meter_.effort()});
  }

  [[gnu::noinline]] void start_agents() {
    const Foresight foresight(world_, prey_, stage_.truth().changeable());
    for (const Pursuer& hunter : hunters_) {
      meter_.set_up([&] { start_hunter(*hunter.agent, foresight); });
    }
    for (const auto& [prey, cell, seed] : prey_) prey->start(cell, seed);
  }

  // Returns false if the hunters are walled in for good.
  [[gnu::noinline]] bool set_stage() {
    if (!stage_.change_map(result_.rounds + 1, hunter_cells_, free_cells())) return false;
    stage_.sense(hunter_cells_, stuck_);
    if (stage_.hides_prey()) {
      meter_.assign([&] { stage_.look(hunter_cells_, free_cells(), stuck_); });
    }
    return true;
  }

  bool assignment_is_due() const {
    if (assignment_is_stale_) return true;
    // A hunter that has no way to its prey may have one to another.
    if (one_waited_ && free_count_ > 1 && stage_.known_changes().size() > changes_assigned_)
      return true;
    const std::uint64_t period = rules_.conditions.teamwork.period;
    return has_many_prey() && free_count_ > 1 && period > 0 && (result_.rounds - 1) % period == 0;
  }

  [[gnu::noinline]] void assign_targets() {
    assignment_is_stale_ = false;
    changes_assigned_ = stage_.known_changes().size();
    if (free_count_ > 1) {
      meter_.assign([&] {
        std::ranges::copy(dispatcher_->assign(stage_.known(), hunter_cells_,
                                              stage_.guesses(free_cells()), free_ids()),
                          target_ids_.begin());
      });
    } else {
      for (std::size_t i = 0; i < hunters_.size(); ++i) {
        target_ids_[i].reset();
        if (world_.connected(hunter_cells_[i], prey_cells_[0])) target_ids_[i] = prey_ids_[0];
      }
    }
    locate_targets();
  }

  // Also tells the views, whose other parts change only as the agents move.
  void locate_targets() {
    const std::span<const std::size_t> ids = free_ids();
    prey_view_.prey = free_cells();
    for (std::size_t i = 0; i < hunters_.size(); ++i) {
      const std::optional<std::size_t> id = target_ids_[i];
      if (!id) continue;
      const auto found = std::ranges::lower_bound(ids, *id);
      hunters_[i].target = found != ids.end() && *found == *id ? found - ids.begin() : kCaught;
      hunters_[i].view.target_id = *id;
      hunters_[i].view.prey = stage_.guesses(free_cells());
    }
  }

  void move_hunters() {
    std::size_t players = 0;
    std::size_t sitting_out = 0;
    const std::uint64_t steps_before = result_.walked.steps();
    for (std::size_t i = 0; i < hunters_.size() && free_count_ > 0; ++i) {
      Pursuer& hunter = hunters_[i];
      if (has_many_prey() && target_ids_[i] && hunter.target == kCaught) assign_targets();
      if (!kPlainDuel && !target_ids_[i]) continue;
      const Move move = has_forfeits() && hunter.forfeiting ? hunter.decided : decide(hunter);
      if (has_forfeits() && sits_out(hunter, move)) {
        ++sitting_out;
        continue;
      }
      ++players;
      move_hunter(i, move);
    }
    const bool forfeited = sitting_out > 0 && players == 0;
    if (forfeited) ++result_.forfeited_rounds;
    if (!is_staged()) return;
    const std::uint64_t steps = result_.walked.steps() - steps_before;
    stuck_ = !forfeited && steps == 0;
    one_waited_ = steps + sitting_out < hunters_.size();
  }

  Move decide(Pursuer& hunter) {
    View& view = hunter.view;
    view.round = result_.rounds;
    view.target = kPlainDuel ? prey_cells_[0] : view.prey[hunter.target];
    if (is_staged()) {
      const std::span<const Change> changes = stage_.known_changes();
      view.changes = changes.subspan(std::exchange(hunter.changes_told, changes.size()));
    }
    Move move = Move::none;
    guard_hunter([&] {
      const std::uint64_t limits_used =
          meter_.measure([&](Budget& budget) { move = hunter.agent->decide(view, budget); });
      if (has_forfeits()) hunter.rounds_to_wait = limits_used;
    });
    return move;
  }

  static bool sits_out(Pursuer& hunter, Move decided) {
    hunter.decided = decided;
    hunter.forfeiting = hunter.rounds_to_wait > 0;
    if (hunter.forfeiting) --hunter.rounds_to_wait;
    return hunter.forfeiting;
  }

  void move_hunter(std::size_t member, Move move) {
    const Cell from = hunter_cells_[member];
    if (!is_legal(world_.grid(), from, move)) fail_hunter(from, move);
    if (is_staged() && stage_.truth().changeable() && move != Move::none) {
      if (!is_legal(stage_.truth(), from, move)) return;
      result_.surcharge += surcharge(stage_.truth(), from, move);
    }
    const Cell to = whole_step(from, move);
    hunters_[member].view.self = to;
    hunter_cells_[member] = to;
    result_.walked.add(move);
    capture_at(to);
  }

  void move_prey() {
    prey_view_.round = result_.rounds;
    for (std::size_t id = 0, place = 0; id < prey_.size() && place < free_count_; ++id) {
      if (has_many_prey() && prey_ids_[place] != id) continue;
      if (gets_away(*prey_[id].prey, prey_cells_[place])) {
        ++place;
      } else {
        capture(place);
      }
    }
  }

  bool gets_away(Prey& prey, Cell& cell) {
    for (std::uint32_t steps = prey.pace().steps_in(result_.rounds); steps > 0; --steps) {
      prey_view_.self = prey_view_.target = cell;
      const Move move = prey.decide(prey_view_);
      if (!is_legal(prey_view_.grid, cell, move)) fail_prey(cell, move);
      cell = whole_step(cell, move);
      if (std::ranges::count(hunter_cells_, packed(cell), packed) > 0) return false;
    }
    return true;
  }

  void capture_at(Cell cell) {
    for (std::size_t place = has_many_prey() ? free_count_ : 1; place-- > 0;) {
      if (packed(prey_cells_[place]) == packed(cell) && place < free_count_) capture(place);
    }
  }

  [[gnu::noinline]] void capture(std::size_t place) {
    if (dispatcher_) dispatcher_->retire(prey_ids_[place]);
    stage_.drop_prey(place);
    --free_count_;
    for (; has_many_prey() && place < free_count_; ++place) {
      prey_ids_[place] = prey_ids_[place + 1];
      prey_cells_[place] = prey_cells_[place + 1];
    }
    assignment_is_stale_ = true;
    locate_targets();
  }

  const World& world_;
  const Rules& rules_;
  Stage& stage_;
  Meter meter_;
  std::unique_ptr<Dispatcher> dispatcher_;  // if there are several prey
  List<Cell> hunter_cells_;
  List<std::optional<std::size_t>> target_ids_;
  List<Cell> prey_cells_;       // these two start with the free prey,
  List<std::size_t> prey_ids_;  // by ascending id
  std::size_t free_count_;
  List<Foresight::Secret> prey_;  // by id
  List<Pursuer> hunters_;
  View prey_view_;
  bool assignment_is_stale_ = true;
  std::size_t changes_assigned_ = 0;  // the known changes at the last assignment
  bool one_waited_ = false;           // in the last round, and not for a forfeit
  bool stuck_ = false;                // no hunter moved in the last round, though one could have
  ChaseResult result_;
};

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
  Stage stage(world, rules.conditions, start.prey, start.seed);
  const bool plain_duel = hunters.size() == 1 && prey.size() == 1 && stage.plain() &&
                          rules.overrun == Overrun::count && !rules.spectator;
  return plain_duel ? ChaseLoop<true>(world, hunters, prey, start, rules, stage).run()
                    : ChaseLoop<false>(world, hunters, prey, start, rules, stage).run();
}

}  // namespace chase::mts
