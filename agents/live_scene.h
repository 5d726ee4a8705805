#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "agents/live_plan.h"

namespace chase {

struct SceneOptions {
  std::uint64_t seed = 1;
  unsigned threads = 0;  ///< 0: one a core, or one for a small scene. It changes no result.
  std::vector<std::string> overrides{};  ///< Each is "KEY=VALUE", as for `chase simulate --set`.
};

/// A change that would leave an agent inside a wall or off the ground.
class NoRoom : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// One run of a scene, stepped by your program. Left alone, it is the run of `chase simulate`.
///
/// Agents count from 0, group by group, and keep their numbers; any other number gets
/// std::out_of_range. A call that refuses its arguments has changed nothing. Several threads may
/// read at once, while none calls anything else.
class LiveScene {
 public:
  /// In the scene's units. z is up.
  struct Vector {
    float x = 0;
    float y = 0;
    float z = 0;

    friend bool operator==(Vector, Vector) = default;
  };

  /// Only an agent that is present moves, is seen and is in anybody's way.
  enum class Presence : std::uint8_t { present, caught, gone, removed };

  /// An upright cylinder.
  struct Agent {
    Vector position;  ///< Of its feet.
    Vector velocity;  ///< In plan, over the last step.
    Vector facing;    ///< In plan, of length 1.
    float radius = 0;
    float height = 0;
    Presence presence = Presence::present;
    std::string_view group;  ///< Valid until the next step, like `state`.
    std::string_view state;  ///< What its behaviour is doing, as replays name it. It may be empty.
    float speed = 0;         ///< The one that it likes.
  };

  /// Builds the world, the roadmap and its oracle. Throws InputError for a fault in a file, and
  /// std::invalid_argument for one in an override.
  static LiveScene read(const std::filesystem::path& file, const SceneOptions& options = {});

  /// The same from a file's text. Messages give `name`, and relative paths start at its folder.
  static LiveScene parse(const std::string& name, std::string text,
                         const SceneOptions& options = {});

  /// The same from code. A bad value is a std::invalid_argument, and relative paths start at the
  /// current folder.
  static LiveScene make(const live::Plan& plan, const SceneOptions& options = {});

  LiveScene(LiveScene&& other) noexcept;
  LiveScene& operator=(LiveScene&& other) noexcept;
  ~LiveScene();

  /// Advances by step_time(). It may go on when the run is over, but no obstacle appears or
  /// vanishes by itself after the last of the scene's `steps`.
  void step();

  /// Whether `chase simulate` would stop here, and nobody is on the way by send().
  bool over() const;

  double time() const;
  double step_time() const;

  /// Every number is below it. Those of removed agents are included.
  std::size_t agent_count() const;

  /// A removed one has its presence, and is otherwise blank. Other calls refuse its number.
  Agent agent(std::size_t number) const;

  // A position is on the surface nearest to its height, which among storeys must be within half of
  // the headroom. Where walls leave a body no room, these throw NoRoom. Bodies may overlap, and
  // then part.

  /// Adds a member to the group of this name, with the group's body and behaviour. It gets the
  /// number of a removed member if there is one, and else the next.
  std::size_t add_agent(std::string_view group, Vector position);

  void remove_agent(std::size_t number);

  /// Puts it there at once. It keeps its velocity, its goal and any order.
  void move_agent(std::size_t number, Vector position);

  /// Its routes then suit the new size.
  void set_radius(std::size_t number, float radius);

  /// The speed that it likes, which is also its most unless the group's max_speed is greater.
  void set_speed(std::size_t number, float speed);

  // The scene's own obstacles count from 0 in their order; scattered ones have no numbers. These
  // throw NoRoom if an agent is in the way. All routes follow from the next step.

  /// It gets the least number that is free.
  std::size_t add_obstacle(const live::Obstacle& obstacle);

  void remove_obstacle(std::size_t number);
  void move_obstacle(std::size_t number, Vector offset);

  // An order replaces the preferred velocity of an agent's behaviour, until the next order or
  // release(). The agent still keeps to its limits, avoids others if the scene does, and passes no
  // wall. An order waits while its agent is not present. Each throws std::invalid_argument for a
  // vector that is not finite.

  /// Gives it this preferred velocity, in plan.
  void steer(std::size_t number, Vector velocity);

  /// Has it follow the roadmap to `goal`, on the surface nearest to that height, and wait there.
  /// False, with nothing changed, if there is no room at the goal or no way to it now.
  bool send(std::size_t number, Vector goal);

  /// Hands it back to its behaviour.
  void release(std::size_t number);

  /// Those of `chase simulate` that have a value, as things stand.
  std::map<std::string, double> metrics() const;

 private:
  struct Run;
  explicit LiveScene(std::unique_ptr<Run> run);

  std::unique_ptr<Run> run_;
};

}  // namespace chase
