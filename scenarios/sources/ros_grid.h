#pragma once

#include <array>
#include <string>
#include <vector>

#include "cpd/grid/map.h"
#include "cpd/support/input_file.h"

namespace chase::sources {

/// An occupancy grid as ROS's map server saves it, with a cell for each pixel.
struct RosGrid {
  Map map;
  std::string image;
  double resolution;               ///< Metres a cell.
  std::array<double, 3> origin{};  ///< x, y and yaw of the bottom left corner.
  std::vector<std::string> warnings{};
};

/// From a YAML file, beside which its picture is sought. Both throw InputError.
RosGrid read_ros_grid(Input input, bool unknown_is_passable);
RosGrid parse_ros_grid(const std::string& path, std::string bytes, bool unknown_is_passable);

}  // namespace chase::sources
