#include "cpd/harness/setting.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "cpd/harness/nesting.h"
#include "cpd/support/format_version.h"
#include "cpd/support/message.h"

namespace chase {
namespace {

std::string shortest(double number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

template <class Number>
std::string range_text(Number least, Number most) {
  if (most < std::numeric_limits<Number>::max()) return concat(" from ", least, " to ", most);
  return least > std::numeric_limits<Number>::lowest() ? concat(" of at least ", least) : "";
}

bool is_named(const Setting& item, std::string_view name) {
  const Setting* own = item.type() == Setting::Type::table ? item.find("name") : nullptr;
  return own != nullptr && own->spelling() == name;
}

// Says so if a key that is missing is there in other letter case.
void refuse_other_case(const Setting& table, std::string_view key) {
  for (const Setting& child : table.children()) {
    if (lower_case(child.key()) != key) continue;
    child.fail(concat("keys are in lower case: write '", key, "', not ", quote(child.key())));
  }
}

}  // namespace

void Setting::fail(const std::string& cause) const {
  if (from_command_line_) throw std::invalid_argument(chase::at(location_, cause));
  throw InputError(location_, cause);
}

void Setting::expect(Type type, std::string_view what) const {
  if (type_ != type) fail(concat(key_, " must be ", what, ", not ", quote(spelling())));
}

const Setting* Setting::find(std::string_view key) const {
  expect(Type::table, "a table");
  const auto found = std::ranges::find(children_, key, &Setting::key_);
  return found == children_.end() ? nullptr : &*found;
}

const Setting& Setting::at(std::string_view key) const {
  const Setting* found = find(key);
  if (found != nullptr) return *found;
  refuse_other_case(*this, key);
  fail(concat(key_.empty() ? "the file" : key_, " needs ", quote(key)));
}

void Setting::allow_only(const std::vector<std::string>& keys) const {
  expect(Type::table, "a table");
  for (const Setting& child : children_) {
    if (std::ranges::count(keys, child.key_) == 0) {
      child.fail(unknown_name("key", child.key_, keys));
    }
  }
}

void Setting::check_version(std::int64_t newest) const {
  const Setting* version = find("version");
  if (version == nullptr) {
    refuse_other_case(*this, "version");
    fail(concat("the file must begin with 'version = ", newest, "'"));
  }
  if (version->whole(1) > newest) version->fail(newer_version(version->whole(), newest));
}

std::vector<const Setting*> Setting::items() const {
  if (type_ != Type::list) return {this};
  std::vector<const Setting*> items;
  items.reserve(children_.size());
  for (const Setting& child : children_) items.push_back(&child);
  return items;
}

const std::string& Setting::text() const {
  expect(Type::text, "text in quotes");
  return std::get<std::string>(scalar_);
}

bool Setting::flag() const {
  expect(Type::flag, "true or false");
  return std::get<bool>(scalar_);
}

double Setting::number(double least, double most) const {
  double value = NAN;
  if (type_ == Type::number) value = std::get<double>(scalar_);
  if (type_ == Type::whole) value = static_cast<double>(std::get<std::int64_t>(scalar_));
  if (std::isfinite(value) && value >= least && value <= most) return value;
  fail(concat(key_, " must be a ", type_ == Type::number && !std::isfinite(value) ? "finite " : "",
              "number", range_text(least, most), ", not ", quote(nested_spelling())));
}

std::int64_t Setting::whole(std::int64_t least, std::int64_t most) const {
  std::optional<std::int64_t> value;
  if (type_ == Type::whole) value = std::get<std::int64_t>(scalar_);
  if (type_ == Type::number) {
    const double real = std::get<double>(scalar_);
    if (std::abs(real) < 0x1p53 && std::trunc(real) == real) value = std::llround(real);
  }
  if (value && *value >= least && *value <= most) return *value;
  fail(concat(key_, " must be a whole number", range_text(least, most), ", not ",
              quote(nested_spelling())));
}

std::filesystem::path Setting::path() const {
  if (text().empty()) fail(key_ + " must name a file");
  if (from_command_line_) return text();
  return std::filesystem::path(location_.file).parent_path() / text();
}

std::string Setting::spelling() const { return type_ == Type::text ? text() : nested_spelling(); }

std::string Setting::nested_spelling() const {
  if (type_ == Type::whole) return std::to_string(std::get<std::int64_t>(scalar_));
  if (type_ == Type::number) return shortest(std::get<double>(scalar_));
  if (type_ == Type::flag) return flag() ? "true" : "false";
  std::string inner;
  if (type_ == Type::text) {
    for (const char letter : text()) {
      if (letter == '"' || letter == '\\') inner += '\\';
      inner += letter;
    }
    return concat('"', inner, '"');
  }
  for (const Setting& child : children_) {
    if (!inner.empty()) inner += ", ";
    if (type_ == Type::table) inner.append(child.key_).append(" = ");
    inner += child.nested_spelling();
  }
  return type_ == Type::table ? concat('{', inner, '}') : concat('[', inner, ']');
}

void Setting::set(std::string_view dotted_key, Setting value) {
  if (std::cmp_greater_equal(std::ranges::count(dotted_key, '.'), kDeepestNesting)) {
    value.fail(concat("a key may have at most ", kDeepestNesting, " parts"));
  }
  Setting* place = this;
  for (const std::string_view key : split(dotted_key, '.')) {
    place = &place->child_to_set(trim(key), value);
  }
  value.key_ = place->key_;
  for (Setting& item : value.children_) {
    if (value.type_ == Type::list) item.key_ = value.key_;
  }
  *place = std::move(value);
}

Setting& Setting::child_to_set(std::string_view key, const Setting& source) {
  if (type_ == Type::list) {
    const auto wanted = parse_number<std::size_t>(key);
    for (std::size_t place = 0; place < children_.size(); ++place) {
      if (place == wanted || is_named(children_[place], key)) return children_[place];
    }
    std::vector<std::string> names;
    for (const Setting& item : children_) {
      const bool named = item.type_ == Type::table && item.find("name") != nullptr;
      names.push_back(named ? item.at("name").spelling() : std::to_string(names.size()));
    }
    source.fail(names.empty() ? key_ + " is empty" : unknown_name(key_, key, names));
  }
  if (type_ != Type::table) source.fail(concat(key_, " is no table, so it has no ", quote(key)));
  const auto found = std::ranges::find(children_, key, &Setting::key_);
  if (found != children_.end()) return *found;
  Setting& added = children_.emplace_back();
  added.key_ = key;
  added.location_ = source.location_;
  added.from_command_line_ = source.from_command_line_;
  return added;
}

}  // namespace chase
