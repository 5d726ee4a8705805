#include "scenarios/replay/map_picture.h"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "cpd/support/text.h"

namespace chase::replay {
namespace {

using namespace drawing;

// The first regions of each picture; those of the moves follow, by the moves' values.
enum Fixed : std::uint8_t { wall, open, costly, source, unreachable, moves };

MapPicture paint(const Map& map, std::string title, auto region_of) {
  MapPicture picture{.title = std::move(title),
                     .width = static_cast<std::uint32_t>(map.width()),
                     .height = static_cast<std::uint32_t>(map.height()),
                     .regions = {{"blocked", shade("blocked")},
                                 {"open", shade("floor")},
                                 {"costly", shade("costly")},
                                 {"source", shade("card")},
                                 {"unreachable", shade("unreachable")},
                                 {"north", shade("north")},
                                 {"east", shade("east")},
                                 {"south", shade("south")},
                                 {"west", shade("west")},
                                 {"north-east", shade("north-east")},
                                 {"south-east", shade("south-east")},
                                 {"south-west", shade("south-west")},
                                 {"north-west", shade("north-west")}}};
  picture.cells.resize(map.cell_count());
  for (std::size_t index = 0; index < map.cell_count(); ++index) {
    const Cell cell = map.cell_at(index);
    picture.cells[index] = static_cast<std::uint8_t>(map.passable(cell) ? region_of(cell) : wall);
    ++picture.regions[picture.cells[index]].cells;
  }
  return picture;
}

double ring_radius(std::uint32_t scale) { return std::max(0.9 * scale, 6.0); }

// Dark, between two pale rings, so that it shows on any colour.
void draw_ring(Cell cell, std::uint32_t scale, std::size_t width,
               std::vector<std::uint8_t>& pixels) {
  const double radius = ring_radius(scale);
  const double centre_x = (cell.x + 0.5) * scale - 0.5;
  const double centre_y = (cell.y + 0.5) * scale - 0.5;
  const auto first = [&](double centre) {
    return static_cast<std::size_t>(std::max(0.0, centre - radius - 3));
  };
  const auto end = [&](double centre, std::size_t size) {
    return std::min(size, static_cast<std::size_t>(centre + radius + 4));
  };
  for (std::size_t y = first(centre_y); y < end(centre_y, pixels.size() / width); ++y) {
    for (std::size_t x = first(centre_x); x < end(centre_x, width); ++x) {
      const double off = std::abs(
          std::hypot(static_cast<double>(x) - centre_x, static_cast<double>(y) - centre_y) -
          radius);
      if (off < 2.5) pixels[y * width + x] = off < 1.2 ? wall : source;
    }
  }
}

std::string encode_png(const MapPicture& picture, std::size_t width,
                       const std::vector<std::uint8_t>& pixels) {
  std::vector<std::uint8_t> palette;
  for (const MapPicture::Region& region : picture.regions) {
    for (const int shift : {16, 8, 0}) {
      palette.push_back(static_cast<std::uint8_t>(region.colour >> shift));
    }
  }
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(width);
  image.height = static_cast<png_uint_32>(pixels.size() / width);
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.colormap_entries = static_cast<png_uint_32>(picture.regions.size());
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, palette.data()) ==
      0) {
    throw std::runtime_error(concat("cannot make the PNG: ", image.message));
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace

MapPicture map_picture(const Map& map, std::string title) {
  return paint(map, std::move(title),
               [&](Cell cell) { return map.cost_percent(cell) == 100 ? open : costly; });
}

MapPicture first_move_picture(const Database& paths, Cell from, std::string title) {
  MapPicture picture = paint(paths.map(), std::move(title), [&](Cell cell) -> int {
    if (cell == from) return source;
    const Move move = paths.first_move(from, cell);
    return move == Move::none ? unreachable : moves + static_cast<int>(move);
  });
  picture.source = from;
  return picture;
}

std::string picture_svg(const MapPicture& picture, std::uint32_t scale) {
  constexpr double kLeft = 12;
  constexpr double kTop = 36;
  const double width = std::max(1.0 * picture.width * scale, 360.0) + 2 * kLeft;
  SvgLegend legend{kLeft, width, kTop + 1.0 * picture.height * scale + 4};
  std::string body = svg_text(kLeft, 24, picture.title, R"(font-size="15" font-weight="600")");
  body += fmt::format(
      R"svg(<g transform="translate({} {}) scale({})" shape-rendering="crispEdges">)svg", kLeft,
      kTop, scale);
  for (std::size_t index = 0; index < picture.regions.size(); ++index) {
    const MapPicture::Region& region = picture.regions[index];
    if (region.cells == 0) continue;
    if (index != source && index != open) legend.add(region.colour, region.name);
    const auto inside = [&](std::size_t x, std::size_t y) {
      return picture.cells[y * picture.width + x] == index;
    };
    body += fmt::format("<path id=\"{}\" fill=\"{}\" d=\"{}\"/>\n", region.name, hex(region.colour),
                        cells_path(picture.width, picture.height, inside));
  }
  body += "</g>\n";
  if (const auto cell = picture.source) {
    for (const auto& [colour, thickness] :
         {std::pair{shade("card"), 5}, std::pair{shade("ink"), 2}}) {
      body += fmt::format(
          R"(<circle cx="{}" cy="{}" r="{:.1f}" fill="none" stroke="{}" stroke-width="{}"/>)",
          kLeft + (cell->x + 0.5) * scale, kTop + (cell->y + 0.5) * scale, ring_radius(scale),
          hex(colour), thickness);
    }
  }
  return svg_file(width, legend.bottom + 6, picture.title, body + legend.markup);
}

std::string picture_png(const MapPicture& picture, std::uint32_t scale) {
  const std::size_t width = std::size_t{picture.width} * scale;
  const std::size_t height = std::size_t{picture.height} * scale;
  if (std::max(width, height) > 1'000'000 || width * height > std::size_t{1} << 28) {
    throw std::invalid_argument(concat("a PNG of ", width, " x ", height,
                                       " pixels is too large; lower the scale, or draw an SVG"));
  }
  std::vector<std::uint8_t> pixels(width * height);
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      pixels[y * width + x] = picture.cells[y / scale * picture.width + x / scale];
    }
  }
  if (picture.source) draw_ring(*picture.source, scale, width, pixels);
  return encode_png(picture, width, pixels);
}

}  // namespace chase::replay
