#include "scenarios/report/manifest.h"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cpd/harness/nesting.h"
#include "cpd/support/format_version.h"
#include "cpd/support/line_reader.h"

namespace chase::report {
namespace {

using Json = nlohmann::json;

Json parse_json(Input input) {
  constexpr std::size_t kMostValues = 4'000'000;
  const std::string file = input.name();
  const std::string text =
      LineReader(std::move(input), {"a manifest", 64 * kMiB, 64 * kMiB}).rest();
  if (check_nesting({file, 1}, text).values > kMostValues) {
    throw InputError({file}, concat("a manifest may have at most ", kMostValues, " values"));
  }
  const auto cause = [](std::string_view what, std::string_view after) {
    return concat("this is not JSON: ", what.substr(what.find(after) + after.size()));
  };
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    const std::size_t line =
        1 + std::ranges::count(std::string_view(text).substr(0, error.byte - 1), '\n');
    throw InputError({file, line}, cause(error.what(), ": "));
  } catch (const Json::out_of_range& error) {
    throw InputError({file}, cause(error.what(), "] "));
  }
}

}  // namespace

Manifest::Manifest() : Manifest(Json(), "") {}

Manifest::Manifest(Json value, std::string file, std::string place, const Setting* source)
    : value_(std::make_shared<Json>(std::move(value))),
      file_(std::move(file)),
      place_(std::move(place)),
      source_(source) {}

Manifest Manifest::read(const std::filesystem::path& path) {
  constexpr int kVersion = 1;
  Manifest root(parse_json(Input::open(path)), path);
  if (root["format"].text() != "chase-manifest") root["format"].fail("must be 'chase-manifest'");
  const double version = root["version"].required().number();
  if (version > kVersion) throw InputError({path}, newer_version(version, kVersion));
  return root;
}

Manifest Manifest::part(const Json& value, std::string place, const Setting* source) const {
  Manifest part = *this;
  part.value_ = {value_, &value};
  part.place_ = std::move(place);
  part.source_ = source;
  return part;
}

Manifest Manifest::operator[](const std::string& key) const {
  static const Json absent;
  const bool there = has(value_->is_object(), "an object") && value_->contains(key);
  return part(there ? value_->at(key) : absent, concat(place_, place_.empty() ? "" : ".", key),
              there && source_ != nullptr ? source_->find(key) : source_);
}

std::vector<std::string> Manifest::keys() const {
  std::vector<std::string> keys;
  if (!has(value_->is_object(), "an object")) return keys;
  for (const auto& item : value_->items()) keys.push_back(item.key());
  return keys;
}

std::vector<Manifest> Manifest::items() const {
  std::vector<Manifest> items;
  for (std::size_t i = 0; has(value_->is_array(), "a list") && i < value_->size(); ++i) {
    items.push_back(part(value_->at(i), concat(place_, '[', i, ']'),
                         source_ != nullptr ? &source_->children()[i] : nullptr));
  }
  return items;
}

// Not through items(), which would take too much memory for millions of seeds.
std::vector<std::string> Manifest::texts() const {
  std::vector<std::string> texts;
  if (!has(value_->is_array(), "a list")) return texts;
  for (const Json& item : *value_)
    texts.push_back(part(item, concat(place_, '[', texts.size(), ']'), source_).spelt());
  return texts;
}

std::string Manifest::text() const {
  return has(value_->is_string(), "text") ? value_->get<std::string>() : "";
}

std::string Manifest::spelt() const {
  if (value_->is_number_float()) return fmt::format("{}", number());
  return value_->is_number() ? value_->dump() : text();
}

double Manifest::number(double fallback) const {
  return has(value_->is_number(), "a number") ? value_->get<double>() : fallback;
}

bool Manifest::flag(bool fallback) const {
  return has(value_->is_boolean(), "true or false") ? value_->get<bool>() : fallback;
}

const Manifest& Manifest::required() const {
  if (value_->is_null()) fail("is missing");
  return *this;
}

void Manifest::allow_only(const std::vector<std::string>& known) const {
  if (value_->is_object() && source_ != nullptr) source_->allow_only(known);
  for (const std::string& key : keys()) {
    if (std::ranges::count(known, key) == 0) fail("has an " + unknown_name("key", key, known));
  }
}

void Manifest::fail(std::string_view cause) const {
  const std::string message = concat(place_.empty() ? "the manifest" : place_, ' ', cause);
  if (source_ != nullptr) source_->fail(message);
  throw InputError({file_}, message);
}

bool Manifest::has(bool fits, std::string_view kind) const {
  if (!fits && !value_->is_null()) fail(concat("must be ", kind, ", not ", quote(value_->dump())));
  return fits;
}

FigureRequest::FigureRequest(const Manifest& figure) {
  const std::vector<std::string> kinds{"scatter", "series", "cost"};
  figure.allow_only({"kind", "scene", "x", "y", "variants", "name", "title", "caption", "x_label",
                     "y_label", "log_x", "log_y", "x_max", "curves"});
  const auto found = std::ranges::find(kinds, figure["kind"].required().text());
  if (found == kinds.end())
    figure["kind"].fail("is an " + unknown_name("kind", figure["kind"].text(), kinds));
  kind = static_cast<Kind>(found - kinds.begin());
  scene = figure["scene"].required().text();
  x = kind == Kind::series ? figure["x"].text() : figure["x"].required().text();
  y = figure["y"].required().text();
  variants = figure["variants"].texts();
  name = figure["name"].text();
  title = figure["title"].text();
  caption = figure["caption"].text();
  x_label = figure["x_label"].text();
  y_label = figure["y_label"].text();
  log_x = figure["log_x"].flag(false);
  log_y = figure["log_y"].flag(false);
  x_max = figure["x_max"].number(1);
  if (x_max <= 0) figure["x_max"].fail("must be above 0");
  for (const Manifest& curve : figure["curves"].items()) {
    curve.allow_only({"label", "points"});
    curves.push_back({curve["label"].required().text(), {}});
    for (const Manifest& point : curve["points"].required().items()) {
      const std::vector<Manifest> xy = point.items();
      if (xy.size() != 2) point.fail("must be [x, y]");
      curves.back().second.emplace_back(xy[0].required().number(), xy[1].required().number());
    }
  }
}

}  // namespace chase::report
