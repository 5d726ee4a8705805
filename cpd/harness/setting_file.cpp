// Turns TOML text into settings. No other file sees the TOML library.
#include <algorithm>
#include <stdexcept>

#include <toml++/toml.h>

#include "cpd/harness/nesting.h"
#include "cpd/harness/setting.h"
#include "cpd/support/line_reader.h"

namespace chase {
namespace {

constexpr FileFormat kTomlFormat{"a TOML file", 16 * kMiB, 16 * kMiB};

// A value takes some 300 bytes, and both the library and Setting::find() seek keys one by one.
constexpr std::size_t kMostValues = 2'000'000;
constexpr std::size_t kMostKeys = 500'000;
constexpr std::size_t kMostKeysInTable = 1000;

void check_extent(const std::string& name, std::string_view text) {
  const Extent extent = check_nesting({name, 1}, text);
  if (extent.keys <= kMostKeys && extent.values <= kMostValues) return;
  throw InputError({name}, concat("a TOML file may have at most ", kMostKeys, " keys, and ",
                                  kMostValues, " values in its lists"));
}

}  // namespace

class TomlConverter {
 public:
  TomlConverter(std::string source, bool is_command_line)
      : source_(std::move(source)), is_command_line_(is_command_line) {}

  Setting convert(const toml::node& node, std::string_view key) const {
    Setting setting;
    setting.key_ = key;
    setting.location_ = {source_, is_command_line_ ? 0 : node.source().begin.line};
    setting.from_command_line_ = is_command_line_;
    if (const toml::table* table = node.as_table()) {
      add_values(*table, setting);
    } else if (const toml::array* list = node.as_array()) {
      setting.type_ = Setting::Type::list;
      setting.children_.reserve(list->size());
      for (const toml::node& item : *list) setting.children_.push_back(convert(item, key));
    } else if (!take<std::string>(node, Setting::Type::text, setting) &&
               !take<std::int64_t>(node, Setting::Type::whole, setting) &&
               !take<double>(node, Setting::Type::number, setting) &&
               !take<bool>(node, Setting::Type::flag, setting)) {
      setting.fail(concat(key, " is a date or a time, which nothing takes; put it in quotes"));
    }
    return setting;
  }

 private:
  void add_values(const toml::table& table, Setting& setting) const {
    if (table.size() > kMostKeysInTable) {
      setting.fail(concat("a table may have at most ", kMostKeysInTable, " keys"));
    }
    std::vector<const toml::key*> keys;
    for (const auto& [key, value] : table) keys.push_back(&key);
    std::ranges::stable_sort(keys, {}, [](const toml::key* key) {
      return std::pair(key->source().begin.line, key->source().begin.column);
    });
    for (const toml::key* key : keys) setting.children_.push_back(convert(*table.get(*key), *key));
  }

  template <class Scalar>
  static bool take(const toml::node& node, Setting::Type type, Setting& setting) {
    const auto* value = node.as<Scalar>();
    if (value == nullptr) return false;
    setting.type_ = type;
    setting.scalar_ = value->get();
    return true;
  }

  std::string source_;
  bool is_command_line_;
};

namespace {

Setting parse_toml(Input input) {
  const std::string name = input.name();
  const std::string text = LineReader(std::move(input), kTomlFormat).rest();
  check_extent(name, text);
  try {
    return TomlConverter(name, false).convert(toml::parse(text), "");
  } catch (const toml::parse_error& error) {
    const toml::source_position where = error.source().begin;
    throw InputError({name, where.line, where.column}, std::string(error.description()));
  }
}

}  // namespace

Setting Setting::read(const std::filesystem::path& path) { return parse_toml(Input::open(path)); }

Setting Setting::parse(const std::string& name, std::string bytes) {
  return parse_toml({name, std::move(bytes)});
}

void Setting::set(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw std::invalid_argument("expected KEY=VALUE, but found " + quote(assignment));
  }
  const std::string value(trim(std::string_view(assignment).substr(equals + 1)));
  toml::table table;
  try {
    check_nesting({}, value);
    table = toml::parse("value = " + value);
  } catch (const std::runtime_error&) {
    table.insert("value", value);
  }
  const std::string key = assignment.substr(0, equals);
  set(key, TomlConverter(quote(assignment), true).convert(table.at("value"), key));
}

}  // namespace chase
