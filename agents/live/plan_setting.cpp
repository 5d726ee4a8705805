#include "agents/live/plan_setting.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <string_view>

#include "agents/simulation/scene.h"

namespace chase::agents {
namespace {

using live::Keys;
using live::Value;

std::string in_quotes(std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string quoted = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < ' ' || byte == '\x7f' || letter == '"' || letter == '\\') {
      quoted += {'\\', 'u', '0', '0', kHex[byte / 16], kHex[byte % 16]};
    } else {
      quoted += letter;
    }
  }
  return quoted + '"';
}

// Spells a value for Setting::set(), which then has the very same.
struct Speller {
  std::string operator()(bool flag) const { return flag ? "true" : "false"; }
  std::string operator()(std::int64_t number) const { return std::to_string(number); }
  std::string operator()(const std::string& text) const { return in_quotes(text); }

  std::string operator()(double number) const {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
  }

  std::string operator()(const Value::List& items) const {
    std::string text = "[";
    for (const Value& item : items) {
      text.append(text.size() > 1 ? ", " : "").append(std::visit(*this, item.content()));
    }
    return text + ']';
  }

  std::string operator()(const Keys& table) const {
    std::string text = "{";
    for (const auto& [name, value] : table) {
      if (text.size() > 1) text += ", ";
      for (const std::string_view part : split(name, '.')) text.append(in_quotes(part)).append(".");
      text.back() = '=';
      text += std::visit(*this, value.content());
    }
    return text + '}';
  }
};

// Key by key, so that a message shows the very one that is at fault.
void assign(Setting& file, const std::string& path, const Value& value) {
  constexpr std::size_t kMostToSeek = 1000;  // an item is found by a scan of its list
  const auto is_table = [](const Value& item) {
    return std::holds_alternative<Keys>(item.content());
  };
  const auto* list = std::get_if<Value::List>(&value.content());
  if (is_table(value)) {
    file.set(path + "={}");
    for (const live::Key& key : std::get<Keys>(value.content())) {
      assign(file, concat(path, '.', key.name), key.value);
    }
  } else if (list != nullptr && list->size() <= kMostToSeek &&
             std::ranges::all_of(*list, is_table)) {
    file.set(concat(path, '=', Speller{}(Value::List(list->size(), Value(Keys{})))));
    // From the last, or an item with the name "1" would be taken for the second.
    for (std::size_t i = list->size(); i-- > 0;) assign(file, concat(path, '.', i), (*list)[i]);
  } else {
    file.set(concat(path, '=', std::visit(Speller{}, value.content())));
  }
}

// A table, of those fields that are set.
class Fields {
 public:
  template <class Scalar>
  Fields& add(const char* name, const std::optional<Scalar>& value) {
    if (value) keys_.push_back({name, *value});
    return *this;
  }

  Fields& add(const char* name, const std::string& text) {
    if (!text.empty()) keys_.push_back({name, text});
    return *this;
  }

  Fields& add(const char* name, const Value::List& items) {
    if (!items.empty()) keys_.push_back({name, items});
    return *this;
  }

  Fields& add(const Keys& keys) {
    keys_.insert(keys_.end(), keys.begin(), keys.end());
    return *this;
  }

  Keys keys() { return std::move(keys_); }

 private:
  Keys keys_;
};

struct ShapeKeys {
  Keys operator()(std::monostate /*none*/) const { return {}; }
  Keys operator()(const auto& shape) const { return std::get<Keys>(Value(shape).content()); }
};

Keys table_of(const live::Obstacle& obstacle) {
  return Fields()
      .add(std::visit(ShapeKeys{}, obstacle.shape))
      .add("thickness", obstacle.thickness)
      .add("z", obstacle.z)
      .add("height", obstacle.height)
      .add(obstacle.keys)
      .keys();
}

Keys table_of(const live::Group& group) {
  // A key such as "start.circle" could not be added to the default, which is no table.
  const bool start_has_keys = std::holds_alternative<std::string>(group.start.content()) &&
                              std::ranges::any_of(group.keys, [](const live::Key& key) {
                                return key.name.starts_with("start.");
                              });
  return Fields()
      .add("name", group.name)
      .add("behaviour", group.behaviour)
      .add("count", group.count)
      .add("start", start_has_keys ? std::nullopt : std::optional(group.start))
      .add("radius", group.radius)
      .add("height", group.height)
      .add("speed", group.speed)
      .add("max_speed", group.max_speed)
      .add("acceleration", group.acceleration)
      .add("sight", group.sight)
      .add(group.keys)
      .keys();
}

Keys table_of(const live::Avoidance& avoidance) {
  return Fields()
      .add("method", avoidance.method)
      .add("neighbours", avoidance.neighbours)
      .add("range", avoidance.range)
      .add("horizon", avoidance.horizon)
      .add("wall_horizon", avoidance.wall_horizon)
      .add(avoidance.keys)
      .keys();
}

template <class Item>
Value::List tables_of_each(const std::vector<Item>& items) {
  Value::List tables;
  tables.reserve(items.size());
  for (const Item& item : items) tables.emplace_back(table_of(item));
  return tables;
}

Keys table_of(const live::World& world) {
  return Fields()
      .add("size", world.size)
      .add("boundary", Value::List(world.boundary.begin(), world.boundary.end()))
      .add("obstacle", tables_of_each(world.obstacles))
      .add(world.keys)
      .keys();
}

}  // namespace

Setting setting_of(const live::Plan& plan) {
  const Keys avoidance = table_of(plan.avoidance);
  const Keys top =
      Fields()
          .add({{"version", kSceneVersion},
                {"world", table_of(plan.world)},
                {"group", tables_of_each(plan.groups)}})
          .add("step", plan.step)
          .add("steps", plan.steps)
          .add("collisions", plan.collisions)
          .add("avoidance", avoidance.empty() ? std::nullopt : std::optional(avoidance))
          .add(plan.keys)
          .keys();
  Setting file;
  for (const auto& [name, value] : top) assign(file, name, value);
  return file;
}

Setting setting_of(const live::Obstacle& obstacle) {
  Setting file;
  assign(file, "obstacle", table_of(obstacle));
  return file.at("obstacle");
}

}  // namespace chase::agents
