#include "agents/flocking/node_rules.h"

#include "agents/simulation/queries.h"
#include "agents/world/shapes_file.h"

namespace chase::agents {
namespace {

// The nodes in an area give the boids at them other parameters.
class AreaRule final : public NodeRule {
 public:
  AreaRule(GroupId group, const Setting& table) : group_(group), table_(table) {
    std::vector<std::string> keys{"box", "disc", "polygon", "pace"};
    for (const Parameter& parameter : BoidRules{}.parameters({})) keys.push_back(parameter.name);
    table.allow_only(keys);
    outline_ = read_outline(table);
    pace_ = real_or(table, "pace", 1, 0, kMostPace);
    BoidRules{}.amended_by(table);  // so that a bad value is refused before the run
  }

  std::vector<Posting> post(const Simulation& simulation) override {
    const Roadmap& roadmap = simulation.roadmap_of(group_);
    std::vector<Posting> postings;
    for (NodeId node = 0; node < roadmap.node_count(); ++node) {
      if (contains(outline_, roadmap.place(node).at)) postings.push_back({node});
    }
    const bool world_is_fixed =
        simulation.timeline().versions().size() == 1 && simulation.world_changes() == 0;
    if (postings.empty() && world_is_fixed) {
      table_.fail("no node of the roadmap lies in this area; widen it, or raise roadmap.nodes");
    }
    return postings;
  }

  void release(const Simulation& simulation) override {
    met_at_.assign(simulation.group(group_).members.size(), std::nullopt);
  }

  void renew(std::uint32_t rank) override { renew_entries(rank, met_at_); }

  void meet(const Simulation& simulation, AgentId id, Posting /*posting*/) override {
    met_at_[simulation.agents().rank[id]] = simulation.steps();
  }

  void apply(const Simulation& simulation, AgentId id, Conduct& conduct) const override {
    if (met_at_[simulation.agents().rank[id]] != simulation.steps()) return;
    conduct.rules = conduct.rules.amended_by(table_);
    conduct.pace *= pace_;
  }

  void draw(const Simulation& /*simulation*/, Sketch& sketch) const override {
    if (sketch.first()) sketch.shape(Trace::Shape::Kind::zone, outline_, 0, group_);
  }

 private:
  static constexpr float kMostPace = 100;

  GroupId group_;
  const Setting& table_;  // the scene's
  Polygon outline_;
  float pace_ = 1;
  std::vector<std::optional<std::uint32_t>> met_at_;  // a step for each boid
};

void check_area_rules(const Setting& list) {
  for (const Setting* table : list.items()) const AreaRule checked(0, *table);
}

}  // namespace

std::vector<Parameter> NodeRules::parameters(std::vector<Parameter> others) {
  others.push_back(Parameter::value(
      "node_rules", "areas whose nodes set a pace, or other values of the keys below", "RULES",
      check_area_rules, false));
  return BoidRules{}.parameters(std::move(others));
}

NodeRules::NodeRules(const GroupContext& context, const Arguments& arguments)
    : group_(context.group),
      own_(BoidRules::read(arguments)),
      held_(context.simulation.roadmap_of(group_).node_count()) {
  const Setting* list = arguments.given("node_rules");
  if (list == nullptr) return;
  for (const Setting* table : list->items()) {
    add(context.simulation, std::make_unique<AreaRule>(group_, *table));
  }
}

void NodeRules::add(const Simulation& simulation, std::unique_ptr<NodeRule> rule) {
  post(simulation, *rules_.emplace_back(std::move(rule)));
}

void NodeRules::post(const Simulation& simulation, NodeRule& rule) {
  for (const auto [node, tag] : rule.post(simulation)) held_[node].push_back({&rule, tag});
  rule.release(simulation);
}

void NodeRules::reset(const Simulation& simulation) {
  held_.assign(simulation.roadmap_of(group_).node_count(), {});
  for (const auto& rule : rules_) post(simulation, *rule);
}

void NodeRules::release(const Simulation& simulation) {
  for (const auto& rule : rules_) rule->release(simulation);
}

void NodeRules::renew(std::uint32_t rank) {
  for (const auto& rule : rules_) rule->renew(rank);
}

void NodeRules::after_step(const Simulation& simulation) {
  if (rules_.empty()) return;
  const Agents& agents = simulation.agents();
  for (const AgentId id : present_members(simulation, group_)) {
    const NodeId node =
        simulation.roadmap_of(group_).attach(agents.place(id), agents.radius[id] / 2);
    if (node == kNoNode) continue;
    for (const auto [rule, tag] : held_[node]) rule->meet(simulation, id, {node, tag});
  }
  for (const auto& rule : rules_) rule->after_step(simulation);
}

Conduct NodeRules::conduct(const Simulation& simulation, AgentId id) const {
  Conduct conduct{own_};
  for (const auto& rule : rules_) rule->apply(simulation, id, conduct);
  return conduct;
}

Vec2 NodeRules::travel(const Simulation& simulation, AgentId id, Vec2 wanted) const {
  const Conduct now = conduct(simulation, id);
  return now.rules.steer(simulation, id, wanted * now.pace, wanted);
}

Vec2 NodeRules::roam(const Simulation& simulation, AgentId id, Vec2 wanted) const {
  const Conduct now = conduct(simulation, id);
  return now.rules.steer(simulation, id, wanted * now.pace);
}

void NodeRules::report(Report& report) const {
  for (const auto& rule : rules_) rule->report(report);
}

void NodeRules::draw(const Simulation& simulation, Sketch& sketch) const {
  if (rules_.empty()) return;
  for (const auto& rule : rules_) rule->draw(simulation, sketch);
  std::vector<Vec2> nodes;
  for (NodeId node = 0; node < held_.size(); ++node) {
    if (!held_[node].empty()) nodes.push_back(simulation.roadmap_of(group_).place(node).at);
  }
  sketch.mark("nodes with a rule", Sketch::Kind::discs, nodes);
}

}  // namespace chase::agents
