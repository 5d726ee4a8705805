#include "scenarios/sources/picture.h"

#include <utility>

#include "cpd/grid/map.h"
#include "cpd/support/error.h"
#include "cpd/support/mapped_file.h"
#include "cpd/support/text.h"
#include "scenarios/sources/picture_formats.h"

namespace chase::sources {
namespace {

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }
bool is_pgm(std::string_view bytes) { return bytes.starts_with("P5") || bytes.starts_with("P2"); }
bool is_bmp(std::string_view bytes) { return bytes.starts_with("BM"); }

}  // namespace

void check_size(const std::string& name, std::int64_t width, std::int64_t height,
                std::size_t most_pixels) {
  if (!Map::size_allowed(width, height)) {
    throw InputError({name}, concat("a map cannot be ", width, " x ", height));
  }
  if (static_cast<std::size_t>(width * height) > most_pixels) {
    throw InputError({name}, concat("the file is too short for ", width, " x ", height, " pixels"));
  }
}

Picture blank(std::int64_t width, std::int64_t height) {
  return {static_cast<std::int32_t>(width), static_cast<std::int32_t>(height),
          std::vector<Picture::Pixel>(width * height)};
}

bool is_picture(std::string_view bytes) { return is_png(bytes) || is_pgm(bytes) || is_bmp(bytes); }

Picture read_picture(Input input) {
  const std::string name = input.name();
  if (!is_picture(input.head())) return parse_picture(name, input.head());
  return parse_picture(name, map_input(std::move(input), {"a picture", kGiB}).bytes());
}

Picture parse_picture(const std::string& name, std::string_view bytes) {
  if (is_png(bytes)) return parse_png(name, bytes);
  if (is_pgm(bytes)) return parse_pgm(name, bytes);
  if (is_bmp(bytes)) return parse_bmp(name, bytes);
  throw InputError({name}, "expected a PNG, PGM or BMP picture; convert it to one of those");
}

}  // namespace chase::sources
