#include "scenarios/sources/ros_grid.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include "cpd/support/line_reader.h"
#include "cpd/support/message.h"
#include "scenarios/sources/picture.h"

namespace chase::sources {
namespace {

constexpr FileFormat kRosFormat{"a ROS map's YAML (this is no PNG, PGM or BMP)", 64 * kKiB};
constexpr std::uint8_t kSavedUnknown = 205;  // the grey that ROS's savers give unexplored space

// YAML allows a plus. The library's own conversion would follow the host's locale.
template <class Number>
std::optional<Number> yaml_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  return parse_number<Number>(text);
}

// As C and YAML write it.
bool is_nan(std::string_view text) {
  return lower_case(text.substr(std::min(text.find_first_not_of("+-."), text.size()))) == "nan";
}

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
    const auto value = yaml_number<double>(node.Scalar());
    if (value && *value >= least && *value <= most) return *value;
    fail(node, concat(key, " must be a number from ", least, " to ", most, ", not ",
                      quote(node.Scalar())));
  }

  double number(const char* key, double least, double most) const {
    return number(at(key), key, least, most);
  }

  bool flag(const char* key) const {
    const std::string given = lower_case(text(key, "0"));
    if (const auto whole = yaml_number<int>(given)) return *whole != 0;
    if (bool value = false; YAML::convert<bool>::decode(YAML::Node(given), value)) return value;
    fail(at(key), concat(key, " must be 0 or 1, not ", quote(given)));
  }

  Location place(const YAML::Node& node) const { return at_mark(node.Mark()); }

  [[noreturn]] void fail(const YAML::Node& node, const std::string& cause) const {
    throw InputError(place(node), cause);
  }

 private:
  Location at_mark(const YAML::Mark& mark) const {
    return {path_, static_cast<std::size_t>(mark.line + 1L)};
  }

  std::string path_;
  YAML::Node root_;
};

// How a pixel's grey tells free from occupied from unknown. As in nav2's map_io.cpp, a pixel at a
// threshold has passed it.
struct Reading {
  bool raw;  // the grey is the occupancy in percent
  bool trinary;
  bool negate;
  double free_up_to;
  double occupied_from;

  bool passable(Picture::Pixel pixel, bool unknown) const {
    const double shade = (negate ? pixel.grey : 255 - pixel.grey) / 255.0;
    const double occupancy = raw ? pixel.grey / 100.0 : shade;
    if (pixel.opacity < 255 || occupancy > 1) return unknown;
    // nav2's saver writes a free_thresh of 0.25, by which its own grey would be free.
    const bool unexplored = trinary && !negate && pixel.grey == kSavedUnknown;
    if (occupancy <= free_up_to && !unexplored) return true;
    return occupancy < occupied_from && unknown;
  }
};

Reading read_reading(const Description& file) {
  const std::string mode = lower_case(file.text("mode", "trinary"));
  if (mode != "trinary" && mode != "scale" && mode != "raw") {
    file.fail(file.at("mode"), unknown_name("mode", mode, {"trinary", "scale", "raw"}));
  }
  const double occupied_from = file.number("occupied_thresh", 0, 1);
  return {mode == "raw", mode == "trinary", file.flag("negate"),
          file.number("free_thresh", 0, occupied_from), occupied_from};
}

std::array<double, 3> read_origin(const Description& file, std::vector<std::string>& warnings) {
  constexpr double kFarthest = 1e9;
  constexpr std::size_t kYaw = 2;  // ROS saves -nan for a map that was given no orientation
  const YAML::Node list = file.at("origin");
  std::array<double, 3> origin{};
  if (!list.IsSequence() || list.size() != origin.size()) {
    file.fail(list, "origin must be [x, y, yaw]");
  }
  for (std::size_t i = 0; i < origin.size(); ++i) {
    if (i == kYaw && is_nan(list[i].Scalar())) {
      warnings.push_back(at(file.place(list[i]), "the yaw is not a number, so it is taken as 0"));
    } else {
      origin[i] = file.number(list[i], "origin", -kFarthest, kFarthest);
    }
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
  RosGrid grid{Map(picture.width, picture.height), image, file.number("resolution", 1e-6, 1e6)};
  grid.origin = read_origin(file, grid.warnings);
  for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
    grid.map.set_passable(grid.map.cell_at(i),
                          reading.passable(picture.pixels[i], unknown_is_passable));
  }
  return grid;
}

}  // namespace chase::sources
