#pragma once

#include <string>
#include <vector>

#include "agents/world/polygon.h"
#include "cpd/harness/setting.h"

// Geometry as users type it. Each function throws what Setting::fail() throws.
namespace chase::agents {

/// Beyond this, single precision would not resolve a centimetre.
inline constexpr float kFarthest = 1e5F;
inline constexpr float kShortest = 1e-3F;

/// The number at a key of a table, or `fallback` if the key is absent.
float real_or(const Setting& table, std::string_view key, float fallback, float least = -kFarthest,
              float most = kFarthest);
float read_real(const Setting& value, float least = -kFarthest, float most = kFarthest);

/// A list of exactly `count` numbers; `form` shows it in the error: "[x, y]".
std::vector<float> read_numbers(const Setting& list, std::size_t count, std::string_view form);

Vec2 read_point(const Setting& point);
Vec3 read_point_with_height(const Setting& point);
std::vector<Vec2> read_points(const Setting& list, std::size_t fewest);

/// As crosses_itself(), but quick for a scribble too.
bool is_tangled(const Polygon& polygon);

/// In either winding, with any points repeated. It comes back anticlockwise.
Polygon read_polygon(const Setting& list);

/// The same, but empty for a sliver, such as CAD programs leave.
Polygon read_polygon_or_sliver(const Setting& list);

Polygon read_box(const Setting& box);

/// The one child of a table that has one of these keys.
const Setting& one_of(const Setting& table, std::initializer_list<std::string_view> keys);

/// The `polygon`, `box` or `disc` of a table.
Polygon read_outline(const Setting& table);

/// The same, or nothing for a sliver. Points that are just in a line are refused, since they were
/// meant as a wall.
Rings read_outline_or_sliver(const Setting& table);

/// The tables of a key such as [[world.obstacle]]; none if it is absent.
std::vector<const Setting*> tables_at(const Setting& table, std::string_view key,
                                      std::size_t most = 10'000);

}  // namespace chase::agents
