#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

// A scene as code, for LiveScene::make(). Each field stands for the key of a scene file that has
// its name, and has that key's checks and default. `keys` takes those that have no field.
namespace chase::live {

struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  Point corner{};
  Point opposite{};
};

struct Disc {
  Point middle{};
  double radius = 0;
};

struct Polygon {
  std::vector<Point> corners{};
};

struct Line {
  std::vector<Point> points{};
};

struct Key;

/// A table, as in {{"arrival", 0.2}, {"goal.circle", {25, 25, 20}}}. Of two keys with one name, or
/// a key and a field, the later counts.
using Keys = std::vector<Key>;

/// What a key can be set to. Braces make a list, and a shape is the region of that name.
class Value {
 public:
  using List = std::vector<Value>;
  using Content = std::variant<bool, std::int64_t, double, std::string, List, Keys>;

  template <class Number>
  requires std::is_arithmetic_v<Number> Value(Number number);

  Value(const char* text);
  Value(std::string text);
  Value(std::initializer_list<Value> items);
  Value(List items);
  Value(Keys table);
  Value(Point point);
  Value(const Box& box);
  Value(const Disc& disc);
  Value(const Polygon& polygon);
  Value(const Line& line);

  const Content& content() const { return content_; }

 private:
  Content content_;
};

struct Key {
  std::string name;  ///< With dots, it names a key of an inner table.
  Value value;
};

// Defined here, since Content cannot be made before Key is complete.
template <class Number>
requires std::is_arithmetic_v<Number> Value::Value(Number number) {
  if constexpr (std::is_same_v<Number, bool>) {
    content_ = number;
  } else if constexpr (std::is_integral_v<Number>) {
    content_ = static_cast<std::int64_t>(number);
  } else {
    content_ = static_cast<double>(number);
  }
}

struct Obstacle {
  std::variant<std::monostate, Box, Disc, Polygon, Line> shape{};
  std::optional<double> thickness{};  ///< Of a line.
  std::optional<double> z{};
  std::optional<double> height{};
  Keys keys{};
};

struct World {
  std::optional<Point> size{};
  std::vector<Point> boundary{};
  std::vector<Obstacle> obstacles{};
  Keys keys{};
};

/// Unlike one in a file, it need name no behaviour and no start.
struct Group {
  std::string name{};
  std::string behaviour = "stand";
  std::optional<std::int64_t> count{};
  Value start = "anywhere";
  std::optional<double> radius{};
  std::optional<double> height{};
  std::optional<double> speed{};
  std::optional<double> max_speed{};
  std::optional<double> acceleration{};
  std::optional<double> sight{};
  Keys keys{};  ///< The behaviour's own, for one.
};

/// Agents avoid one another if any of this is set. The method is "orca", "rvo" or "social-force".
struct Avoidance {
  std::string method{};
  std::optional<std::int64_t> neighbours{};
  std::optional<double> range{};
  std::optional<double> horizon{};
  std::optional<double> wall_horizon{};
  Keys keys{};
};

struct Plan {
  std::optional<double> step{};
  std::optional<std::int64_t> steps{};
  std::optional<bool> collisions{};
  World world{};
  std::vector<Group> groups{};
  Avoidance avoidance{};
  Keys keys{};  ///< Such as {"planner.method", "aero"}.
};

}  // namespace chase::live
