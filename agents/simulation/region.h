#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "agents/roadmap/roadmap.h"
#include "cpd/harness/parameters.h"

namespace chase::agents {

/// Where agents start or go: an area to draw places from, or a pattern with a place for each.
/// docs/reference/scenes.md lists the forms.
class Region {
 public:
  /// Throws what Setting::fail() throws.
  explicit Region(const Setting& setting);

  /// A behaviour's parameter that holds a region. Read it with Region(*arguments.given(name)).
  static Parameter parameter(std::string name, std::string help, bool required);

  bool is_area() const { return form_ == Form::area || form_ == Form::anywhere; }

  /// An area's outline, or the points that define a pattern. Empty for "anywhere".
  const Polygon& points() const { return points_; }
  float z() const { return z_; }

  /// In plan. False for a pattern.
  bool contains(Vec2 point) const;

  /// A place where a disc fits, for number `index` of `count`. "Anywhere" keeps to the roadmap's
  /// main component. Fails, with the region's line, if there is no room.
  Place place(const Roadmap& roadmap, std::size_t index, std::size_t count, float radius,
              Random& random) const;

  /// The same, but nothing if there is no room.
  std::optional<Place> find(const Roadmap& roadmap, std::size_t index, std::size_t count,
                            float radius, Random& random) const;

  /// How many places a pattern has for `count` agents.
  std::size_t pattern_size(std::size_t count) const {
    return form_ == Form::points ? points_.size() : count;
  }

 private:
  enum class Form : std::uint8_t { anywhere, area, points, line, circle, grid };

  void read_table(const Setting& table);
  Vec2 pattern_point(std::size_t index, std::size_t count) const;
  std::optional<Place> draw(const Roadmap& roadmap, float radius, Random& random) const;

  std::shared_ptr<const Setting> source_;
  Form form_ = Form::anywhere;
  Polygon points_;
  float radius_ = 0;
  float turn_ = 0;
  float z_ = 0;
};

}  // namespace chase::agents
