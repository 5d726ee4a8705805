// Squares are quartered down to tiles, and each keeps only the sites that could be nearest or
// second somewhere in it. A tile then tries its few sites on all its pixels, in vector code.
#include "agents/planners/voronoi.h"

#include <array>

#include "cpd/support/parallel.h"

namespace chase::agents {
namespace {

constexpr std::size_t kTile = 8;
constexpr std::size_t kTilePixels = kTile * kTile;
constexpr std::size_t kBlock = 64;  // the side of one thread's share

template <class Value>
using TileOf = std::array<Value, kTilePixels>;

std::size_t pixels_across(float extent, float pixel) {
  return (static_cast<std::size_t>(extent / pixel) + 2 + kTile) / kTile * kTile;
}

// Each pixel's column (stride 1) or row (stride kTile) in its tile.
constexpr TileOf<float> tile_steps(std::size_t stride) {
  TileOf<float> steps{};
  for (std::size_t i = 0; i < kTilePixels; ++i) steps[i] = static_cast<float>(i / stride % kTile);
  return steps;
}

// Lowers each pixel's squared distance to that of a piece's segment.
void approach(const SitePiece& piece, Vec2 first_middle, float pixel, TileOf<float>& squared) {
  static constexpr TileOf<float> kColumns = tile_steps(1);
  static constexpr TileOf<float> kRows = tile_steps(kTile);
  const Vec2 start = first_middle - piece.from;
  const Vec2 along = piece.to - piece.from;
  const Vec2 scaled = along / std::max(length_squared(along), 1e-20F);
  for (std::size_t i = 0; i < kTilePixels; ++i) {
    const float x = start.x + kColumns[i] * pixel;
    const float y = start.y + kRows[i] * pixel;
    const float share = std::min(std::max(x * scaled.x + y * scaled.y, 0.0F), 1.0F);
    const float here = square(x - along.x * share) + square(y - along.y * share);
    squared[i] = here < squared[i] ? here : squared[i];
  }
}

struct Podium {
  TileOf<SiteId> nearest;
  TileOf<SiteId> second;
  TileOf<float> nearest_distance;
  TileOf<float> second_distance;

  Podium() {
    nearest.fill(kNoSite);
    second.fill(kNoSite);
    nearest_distance.fill(kInfinity);
    second_distance.fill(kInfinity);
  }

