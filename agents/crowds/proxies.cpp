#include "agents/crowds/proxies.h"

#include "agents/crowds/physique.h"
#include "agents/simulation/sketch.h"
#include "agents/world/shapes_file.h"

namespace chase::agents {

Proxies::Rule Proxies::read_rule(const Setting& table, Physique parent) {
  using enum Kind;
  Rule rule{table.at("kind").choice<Kind>({{"aggression", aggression},
                                           {"priority", priority},
                                           {"authority", authority},
                                           {"guidance", guidance},
                                           {"approach-avoidance", approach_avoidance}})};
  table.at("group").text();
  const auto read_sizes = [&](float radius, float range) {
    rule.radius = real_or(table, "radius", fitted(radius, kLength, parent), 0.01F, 1e5F);
    rule.range = real_or(table, "range", fitted(range, kLength, parent), 0.01F, 1e5F);
  };
  switch (rule.kind) {
    case aggression:
      table.allow_only({"kind", "group", "radius", "urgency"});
      read_sizes(0.5F, 0);
      rule.urgency = real_or(table, "urgency", 0.5F, 0, 1);
      break;
    case priority:
      table.allow_only({"kind", "group", "radius", "range", "door"});
      read_sizes(1, 5);
      rule.door = read_point(table.at("door"));
      break;
    case authority:
      table.allow_only({"kind", "group", "radius", "range"});
      read_sizes(0.25F, 3);
      break;
    case guidance:
      table.allow_only({"kind", "group", "radius", "range", "children"});
      read_sizes(0.6F, 1);
      table.at("children").text();
      break;
    case approach_avoidance:
      table.allow_only({"kind", "group", "radius", "range", "calm"});
      read_sizes(3, 1);
      rule.calm = real_or(table, "calm", fitted(5, kTime, parent), 0.01F, 1e6F);
      break;
  }
  return rule;
}

void Proxies::check(const Setting& tables) {
  for (const Setting* table : tables.items()) read_rule(*table, {});
}

Proxies::Proxies(const Scene& scene, const Setting* tables) {
  if (tables == nullptr) return;
  for (const Setting* table : tables->items()) {
    const GroupId group = find_group(scene, table->at("group"));
    Rule& rule = rules_.emplace_back(read_rule(*table, scene.groups[group].physique()));
    rule.group = group;
    if (rule.kind != Kind::guidance) continue;
    rule.children = find_group(scene, table->at("children"));
    if (rule.children == rule.group) table->at("children").fail("a group cannot guide itself");
  }
}

void Proxies::place(const Simulation& simulation, std::span<const float> frustration,
                    const RightOfWay& right_of_way) {
  positions_.clear();
  proxies_.clear();
  const Agents& agents = simulation.agents();
  for (Rule& rule : rules_) {
    const std::vector<AgentId>& parents = simulation.group(rule.group).members;
    for (std::size_t rank = 0; rank < parents.size(); ++rank) {
      const AgentId id = parents[rank];
      if (!agents.present(id)) continue;
      if (rule.kind == Kind::aggression) {
        if (!right_of_way.yields(id)) push_ahead(agents, rule, id, frustration[id]);
      } else if (rule.kind == Kind::priority) {
        hold_door(simulation, rule, id);
      } else if (rule.kind == Kind::approach_avoidance) {
        startle(simulation, rule, id);
      } else if (rule.kind == Kind::guidance) {
        const std::vector<AgentId>& children = simulation.group(rule.children).members;
        for (std::size_t child = rank; child < children.size(); child += parents.size()) {
          guide(simulation, rule, id, children[child]);
        }
      } else if (rank + 1 < parents.size()) {
        close_gap(simulation, rule, id, parents[rank + 1]);
      }
    }
  }
  grid_.rebuild(positions_, {}, simulation.world());
}

void Proxies::add(Vec2 at, const Proxy& proxy) {
  positions_.push_back(at);
  proxies_.push_back(proxy);
  largest_radius_ = std::max(largest_radius_, proxy.radius);
}

// It moves as its parent would like to, and swells as the parent is held up.
void Proxies::push_ahead(const Agents& agents, const Rule& rule, AgentId id, float frustration) {
  const Vec2 preferred = agents.chosen[id];
  const float radius = rule.radius * (rule.urgency + (1 - rule.urgency) * frustration);
  if (preferred == Vec2{} || radius == 0) return;
  add(agents.position[id] + unit(preferred) * radius, {preferred, radius, id});
}

// It grows as its parent nears the door, and goes once the parent has left the door behind.
void Proxies::hold_door(const Simulation& simulation, const Rule& rule, AgentId id) {
  const Agents& agents = simulation.agents();
  const Vec2 to_door = simulation.world().offset(agents.position[id], rule.door);
  const float distance = length(to_door);
  const bool passed = distance > rule.radius && dot(to_door, agents.chosen[id]) <= 0;
  if (distance >= rule.range || passed) return;
  add(rule.door, {{}, rule.radius * std::min(2 * (1 - distance / rule.range), 1.0F), id});
}

// A trail from each of a line to the next, unless they have drifted too far apart.
void Proxies::close_gap(const Simulation& simulation, const Rule& rule, AgentId id, AgentId next) {
  const Agents& agents = simulation.agents();
  const Vec2 span = simulation.world().offset(agents.position[id], agents.position[next]);
  if (!agents.present(next) || length(span) > rule.range) return;
  const int parts = static_cast<int>(std::ceil(length(span) / (1.5F * rule.radius)));
  for (int part = 1; part < parts; ++part) {
    const float share = static_cast<float>(part) / static_cast<float>(parts);
    const Vec2 velocity = agents.velocity[id] * (1 - share) + agents.velocity[next] * share;
    add(agents.position[id] + span * share, {velocity, rule.radius, id, true});
  }
}

// One proxy shields the child. If it strays, another, which only it sees, herds it back.
void Proxies::guide(const Simulation& simulation, const Rule& rule, AgentId id, AgentId child) {
  const Agents& agents = simulation.agents();
  if (!agents.present(child)) return;
  const Vec2 at = agents.position[child];
  add(at,
      {.velocity = agents.velocity[child], .radius = rule.radius, .parent = id, .spares = child});
  const Vec2 to_parent = simulation.world().offset(at, agents.position[id]);
  const float strayed = length(to_parent) / rule.range - 1;
  if (strayed <= 0) return;
  const Vec2 home = unit(to_parent);
  const Vec2 velocity =
      capped(agents.velocity[id] + home * (strayed * agents.speed[child]), agents.max_speed[child]);
  add(at - home * (agents.radius[child] + rule.radius),
      {.velocity = velocity, .radius = rule.radius, .parent = id, .only = child});
}

// It flares up when a stranger comes near its parent, and dies down again. Whoever is drawn to the
// parent thus wavers between the two distances.
void Proxies::startle(const Simulation& simulation, Rule& rule, AgentId id) {
  const Agents& agents = simulation.agents();
  rule.alarms.resize(agents.size());
  float& alarm = rule.alarms[id];
  alarm = std::max(alarm - simulation.dt() / rule.calm, 0.0F);
  simulation.neighbours().for_each_near(
      agents.position[id], rule.range + simulation.largest_radius(), [&](const Neighbour& other) {
        if (agents.group[other.id] != rule.group && agents.level_with(id, other.id) &&
            other.distance_squared < square(rule.range + agents.radius[other.id])) {
          alarm = 1;
        }
      });
  // It keeps its full size for the first half of the time, in which strangers can get clear.
  const float size = std::min(2 * alarm, 1.0F);
  if (size > 0) add(agents.position[id], {agents.velocity[id], rule.radius * size, id});
}

void Proxies::add_near(const Agents& agents, AgentId id, std::size_t count, float range,
                       NearestSearch& search, Surroundings& around) const {
  const auto heeded = [&](std::uint32_t slot) {
    const Proxy& proxy = proxies_[grid_.ids()[slot]];
    if (proxy.only != kNoAgent) return proxy.only == id;
    return proxy.spares != id && agents.group[proxy.parent] != agents.group[id] &&
           agents.level_with(id, proxy.parent);
  };
  const Vec2 at = agents.position[id];
  float reach = range + largest_radius_;
  const auto slots = search.find(grid_, at, count, reach, reach, heeded);
  for (const bool solid : {true, false}) {
    for (const std::uint32_t slot : slots) {
      const Proxy& proxy = proxies_[grid_.ids()[slot]];
      const Vec2 offset = grid_.at(slot) - at;
      if (proxy.solid != solid || offset == Vec2{}) continue;
      around.add(Other{offset, proxy.velocity, proxy.radius, 1});
    }
    if (solid) around.solid = around.count;
  }
}

bool Proxies::any_near(Vec2 point, float range) const {
  bool any = false;
  if (!proxies_.empty()) {
    grid_.for_each_near(point, range + largest_radius_, [&](const Neighbour&) { any = true; });
  }
  return any;
}

void Proxies::draw(const Simulation& simulation, Sketch& sketch) const {
  const Agents& agents = simulation.agents();
  for (std::size_t i = 0; i < proxies_.size(); ++i) {
    const AgentId parent = proxies_[i].parent;
    sketch.mark("proxies", Sketch::Kind::rings, {&positions_[i], 1}, proxies_[i].radius,
                agents.z[parent]);
  }
}

}  // namespace chase::agents
