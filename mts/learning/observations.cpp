#include "mts/learning/observations.h"

#include <algorithm>
#include <cstring>

#include "mts/loop/environment.h"

namespace chase::mts {
namespace {

// Rows are copied in pieces of a fixed size, which is several times quicker than a call for each.
constexpr std::size_t kPiece = 16;

}  // namespace

Viewer::Viewer(const World& world, const Conditions& conditions, Side side, std::int32_t radius,
               bool oracle)
    : world_(world),
      radius_(radius),
      width_(2 * static_cast<std::size_t>(radius) + 1),
      has_visibility_(side == Side::hunters && conditions.senses.sight),
      has_oracle_(oracle),
      stride_(world.map().width() + width_ - 1),
      walls_(stride_ * (world.map().height() + width_ - 1) + kPiece, 1) {
  for (const Cell cell : world.map().passable_cells()) {
    walls_[(cell.y + radius) * stride_ + cell.x + radius] = 0;
  }
  const Environment sample(world, conditions, world.components().largest().first(1), 0);
  has_costs_ = !sample.costs_are_uniform();
  const SearchGrid& grid = side == Side::hunters ? sample.known() : sample.truth();
  if (oracle && !grid.changeable()) world.indexed_database();
}

// Calls `visit(place, id)` for each cell of the square that is on the map and not blocked.
template <class Visit>
void Viewer::for_each_open(const SearchGrid& grid, Cell centre, Visit visit) const {
  const Cell corner{centre.x - radius_, centre.y - radius_};
  const Cell last{std::min(centre.x + radius_, world_.map().width() - 1),
                  std::min(centre.y + radius_, world_.map().height() - 1)};
  for (std::int32_t y = std::max(corner.y, 0); y <= last.y; ++y) {
    for (std::int32_t x = std::max(corner.x, 0); x <= last.x; ++x) {
      const CellId id = grid.id({x, y});
      if (!grid.blocked(id)) visit((y - corner.y) * width_ + (x - corner.x), id);
    }
  }
}

// Fills the first plane, and clears the others.
void Viewer::draw_map(const SearchGrid& grid, Cell centre, std::int8_t* planes) const {
  const std::size_t width = width_;  // a store of a byte would have the members read again
  const std::size_t stride = stride_;
  const std::size_t area = width * width;
  if (grid.changeable()) {
    std::memset(planes, 1, area);
    for_each_open(grid, centre, [&](std::size_t place, CellId /*id*/) { planes[place] = 0; });
  } else {
    // What a row's last piece spills is overwritten next. Even the smallest planes have room for
    // it.
    const std::int8_t* const corner = &walls_[centre.y * stride + centre.x];
    for (std::size_t y = 0; y < width; ++y) {
      for (std::size_t x = 0; x < width; x += kPiece) {
        std::memcpy(planes + y * width + x, corner + y * stride + x, kPiece);
      }
    }
  }
  std::memset(planes + area, 0, (Observations::kPlanes - 1) * area);
}

void Viewer::draw_others(const Episode& episode, std::size_t member, std::int8_t* planes) const {
  const ChaseState& state = episode.state();
  const Cell centre = episode.learners()[member].cell;
  const auto mark = [&](std::size_t plane, Cell cell) {
    const auto x = static_cast<std::uint32_t>(cell.x - centre.x + radius_);
    const auto y = static_cast<std::uint32_t>(cell.y - centre.y + radius_);
    if (x < width_ && y < width_) planes[(plane * width_ + y) * width_ + x] = 1;
  };
  const bool hunts = episode.side() == Side::hunters;
  for (std::size_t i = 0; i < state.hunters.size(); ++i) {
    if (!hunts || i != member) mark(1, state.hunters[i]);
  }
  for (std::size_t i = 0; i < state.prey.size(); ++i) {
    if (hunts ? state.environment->sees(i) : state.prey_ids[i] != member) mark(2, state.prey[i]);
  }
}

void Viewer::observe(Episode& episode, const Observations& out, std::size_t first_row) const {
  const SearchGrid& grid = episode.grid();
  const std::size_t area = width_ * width_;
  const std::size_t stay = action_count() - 1;
  for (std::size_t member = 0; member < episode.learners().size(); ++member) {
    const std::size_t row = first_row + member;
    const Cell self = episode.learners()[member].cell;
    std::int8_t* const planes = out.view + row * Observations::kPlanes * area;
    draw_map(grid, self, planes);
    draw_others(episode, member, planes);
    if (has_costs_) {
      float* const costs = out.costs + row * area;
      std::fill_n(costs, area, 0.0F);
      for_each_open(grid, self, [&](std::size_t place, CellId id) {
        costs[place] = static_cast<float>(grid.cost_percent(id)) / 100;
      });
    }

    const std::optional<Target> target = episode.target_of(member);
    out.position[2 * row] = self.x;
    out.position[2 * row + 1] = self.y;
    out.target[2 * row] = target ? target->cell.x - self.x : 0;
    out.target[2 * row + 1] = target ? target->cell.y - self.y : 0;
    if (has_visibility_) out.target_visible[row] = target && target->visible ? 1 : 0;

    // The loop does not ask a hunter that has no prey for its move.
    const unsigned allowed = (target ? grid.legal_moves(grid.id(self)) : 0U) | 1U << stay;
    std::int8_t* const mask = out.action_mask + row * (stay + 1);
    for (std::size_t i = 0; i <= stay; ++i) mask[i] = static_cast<std::int8_t>(allowed >> i & 1);

    if (!has_oracle_) continue;
    const Advice advice = episode.advise(member);
    out.oracle_move[row] = action_of(advice.move, world_.moves());
    out.oracle_distance[row] = static_cast<float>(advice.distance.value_or(-1));
  }
}

void Viewer::survey(const Episode& episode, std::int8_t* planes) const {
  const ChaseState& state = episode.state();
  const SearchGrid& truth = state.environment->truth();
  const std::size_t area = truth.cell_count();
  std::memset(planes, 0, Observations::kPlanes * area);
  for (CellId id = 0; id < area; ++id) planes[id] = truth.blocked(id) ? 1 : 0;
  for (const Cell hunter : state.hunters) planes[area + truth.id(hunter)] = 1;
  for (const Cell prey : state.prey) planes[2 * area + truth.id(prey)] = 1;
}

}  // namespace chase::mts