  // Masks in place of branches, which the compiler would not vectorise.
  void enter(SiteId site, float radius, const TileOf<float>& squared) {
    for (std::size_t i = 0; i < kTilePixels; ++i) {
      const float own = std::sqrt(squared[i]) - radius;
      const float best = nearest_distance[i];
      const float next = second_distance[i];
      const SiteId wins = own < best ? kNoSite : 0;
      const SiteId places = own < next ? kNoSite : 0;
      const SiteId loser = (nearest[i] & wins) | (site & ~wins);
      second[i] = (loser & places) | (second[i] & ~places);
      nearest[i] = (site & wins) | (nearest[i] & ~wins);
      second_distance[i] = std::min(next, std::max(best, own));
      nearest_distance[i] = std::min(best, own);
    }
  }
};

bool turns_outward(const Wall& wall, const Wall& next) {
  return wall.to == next.from && cross(wall.to - wall.from, next.to - next.from) <= 0;
}

}  // namespace

std::vector<SitePiece> wall_sites(const WallGrid& walls, SiteId first) {
  std::vector<SitePiece> pieces;
  SiteId next_site = first;
  for (std::span<const Wall> rest = walls.all(); !rest.empty();) {
    std::size_t count = 1;
    while (count < rest.size() && rest[count - 1].to == rest[count].from) ++count;
    const auto joins_previous = [&](std::size_t i) {
      return turns_outward(rest[(i + count - 1) % count], rest[i % count]);
    };
    // A ring is entered at an inner corner, if it has one, so that no site is cut in two.
    std::size_t start = 0;
    while (start < count && joins_previous(start)) ++start;
    for (std::size_t i = start; i < start + count; ++i) {
      if (i == start || !joins_previous(i)) ++next_site;
      pieces.push_back({rest[i % count].from, rest[i % count].to, 0, next_site - 1});
    }
    rest = rest.subspan(count);
  }
  return pieces;
}

VoronoiMap::VoronoiMap(const World& world, float pixel)
    : pixel_(pixel),
      origin_(world.bounds().grown(pixel).low),
      columns_(pixels_across(world.bounds().size().x, pixel)),
      rows_(pixels_across(world.bounds().size().y, pixel)),
      free_(columns_ * rows_),
      free_tiles_(size() / kTilePixels),
      nearest_(size(), kNoSite),
      second_(size(), kNoSite),
      nearest_distance_(size()),
      second_distance_(size()) {
  for (std::size_t index = 0; index < size(); ++index) {
    if (!world.bounds().contains(middle(index)) || !world.surfaces()[0].contains(middle(index))) {
      continue;
    }
    free_[index] = 1;
    free_tiles_[index / columns_ / kTile * (columns_ / kTile) + index % columns_ / kTile] = 1;
  }
}

std::size_t VoronoiMap::pixel_at(Vec2 point) const {
  const auto step = [&](float offset, std::size_t count) {
    return static_cast<std::size_t>(
        std::clamp(offset / pixel_, 0.0F, static_cast<float>(count - 1)));
  };
  return step(point.y - origin_.y, rows_) * columns_ + step(point.x - origin_.x, columns_);
}

Vec2 VoronoiMap::corner(std::size_t index) const {
  const std::size_t row = index / columns_;
  return origin_ + Vec2{static_cast<float>(index % columns_), static_cast<float>(row)} * pixel_;
}

void VoronoiMap::label(std::span<const SitePiece> pieces, unsigned threads) {
  const std::size_t across = (columns_ + kBlock - 1) / kBlock;
  parallel_for(across * ((rows_ + kBlock - 1) / kBlock), threads, [&](std::size_t block) {
    std::vector<Candidate> stack;
    stack.reserve(2 * pieces.size());
    for (const SitePiece& piece : pieces) stack.push_back({&piece, 0});
    label_square({block % across * kBlock, block / across * kBlock, kBlock}, stack, 0);
  });
}

bool VoronoiMap::has_free_pixel(Square area) const {
  if (area.column >= columns_ || area.row >= rows_) return false;
  return area.side > kTile ||
         free_tiles_[area.row / kTile * (columns_ / kTile) + area.column / kTile] != 0;
}

// The square's candidates are the stack from `begin` on. Those that survive are pushed on top.
void VoronoiMap::label_square(Square area, std::vector<Candidate>& stack, std::size_t begin) {
  if (!has_free_pixel(area)) return;
  const float half = static_cast<float>(area.side) * pixel_ / 2;
  const Vec2 centre = corner(area.row * columns_ + area.column) + Vec2{half, half};
  const std::size_t end = stack.size();
  SiteId leader = kNoSite;
  float best = kInfinity;
  float next = kInfinity;
  for (Candidate& candidate : std::span(stack).subspan(begin)) {
    const SitePiece& piece = *candidate.piece;
    candidate.distance = distance_to_segment(centre, piece.from, piece.to) - piece.radius;
    if (piece.site != leader) next = std::min(next, std::max(best, candidate.distance));
    if (candidate.distance < best) leader = piece.site;
    best = std::min(best, candidate.distance);
  }
  // From the centre to a pixel, no distance changes by more than half of this diagonal.
  const float bound = next + std::numbers::sqrt2_v<float> * (2 * half - 0.99F * pixel_);
  for (std::size_t i = begin; i < end; ++i) {
    if (stack[i].distance <= bound) stack.push_back(stack[i]);
  }
  if (area.side == kTile) {
    label_tile(area, std::span(stack).subspan(end));
  } else {
    const std::size_t side = area.side / 2;
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
      label_square({area.column + quarter % 2 * side, area.row + quarter / 2 * side, side}, stack,
                   end);
    }
  }
  stack.resize(end);
}

void VoronoiMap::label_tile(Square tile, std::span<const Candidate> candidates) {
  const std::size_t first = tile.row * columns_ + tile.column;
  const Vec2 first_middle = middle(first);
  Podium podium;
  TileOf<float> squared;
  for (std::size_t i = 0; i < candidates.size();) {
    const SitePiece& lead = *candidates[i].piece;
    squared.fill(kInfinity);
    for (; i < candidates.size() && candidates[i].piece->site == lead.site; ++i) {
      approach(*candidates[i].piece, first_middle, pixel_, squared);
    }
    podium.enter(lead.site, lead.radius, squared);
  }
  for (std::size_t row = 0; row < kTile; ++row) {
    const std::size_t to = first + row * columns_;
    std::copy_n(&podium.nearest[row * kTile], kTile, &nearest_[to]);
    std::copy_n(&podium.second[row * kTile], kTile, &second_[to]);
    std::copy_n(&podium.nearest_distance[row * kTile], kTile, &nearest_distance_[to]);
    std::copy_n(&podium.second_distance[row * kTile], kTile, &second_distance_[to]);
  }
}

}  // namespace chase::agents
