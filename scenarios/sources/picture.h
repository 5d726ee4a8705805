#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cpd/support/input_file.h"

namespace chase::sources {

struct Picture {
  struct Pixel {
    std::uint8_t grey;  ///< The mean of red, green and blue, as ROS takes it.
    std::uint8_t opacity;
  };

  std::int32_t width = 0;
  std::int32_t height = 0;
  std::vector<Pixel> pixels{};  ///< Row by row, from the top.
};

bool is_picture(std::string_view bytes);

/// Reads a PNG, a PGM or a BMP. Both throw InputError.
Picture read_picture(Input input);
Picture parse_picture(const std::string& name, std::string_view bytes);

}  // namespace chase::sources
