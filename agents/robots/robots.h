#pragma once

#include <span>
#include <vector>

#include "agents/simulation/simulation.h"

namespace chase::agents {

/// Makes robots of some groups, whatever their behaviours: section VI of Rodriguez and others.
///
/// While the agents decide, the robots' poses are what their sensors report, so no behaviour can
/// know more. What a behaviour then asks for becomes a turn or a drive, never both.
class Robots final : public Stage {
 public:
  struct Pose {
    Place place{};
    Vec2 facing{1, 0};
  };

  struct Robot {
    AgentId id;
    Random noise;
    Pose real{};
    Vec2 real_velocity{};
    Pose sensed{};
    Vec2 sensed_velocity{};
    float turn = 0;   ///< The last command: radians, from +x toward +y.
    float drive = 0;  ///< A distance straight ahead.
  };

  Robots(Simulation& simulation, const Arguments& arguments);

  std::span<const Robot> robots() const { return robots_; }

  /// From now on the robots get no noise, and are moved only by track().
  void hand_over() { tracked_ = true; }

  /// Takes a robot's pose from an outside tracker. Where the robot would not fit, it gets as near
  /// as the walls allow. Throws std::invalid_argument for an agent that is no robot.
  void track(Simulation& simulation, AgentId id, Vec2 position, float heading);

  Phase phase() const override { return Phase::motors; }
  void before_step(Simulation& simulation) override;
  void adjust(Simulation& simulation) override;
  void agent_added(Simulation& simulation, AgentId id) override;
  void agent_changed(Simulation& simulation, AgentId id) override;
  void report(const Simulation& simulation, Report& report) const override;
  void draw(const Simulation& simulation, Sketch& sketch) const override;

 private:
  void sense(const Simulation& simulation, Robot& robot) const;
  void command(const Simulation& simulation, Robot& robot) const;

  std::vector<char> groups_;  // for each, whether its agents are robots
  std::uint64_t seed_;
  std::vector<Robot> robots_;  // by id
  float turn_rate_;
  float tolerance_;
  float position_noise_;
  float compass_noise_;
  bool tracked_ = false;
  double turns_ = 0;
  double commands_ = 0;
};

}  // namespace chase::agents
