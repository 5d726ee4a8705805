#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "agents/live_scene.h"
#include "cpd/harness/budget.h"
#include "cpd/harness/parameters.h"
#include "cpd/support/random.h"

// Behaviours of your own, which scenes then name as they do those of Chase.
namespace chase::live {

namespace detail {
struct Ground;
struct Decision;
}  // namespace detail

using Vector = LiveScene::Vector;
using Agent = LiveScene::Agent;

/// A run as one group's behaviour sees it. Agents have the numbers that LiveScene gives them.
class View {
 public:
  explicit View(const detail::Ground& ground) : ground_(ground) {}

  double time() const;
  double step_time() const;
  std::size_t agent_count() const;
  Agent agent(std::size_t number) const;

  /// Those of the group that are present.
  std::vector<std::size_t> members() const;

  /// The others that are present within `range` in plan, on any storey; the nearest first.
  std::vector<std::size_t> neighbours(std::size_t number, float range) const;

  /// Whether a target is within a viewer's sight and view_angle, with nothing in between.
  bool sees(std::size_t viewer, std::size_t target) const;

  /// Whether an agent could go straight to a point and touch no wall.
  bool can_walk(std::size_t number, Vector to) const;

 protected:
  const detail::Ground& ground() const { return ground_; }

 private:
  const detail::Ground& ground_;
};

/// One agent's decision. It is valid only during that call.
class Turn : public View {
 public:
  Turn(const detail::Ground& ground, detail::Decision& decision)
      : View(ground), decision_(decision) {}

  std::size_t self() const;

  /// The agent's own stream. Draw from no other, and a run repeats on any number of threads.
  Random& random();

  Budget& budget();

  /// The velocity that takes the agent along the roadmap to `goal` and stops it there; none if
  /// there is no way now. If you return it unchanged, the scene's planner may choose the way.
  std::optional<Vector> follow(Vector goal);

  /// A place for the agent in the region of a region_parameter(); none if it has no room now.
  std::optional<Vector> place_in(std::string_view parameter);

 private:
  detail::Decision& decision_;
};

/// Drives one group. It is made anew for each run. Only decide() runs on several threads.
class Behaviour {
 public:
  virtual ~Behaviour() = default;

  /// For each member, before its first decision; the place to size and reset what you keep for it.
  /// A number comes again if its agent was removed. An exception refuses an added agent.
  virtual void start(const View& /*view*/, std::size_t /*number*/) {}

  /// The agent's preferred velocity, in plan. Calls run at once and in any order, so each may
  /// change only what you keep for turn.self().
  virtual Vector decide(Turn& turn) = 0;

  /// The place to change what the members share.
  virtual void after_step(const View& /*view*/) {}

  /// A run ends early once some behaviour is done and none is not. Without a value, it has no say.
  virtual std::optional<bool> done(const View& /*view*/) const { return std::nullopt; }

  /// One of the entry's metrics, as things stand; NaN if it has no value.
  virtual double metric(const View& /*view*/, std::string_view /*name*/) const {
    return std::numeric_limits<double>::quiet_NaN();
  }
};

struct BehaviourEntry {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;  ///< Keys of its [[group]].

  /// The arguments also have the keys of every group, such as "radius".
  std::function<std::unique_ptr<Behaviour>(const View&, const Arguments&)> make;

  std::vector<Metric> metrics{};
};

/// A key that must be set to a region, for Turn::place_in().
Parameter region_parameter(std::string name, std::string help);

/// Call it before any thread reads a scene. Throws std::invalid_argument for a name, a key or a
/// metric that is taken, and for a parameter that would refuse its own default.
void register_behaviour(BehaviourEntry entry);

}  // namespace chase::live
