#include "agents/world/scene_tables.h"

#include <algorithm>
#include <stdexcept>

#include "cpd/support/text.h"

namespace chase::agents {
namespace {

void leave_to_reader(const Setting& /*value*/) {}

}  // namespace

const std::vector<SceneTable>& scene_tables() {
  static const std::vector<SceneTable> tables = [] {
    const auto key = [](const char* name, const char* form, const char* help) {
      return Parameter::value(name, help, form, leave_to_reader, false);
    };
    const auto required = [](const char* name, const char* form, const char* help) {
      return Parameter::value(name, help, form, leave_to_reader, true);
    };
    const Parameter name = key("name", "TEXT", "by which --set finds it");
    const Parameter polygon = key("polygon", "POINTS", "its shape, wound either way");
    const Parameter box = key("box", "[X0, Y0, X1, Y1]", "or a box");
    const Parameter disc = key("disc", "[X, Y, RADIUS]", "or a disc");
    const Parameter height =
        key("height", "LENGTH", "above its base, or the terrain (default: unbounded)");
    return std::vector<SceneTable>{
        {"[world]",
         "the ground, which a world of floors or meshes can do without",
         {key("size", "[W, H]", "a rectangle of ground"), key("boundary", "POINTS", "or a polygon"),
          key("map", "PATH", "or a movingai map, whose cell x,y spans from x to x + 1 cells"),
          key("cell_size", "LENGTH", "the side of the map's cells (default: 1)"),
          key("passable", "TEXT", "the map's passable characters"),
          key("periodic", "FLAG",
              "with size: x wraps round, though no route crosses the seam (default: false)"),
          key("headroom", "LENGTH",
              "a floor is cut away under anything lower; with storeys, at least the tallest "
              "group's height (default: 2)"),
          key("seed", "N", R"(for hills and scatters; "run" takes each run's (default: 1))")}},
        {"[[world.obstacle]]",
         "a solid shape or a wall",
         {name, polygon, box, disc, key("line", "POINTS", "or a wall along these"),
          key("thickness", "LENGTH", "of a line (default: 0.2)"),
          key("z", "HEIGHT", "its base (default: 0)"), height,
          key("repeat", "[COLUMNS, ROWS]", "makes a grid of copies"),
          key("pitch", "[DX, DY]", "from one copy to the next"),
          key("appears", "TIME", "when it comes (default: 0)"),
          key("vanishes", "TIME", "when it goes (default: never)")}},
        {"[[world.scatter]]",
         "obstacles at random places",
         {name, required("count", "N", "how many"),
          key("shapes", "NAMES", "of triangle, square, disc, bar, ell and cup (default: all)"),
          required("size", "[LEAST, MOST]", "the diameter of the circle round each"),
          key("gap", "LENGTH", "between those circles (default: 0)"), height,
          key("keep_clear", "TABLES", "each with a polygon, a box or a disc")}},
        {"[world.terrain]",
         "the height of the ground",
         {key("heights", "ROWS", "numbers that span the ground's bounding box, from the least y"),
          key("hills", "N", "or so many hills at random"),
          key("height", "LENGTH", "of the highest hill"),
          key("radius", "[LEAST, MOST]", "of a hill")}},
        {"[[world.floor]]",
         "a level surface",
         {name, polygon, box, disc, key("holes", "[POINTS, ...]", "polygons to cut out"),
          required("z", "HEIGHT", "its level")}},
        {"[[world.ramp]]",
         "a slope or stairs, entered at its ends; it cuts its own opening in floors",
         {name, required("from", "[X, Y, Z]", "the middle of one end"),
          required("to", "[X, Y, Z]", "that of the other"), required("width", "LENGTH", "across"),
          key("steps", "N", "makes it a flight of stairs")}},
        {"[[world.mesh]]",
         "surfaces and walls from a model",
         {name, required("file", "PATH", "a Wavefront OBJ"),
          key("up", "AXIS", R"(the file's upward axis, "y" or "z" (default: "y"))"),
          key("scale", "FACTOR", "for the file's lengths (default: 1)"),
          key("turn", "DEGREES", "about the upward axis (default: 0)"),
          key("offset", "[X, Y, Z]", "where the file's origin goes"),
          key("steepest", "DEGREES", "the most that can be walked on, up to 80 (default: 45)")}},
        {"[[world.mover]]",
         "a cylinder that pushes agents aside",
         {name, required("path", "POINTS", "the closed path that it goes round"),
          key("z", "HEIGHT", "its base (default: 0)"),
          key("radius", "LENGTH", "of the cylinder (default: 1)"),
          key("height", "LENGTH", "above its base (default: 2)"),
          key("speed", "SPEED", "along the path (default: 1)")}},
        {"[roadmap]",
         "the graph on which agents find their way",
         {key("nodes", "N", "how many samples (default: 500)"),
          key("neighbours", "N", "links from each node, up to 64 (default: 8)"),
          key("sampling", "KIND",
              R"("obstacle" is near walls, and "medial" on the medial axis (default: "uniform"))"),
          key("clearance", "LENGTH",
              "from walls; if it is set, all groups share one roadmap (default: each one's "
              "radius)"),
          key("corners", "FLAG",
              "a node at each corner that paths bend round; turn it off for a large grid map "
              "(default: true)"),
          key("seed", "N", R"(for the samples; "run" takes each run's (default: 1))")}},
        {"[[zone]]",
         "an area, on every storey, that groups go round; they search, guided by the oracle",
         {name, polygon, box, disc,
          key("cost", "FACTOR", "for the length of a link that enters it (default: 100)"),
          key("avoided_by", "NAMES", "the groups that pay that (default: all but its owner)"),
          key("owner", "GROUP", "whose it is")}},
        {"[series]",
         "samples metrics over time, as METRIC_at_TIME",
         {required("metrics", "NAMES", "those to sample"),
          required("every", "TIME", "a multiple of the step")}}};
  }();
  return tables;
}

void allow_keys_of(std::string_view name, const Setting& table) {
  const auto declared = std::ranges::find(scene_tables(), name, &SceneTable::name);
  if (declared == scene_tables().end()) throw std::logic_error(concat("no table is ", name));
  std::vector<std::string> keys;
  for (const Parameter& key : declared->parameters) keys.push_back(key.name);
  // A table within it, such as [[world.ramp]] in [world], is one of its keys too.
  const std::string inner = concat(name.substr(0, name.find(']')), '.');
  for (const SceneTable& other : scene_tables()) {
    if (const std::size_t at = other.name.find(inner); at != std::string::npos) {
      const std::string_view rest = std::string_view(other.name).substr(at + inner.size());
      keys.emplace_back(rest.substr(0, rest.find(']')));
    }
  }
  table.allow_only(keys);
}

}  // namespace chase::agents
