#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace chase {

struct SceneOptions {
  std::uint64_t seed = 1;
  unsigned threads = 0;  ///< 0: one a core, or one for a small scene. It changes no result.
  std::vector<std::string> overrides{};  ///< Each is "KEY=VALUE", as for `chase simulate --set`.
};

/// One run of a scene, stepped by your program. Left alone, it is the run of `chase simulate`.
///
/// Agents count from 0, group by group, and keep their numbers; any other number gets
/// std::out_of_range. Several threads may read at once, while none calls anything else.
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
  enum class Presence : std::uint8_t { present, caught, gone };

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
  };

  /// Builds the world, the roadmap and its oracle. Throws InputError for a fault in a file, and
  /// std::invalid_argument for one in an override.
  static LiveScene read(const std::filesystem::path& file, const SceneOptions& options = {});

  /// The same from a file's text. Messages give `name`, and relative paths start at its folder.
  static LiveScene parse(const std::string& name, std::string text,
                         const SceneOptions& options = {});

  LiveScene(LiveScene&& other) noexcept;
  LiveScene& operator=(LiveScene&& other) noexcept;
  ~LiveScene();

  /// Advances by step_time(). It may go on when the run is over, but obstacles then stay as they
  /// were at the last of the scene's `steps`.
  void step();

  /// Whether `chase simulate` would stop here.
  bool over() const;

  double time() const;
  double step_time() const;

  std::size_t agent_count() const;
  Agent agent(std::size_t number) const;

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
