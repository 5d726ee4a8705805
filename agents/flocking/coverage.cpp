#include "agents/flocking/coverage.h"

#include "agents/simulation/sight.h"

namespace chase::agents {

std::vector<Parameter> Coverage::parameters(std::vector<Parameter> others) {
  others.push_back(
      Parameter::real("cell_size", "the side of the cells that are counted", 1, 0.01, 1e4));
  others.push_back(Parameter::real("enough", "the coverage that cover_time waits for", 0.9, 0, 1));
  return others;
}

std::vector<Metric> Coverage::metrics(std::vector<Metric> others) {
  others.push_back({"coverage", "the share of the free ground that has been seen"});
  others.push_back({"covered", "1 if that is enough"});
  others.push_back({"cover_time", "when it became enough"});
  return others;
}

Coverage::Coverage(const Simulation& simulation, GroupId viewers, const Arguments& arguments)
    : viewers_(viewers),
      cells_(simulation.world(), arguments.real("cell_size"), 1e-3F, *arguments.given("start")),
      enough_(arguments.at("enough")),
      slots_(cells_.map().cell_count(), kSeen) {
  required_sight(simulation.group(viewers).plan);
  for (const Cell cell : cells_.map().passable_cells()) {
    slots_[cells_.map().index(cell)] = static_cast<std::uint32_t>(unseen_.size());
    unseen_.push_back(static_cast<std::uint32_t>(cells_.map().index(cell)));
  }
  total_ = static_cast<double>(unseen_.size());
  look(simulation);
}

void Coverage::look(const Simulation& simulation) {
  const Group& group = simulation.group(viewers_);
  for (const AgentId id : group.members) {
    if (!simulation.agents().present(id)) continue;
    const Vec2 eye = simulation.agents().position[id];
    cells_.for_each_around(eye, group.plan.sight, [&](Cell cell) {
      const std::size_t index = cells_.map().index(cell);
      if (slots_[index] == kSeen) return;
      const Vec2 point = cells_.middle(cell);
      if (in_view(simulation, id, point - eye) && simulation.world().walls().clear(eye, point, 0)) {
        strike(index);
      }
    });
  }
  if (!enough_at_ && share() >= enough_) enough_at_ = simulation.time();
}

void Coverage::strike(std::size_t index) {
  unseen_[slots_[index]] = unseen_.back();
  slots_[unseen_.back()] = slots_[index];
  unseen_.pop_back();
  slots_[index] = kSeen;
}

bool Coverage::seen(Vec2 point) const {
  const Cell cell = cells_.cell_at(point);
  return !cells_.map().contains(cell) || slots_[cells_.map().index(cell)] == kSeen;
}

void Coverage::report(Report& report) const {
  report.set("coverage", share());
  report.set("covered", enough_at_ ? 1 : 0);
  if (enough_at_) report.set("cover_time", *enough_at_);
}

void Coverage::draw(Sketch& sketch) const {
  // A lattice of a few hundred dots shows the gaps, and keeps the trace small.
  constexpr double kDots = 600;
  const auto stride =
      static_cast<std::int32_t>(std::max(1.0, std::ceil(std::sqrt(total_ / kDots))));
  std::vector<Vec2> dots;
  for (std::int32_t y = stride / 2; y < cells_.map().height(); y += stride) {
    for (std::int32_t x = stride / 2; x < cells_.map().width(); x += stride) {
      if (slots_[cells_.map().index({x, y})] != kSeen) dots.push_back(cells_.middle({x, y}));
    }
  }
  sketch.mark("unseen", Sketch::Kind::discs, dots);
}

float required_sight(const GroupPlan& plan) {
  if (plan.sight == 0) {
    const Arguments& arguments = plan.behaviour.arguments;
    arguments.given(arguments.given("sight") != nullptr ? "sight" : "start")
        ->fail(concat("group ", quote(plan.name), " needs a sight above 0"));
  }
  return plan.sight;
}

}  // namespace chase::agents
