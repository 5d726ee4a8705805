#pragma once

#include "agents/shepherding/locomotion.h"
#include "agents/shepherding/tasks.h"

namespace chase::agents {

/// Any number of shepherds that share one flock and one task.
class Shepherds final : public Behaviour {
 public:
  /// The behaviour of shepherds that have this task.
  static BehaviourRegistry::Entry entry(const TaskKind& task);

  Shepherds(const GroupContext& context, const Arguments& arguments, const TaskKind& task);

  void before_step(Simulation& simulation) override;
  Vec2 decide(const Simulation& simulation, Turn& turn) override;
  void after_step(Simulation& simulation) override;
  void world_changed(Simulation& simulation) override;
  void agent_joined(Simulation& simulation, AgentId id) override;
  Status status(const Simulation& /*simulation*/) const override { return task_->status(); }
  std::size_t cut_off(const Simulation& simulation) const override {
    return task_->cut_off(simulation);
  }
  void report(const Simulation& simulation, Report& report) const override;
  void draw(const Simulation& simulation, Sketch& sketch) const override;

 private:
  struct Shepherd {
    Locomotion locomotion;
    std::optional<Post> post{};
  };

  struct States {
    std::uint8_t resting, approaching, steering, stopping;
  };

  static std::vector<Parameter> parameters(std::vector<Parameter> others);
  static std::vector<Metric> metrics(std::vector<Metric> others);

  void choose_drives(const Simulation& simulation, std::span<const AgentId> team);
  void deal_posts(const Simulation& simulation, std::span<const AgentId> team);
  const Drive* drive_of(const Herd& herd) const;

  GroupId group_;
  GroupId flock_;
  float link_;
  Drive::Options drive_options_;
  Style style_;
  std::unique_ptr<Task> task_;
  States states_;
  std::optional<Shepherd> newcomer_;
  std::vector<Shepherd> shepherds_;
  std::vector<Herd> herds_;
  std::vector<Drive> drives_;
  double distance_ = 0;
  double breakups_ = 0;
};

}  // namespace chase::agents
