#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "scenarios/sources/picture.h"

// What the readers of each format share. None takes memory for pixels that its file lacks.
namespace chase::sources {

Picture parse_png(const std::string& name, std::string_view bytes);
Picture parse_pgm(const std::string& name, std::string_view bytes);
Picture parse_bmp(const std::string& name, std::string_view bytes);

/// Throws InputError for a size that no map has, or that is over `most_pixels`, which is what the
/// file could hold.
void check_size(const std::string& name, std::int64_t width, std::int64_t height,
                std::size_t most_pixels);

Picture blank(std::int64_t width, std::int64_t height);

/// A sample from 0 to `most`, as one from 0 to 255.
inline std::uint8_t in_a_byte(std::uint64_t sample, std::uint64_t most) {
  return static_cast<std::uint8_t>((sample * 255 + most / 2) / most);
}

inline Picture::Pixel pixel_of(std::uint8_t red, std::uint8_t green, std::uint8_t blue,
                               std::uint8_t opacity) {
  return {static_cast<std::uint8_t>((red + green + blue) / 3), opacity};
}

}  // namespace chase::sources
