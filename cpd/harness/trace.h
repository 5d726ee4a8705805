#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace chase {

class Map;

/// A recording of a chase or a scene, which `chase replay` plays; see docs/reference/replays.md. It
/// says what there was to see, and nothing of why, so that one player serves every kind of world.
/// Leave empty whatever a scene lacks. Lengths are in the scene's own unit, and angles in radians.
///
///     Trace trace{.title = "crosswalk", .groups = {{.name = "walkers", .radius = 0.2F}}};
///     Trace::Take& take = trace.takes.emplace_back();
///     take.frames.push_back({.time = 0, .agents = {{.x = 1, .y = 2}}});
struct Trace {
  static constexpr std::uint16_t kNoGroup = 0xFFFF;
  static constexpr std::uint32_t kAllAgents = 0xFFFF'FFFF;

  struct Point {
    float x = 0;
    float y = 0;
    float z = 0;  ///< The height, which decides the storey.
  };
  using Points = std::vector<Point>;

  // The scenery: what all takes share, and what stands still.

  /// A grid map. Cell (x, y) has its middle at origin + (x + 0.5, y + 0.5) * cell_size.
  struct Grid {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    float cell_size = 1;
    Point origin{};
    std::vector<std::uint16_t> costs{};  ///< Row by row, in hundredths; 0 is a wall.
  };

  /// Terrain. Sample (column, row) lies at origin + (column * step_x, row * step_y).
  struct HeightField {
    std::uint32_t columns = 0;
    std::uint32_t rows = 0;
    float step_x = 1;
    float step_y = 1;
    Point origin{};
    std::vector<float> heights{};  ///< Row by row.
  };

  /// A polygon with holes, in either winding. Floors that touch are drawn as one, and so are
  /// obstacles: a mesh's footprint is a shape for each triangle. A floor that slopes is a ramp.
  struct Shape {
    enum class Kind : std::uint8_t { floor, obstacle, zone, goal };
    Kind kind = Kind::obstacle;
    Points outline{};  ///< An obstacle of two points is a thin wall.
    std::vector<Points> holes{};
    float height = 0;                ///< How far it rises above its outline.
    std::uint16_t group = kNoGroup;  ///< Whose colour a zone or a goal takes.
    std::string label{};
  };

  /// Holds all that lies from its base up to the next one's. The first also holds what lies below.
  struct Storey {
    std::string name{};
    float base = 0;
  };

  struct Link {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    bool late = false;  ///< It is absent until a LinkChange brings it.
  };

  struct Roadmap {
    Points nodes{};
    std::vector<Link> links{};  ///< One direction is enough.
  };

  /// Agents that look alike.
  struct Group {
    std::string name{};
    float radius = 0.5F;
    float view_range = 0;  ///< 0 draws no view cone.
    float view_angle = 0;  ///< From one edge of the cone to the other; 0 is all round.
  };

  /// A kind of mark, such as "proxies" or "safe zone", which the player can hide.
  struct Layer {
    std::string name{};
    std::uint16_t group = kNoGroup;  ///< Whose colour it takes; without one it gets its own.
  };

  // The action: what a frame holds.

  enum class Presence : std::uint8_t {
    present,
    caught,  ///< Drawn as a cross.
    gone,    ///< Not drawn: it has left, or is yet to come.
  };

  /// One agent in one frame: 20 bytes here, and about 2 in a file.
  struct Agent {
    float x = 0;
    float y = 0;
    float z = 0;        ///< Of its feet.
    float heading = 0;  ///< From +x toward +y.
    std::uint16_t group = 0;
    std::uint8_t state = 0;  ///< Its place in Trace::states, if there are any.
    Presence presence = Presence::present;
  };

  /// What a decision that led to a frame took. The player charts each frame's greatest.
  struct Thought {
    std::uint32_t agent = kAllAgents;  ///< kAllAgents: the mean of several agents' decisions.
    float ns = 0;
    std::uint32_t expansions = 0;
    /// How many of its decisions passed their limit. Without it, the thought is one decision, and
    /// is held against its take's limit.
    std::optional<std::uint32_t> overruns{};
  };

  /// Something drawn for one frame only.
  struct Mark {
    enum class Kind : std::uint8_t {
      discs,     ///< One of `radius` at each point.
      rings,     ///< Their outlines.
      segments,  ///< One for each two points.
      polyline,
      polygon,
    };
    Kind kind = Kind::discs;
    std::uint16_t layer = 0;
    float radius = 0;  ///< 0 is a dot, of one size at any zoom.
    Points points{};
  };

  /// Holds from its frame on.
  struct CellChange {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint16_t cost = 0;  ///< As in Grid::costs, so 0 closes the cell.
  };

  /// Holds from its frame on. One with nothing but `link` set restores that link, straight.
  struct LinkChange {
    std::uint32_t link = 0;
    bool broken = false;
    float weight = 0;  ///< From 0 to 1; a heavier link is drawn bolder.
    Points bends{};    ///< Between its two nodes.
  };

  struct Frame {
    double time = 0;              ///< In Trace::time_unit. A recorder may skip steps.
    std::vector<Agent> agents{};  ///< Each keeps its place; those past the end are gone.
    std::vector<Thought> thoughts{};
    std::vector<Mark> marks{};
    std::vector<CellChange> cells{};
    std::vector<LinkChange> links{};
    std::vector<float> numbers{};       ///< One for each of Trace::series, or none.
    std::vector<CellChange> beliefs{};  ///< What the agents now take these cells to be.
  };

  /// What agents believe of the grid, until Frame::beliefs says otherwise.
  enum class Belief : std::uint8_t {
    truth,  ///< They know every change at once, and Frame::beliefs is ignored.
    grid,   ///< It is as Trace::grid has it.
    open,   ///< The same, but with no walls.
  };

  /// One run in that scenery.
  struct Take {
    std::string name{};     ///< "mtscopa"
    std::string heat{};     ///< "instance 7". Takes of one heat play side by side.
    std::string outcome{};  ///< "captured in 212 rounds", shown at the last frame.
    /// The limit on a decision. 0 is none.
    double limit_ns = 0;
    double limit_expansions = 0;
    std::vector<Frame> frames{};  ///< At least one, in order of time.
  };

  std::string title{};
  std::string time_unit = "s";  ///< "s" plays in real time; or "round", "turn" and the like.
  bool y_down = false;          ///< As on a grid map.
  /// Where an agent that leaves by one side comes back by the other, the length of that jump.
  float period_x = 0;
  float period_y = 0;

  Grid grid{};
  HeightField terrain{};
  std::vector<Shape> shapes{};
  std::vector<Storey> storeys{};  ///< From the lowest up. A flat world needs none.
  Roadmap roadmap{};

  std::vector<Group> groups{};
  std::vector<std::string> states{};  ///< "searching", "hiding". An empty name is no state.
  std::vector<Layer> layers{};
  std::vector<std::string> series{};  ///< The names of Frame::numbers, such as "coverage".
  std::vector<Take> takes{};
  Belief belief = Belief::truth;
};

/// A map as a trace's grid, with cells of side 1. Set Trace::y_down with it.
Trace::Grid trace_grid(const Map& map);

/// Throws std::invalid_argument, with the cause, unless every number is finite, every index names
/// something, and every take has frames in order of time.
void check_trace(const Trace& trace);

/// Its parts: all but the takes, and one frame.
void check_scenery(const Trace& trace);
void check_frame(const Trace& trace, const Trace::Frame& frame);

}  // namespace chase
