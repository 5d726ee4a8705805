#include "scenarios/sources/ros_grid.h"

#include <filesystem>
#include <utility>

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include "cpd/support/line_reader.h"
#include "cpd/support/message.h"
#include "scenarios/sources/picture.h"

namespace chase::sources {
namespace {

constexpr FileFormat kRosFormat{"a ROS map's YAML (this is no PNG or PGM)", 64 * kKiB};
constexpr std::uint8_t kSavedUnknown = 205;  // the grey that ROS's savers give unexplored space

class Description {
 public:
  // The library shares what an alias names, and only single values are taken, so none can swell.
  explicit Description(Input input) : path_(input.name()) {
    try {
      root_ = YAML::Load(LineReader(std::move(input), kRosFormat).rest() + '\n');
    } catch (const YAML::DeepRecursion& error) {
      throw InputError(at_mark(error.mark), "this is nested too deep for a ROS map");
    } catch (const YAML::Exception& error) {
      throw InputError(at_mark(error.mark), error.msg);
    }
    if (!root_.IsMap()) throw InputError({path_}, concat("expected ", kRosFormat.name));
  }

  YAML::Node at(const char* key) const {
    if (!root_[key]) throw InputError({path_}, concat("a ROS map needs '", key, "'"));
    return root_[key];
  }

  std::string text(const char* key, const char* fallback = nullptr) const {
    if (fallback != nullptr && !root_[key]) return fallback;
    if (at(key).Scalar().empty()) fail(at(key), concat(key, " must be one value"));
    return at(key).Scalar();
  }

  double number(const YAML::Node& node, const char* key, double least, double most) const {
    const auto value = parse_number<double>(node.Scalar());
    if (value && *value >= least && *value <= most) return *value;
    fail(node, concat(key, " must be a number from ", least, " to ", most, ", not ",
                      quote(node.Scalar())));
  }

  double number(const char* key, double least, double most) const {
    return number(at(key), key, least, most);
  }

  [[noreturn]] void fail(const YAML::Node& node, const std::string& cause) const {
    throw InputError(at_mark(node.Mark()), cause);
  }

 private:
  Location at_mark(const YAML::Mark& mark) const {
    return {path_, static_cast<std::size_t>(mark.line + 1L)};
  }

  std::string path_;
  YAML::Node root_;
};

// How a pixel's grey tells free from occupied from unknown.
struct Reading {
  bool raw;  // the grey is the occupancy in percent
  bool negate;
  double free_below;
  double occupied_above;

  bool passable(Picture::Pixel pixel, bool unknown) const {
    const double shade = (negate ? pixel.grey : 255 - pixel.grey) / 255.0;
    const double occupancy = raw ? pixel.grey / 100.0 : shade;
    if (pixel.opacity < 255 || occupancy > 1) return unknown;
    return occupancy < free_below || (occupancy <= occupied_above && unknown);
  }
};

Reading read_reading(const Description& file) {
  const std::string mode = lower_case(file.text("mode", "trinary"));
  if (mode != "trinary" && mode != "scale" && mode != "raw") {
    file.fail(file.at("mode"), unknown_name("mode", mode, {"trinary", "scale", "raw"}));
  }
  const std::string negate = lower_case(file.text("negate", "0"));
  if (negate != "0" && negate != "1" && negate != "true" && negate != "false") {
    file.fail(file.at("negate"), "negate must be 0 or 1, not " + quote(negate));
  }
  const double occupied_above = file.number("occupied_thresh", 0, 1);
  return {mode == "raw", negate == "1" || negate == "true",
          file.number("free_thresh", 0, occupied_above), occupied_above};
}

std::array<double, 3> read_origin(const Description& file) {
  constexpr double kFarthest = 1e9;
  const YAML::Node list = file.at("origin");
  std::array<double, 3> origin{};
  if (!list.IsSequence() || list.size() != origin.size()) {
    file.fail(list, "origin must be [x, y, yaw]");
  }
  for (std::size_t i = 0; i < origin.size(); ++i) {
    origin[i] = file.number(list[i], "origin", -kFarthest, kFarthest);
  }
  return origin;
}

}  // namespace

RosGrid parse_ros_grid(const std::string& path, std::string bytes, bool unknown_is_passable) {
  return read_ros_grid({path, std::move(bytes)}, unknown_is_passable);
}

RosGrid read_ros_grid(Input input, bool unknown_is_passable) {
  const std::string path = input.name();
  const Description file(std::move(input));
  const std::string image = std::filesystem::path(path).parent_path() / file.text("image");
  const Reading reading = read_reading(file);
  const Picture picture = read_picture(Input::open(image));
  RosGrid grid{Map(picture.width, picture.height), image, file.number("resolution", 1e-6, 1e6),
               read_origin(file)};
  bool opens_unexplored = false;
  for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
    const bool passable = reading.passable(picture.pixels[i], unknown_is_passable);
    grid.map.set_passable(grid.map.cell_at(i), passable);
    opens_unexplored |= passable && picture.pixels[i].grey == kSavedUnknown;
  }
  if (opens_unexplored && !unknown_is_passable) {
    grid.warnings.push_back(at({path},
                               "with this free_thresh, the grey of unexplored space is "
                               "free, as it is to ROS; 0.196 would block it"));
  }
  return grid;
}

}  // namespace chase::sources
