#include "scenarios/report/manifest.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <type_traits>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cpd/harness/nesting.h"
#include "cpd/support/format_version.h"
#include "cpd/support/line_reader.h"

namespace chase::report {
namespace {

using Json = nlohmann::json;

constexpr int kVersion = 1;

/// A value that knows its place, for errors. An absent one is null. One that was made from a suite
/// has the `source` that gives its line.
class Node {
 public:
  Node(const Json& value, const std::string& file, std::string place = "",
       const Setting* source = nullptr)
      : value_(value), file_(file), place_(std::move(place)), source_(source) {}

  const std::string& file() const { return file_; }

  [[noreturn]] void fail(std::string_view cause) const {
    const std::string message = concat(place_.empty() ? "the manifest" : place_, ' ', cause);
    if (source_ != nullptr) source_->fail(message);
    throw InputError({file_}, message);
  }

  Node operator[](const std::string& key) const {
    static const Json absent;
    const bool there = has(value_.is_object(), "an object") && value_.contains(key);
    return {there ? value_[key] : absent, file_, concat(place_, place_.empty() ? "" : ".", key),
            there && source_ != nullptr ? source_->find(key) : source_};
  }

  void allow_only(const std::vector<std::string>& known) const {
    if (value_.is_object() && source_ != nullptr) source_->allow_only(known);
    for (const std::string& key : keys()) {
      if (std::ranges::count(known, key) == 0) fail("has an " + unknown_name("key", key, known));
    }
  }

  const Node& required() const {
    if (value_.is_null()) fail("is missing");
    return *this;
  }

  std::string text() const {
    return has(value_.is_string(), "text") ? value_.get<std::string>() : "";
  }

  double number(double fallback = kNone) const {
    return has(value_.is_number(), "a number") ? value_.get<double>() : fallback;
  }

  bool flag(bool fallback) const {
    return has(value_.is_boolean(), "true or false") ? value_.get<bool>() : fallback;
  }

  /// Text, or a number as it is written.
  std::string spelt() const {
    if (value_.is_number_float()) return fmt::format("{}", number());
    return value_.is_number() ? value_.dump() : text();
  }

  std::vector<std::string> keys() const {
    std::vector<std::string> keys;
    if (!has(value_.is_object(), "an object")) return keys;
    for (const auto& item : value_.items()) keys.push_back(item.key());
    return keys;
  }

  template <class Read>
  std::vector<std::invoke_result_t<Read, Node>> list(Read read) const {
    std::vector<std::invoke_result_t<Read, Node>> items;
    if (!has(value_.is_array(), "a list")) return items;
    for (const Json& item : value_) {
      const Setting* const source =
          source_ != nullptr ? &source_->children()[items.size()] : nullptr;
      items.push_back(read(Node(item, file_, concat(place_, '[', items.size(), ']'), source)));
    }
    return items;
  }

  std::vector<std::string> texts() const {
    return list([](const Node& item) { return item.spelt(); });
  }

 private:
  bool has(bool fits, std::string_view kind) const {
    if (!fits && !value_.is_null()) fail(concat("must be ", kind, ", not ", quote(value_.dump())));
    return fits;
  }

  const Json& value_;
  const std::string& file_;
  std::string place_;
  const Setting* source_;
};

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

void check_version(const Node& root) {
  if (root["format"].text() != "chase-manifest") root["format"].fail("must be 'chase-manifest'");
  const double version = root["version"].required().number();
  if (version > kVersion) throw InputError({root.file()}, newer_version(version, kVersion));
}

MapRecord read_map(const Node& map) {
  const Node published = map["published"];
  return {map["name"].text(),
          map["path"].text(),
          map["domain"].text(),
          map["moves"].number(),
          map["width"].number(),
          map["height"].number(),
          map["nodes"].number(),
          map["runs"].number(),
          map["file_bytes"].number(),
          map["memory_bytes"].number(),
          map["build_seconds"].number(),
          map["build_cpu_seconds"].number(),
          published["nodes"].number(),
          published["megabytes"].number(),
          published["cpu_minutes"].number()};
}

PublishedOverrun read_overrun(const Node& entry) {
  try {
    return {entry["domain"].text(), entry["hunter"].text(),
            parse_limit(entry["limit"].required().text()), entry["overrun_percent"].number()};
  } catch (const std::invalid_argument& error) {
    entry.fail(concat("is wrong: ", error.what()));
  }
}

VariantRecord read_variant(const Node& variant) {
  VariantRecord record{variant["name"].spelt(), {}};
  const Node published = variant["published"];
  for (const std::string& key : published.keys()) record.published[key] = published[key].number();
  return record;
}

SceneRecord read_scene(const Node& scene) {
  return {scene["name"].text(), scene["metrics"].texts(), scene["variants"].list(read_variant)};
}

std::pair<double, double> read_point(const Node& point) {
  const auto xy = point.list([](const Node& value) { return value.required().number(); });
  if (xy.size() != 2) point.fail("must be [x, y]");
  return {xy[0], xy[1]};
}

Curve read_curve(const Node& curve) {
  curve.allow_only({"label", "points"});
  return {curve["label"].required().text(), curve["points"].required().list(read_point)};
}

FigureRequest read_figure(const Node& figure) {
  const std::vector<std::string> kinds{"scatter", "series", "cost"};
  figure.allow_only({"kind", "scene", "x", "y", "variants", "name", "title", "caption", "x_label",
                     "y_label", "log_x", "log_y", "x_max", "curves"});
  const std::string kind = figure["kind"].required().text();
  if (std::ranges::count(kinds, kind) == 0) {
    figure["kind"].fail("is an " + unknown_name("kind", kind, kinds));
  }
  if (kind != "series") figure["x"].required();
  if (figure["x_max"].number(1) <= 0) figure["x_max"].fail("must be above 0");
  return {static_cast<FigureRequest::Kind>(std::ranges::find(kinds, kind) - kinds.begin()),
          figure["scene"].required().text(),
          figure["x"].text(),
          figure["y"].required().text(),
          figure["variants"].texts(),
          figure["name"].text(),
          figure["title"].text(),
          figure["caption"].text(),
          figure["x_label"].text(),
          figure["y_label"].text(),
          figure["log_x"].flag(false),
          figure["log_y"].flag(false),
          figure["x_max"].number(1),
          figure["curves"].list(read_curve)};
}

// Runs of consecutive seeds are shortened: "1 to 100, 200".
std::string seeds_text(const std::vector<std::string>& seeds) {
  const auto follows = [&](std::size_t i) {
    const auto before = parse_number<std::uint64_t>(seeds[i - 1]);
    return before && std::to_string(*before + 1) == seeds[i];
  };
  std::string text;
  for (std::size_t first = 0, end = 1; first < seeds.size(); first = end++) {
    while (end < seeds.size() && follows(end)) ++end;
    text += concat(first == 0 ? "" : ", ", seeds[first]);
    if (end > first + 1) text += concat(" to ", seeds[end - 1]);
  }
  return text;
}

std::string read_machine(const Node& machine) {
  return concat(machine["cpu"].text(), "; ", machine["system"].text(), "; ",
                machine["compiler"].text(), "; ", machine["clock"]["name"].text());
}

// Machines that differ only in what they measured, such as the clock's floor, are alike.
std::vector<std::string> read_unlike_machines(const Node& list) {
  std::vector<std::string> machines = list.list(read_machine);
  std::ranges::sort(machines);
  machines.erase(std::ranges::unique(machines).begin(), machines.end());
  if (machines.size() == 1) machines.clear();
  return machines;
}

NamedTexts read_provenance(const Node& root) {
  const double floor = root["clock"]["floor_ns"].number();
  NamedTexts facts{{"Suite", root["suite"].text()},
                   {"Profile", root["profile"].text()},
                   {"Chase", root["chase"].text()},
                   {"Compiler", root["compiler"].text()},
                   {"System", root["system"].text()},
                   {"CPU", root["cpu"].text()},
                   {"Clock", root["clock"]["name"].text()},
                   {"Clock's floor", std::isnan(floor) ? "" : fmt::format("{:g} ns", floor)},
                   {"Workers", root["workers"].spelt()},
                   {"Ranks", root["ranks"].spelt()},
                   {"Seeds", seeds_text(root["seeds"].texts())},
                   {"Timeout", root["timeout"].spelt()},
                   {"Fingerprint", root["fingerprint"].text()}};
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  return facts;
}

NamedTexts read_pairs(const Node& list, const std::string& first, const std::string& second) {
  return list.list(
      [&](const Node& item) { return std::pair(item[first].text(), item[second].text()); });
}

}  // namespace

void check_figure(const Setting& table, const std::string& json) {
  read_figure(Node(Json::parse(json), table.location().file, "figure", &table));
}

Manifest read_manifest(const std::filesystem::path& path) {
  const std::string file = path.string();
  const Json json = parse_json(Input::open(path));
  const Node root(json, file);
  check_version(root);
  return {.title = root["title"].text(),
          .baseline = root["baseline"].text(),
          .notes = root["notes"].texts(),
          .complete = root["complete"].flag(true),
          .machines = read_unlike_machines(root["machines"]),
          .batches = root["batches"].list([](const Node& batch) { return batch.texts(); }),
          .clock_floor_ns = root["clock"]["floor_ns"].number(),
          .provenance = read_provenance(root),
          .inputs = read_pairs(root["inputs"], "path", "sha256"),
          .skipped = read_pairs(root["skipped"], "name", "reason"),
          .maps = root["maps"].list(read_map),
          .published = root["published"].list(read_overrun),
          .scenes = root["scenes"].list(read_scene),
          .figures = root["figures"].list(read_figure)};
}

}  // namespace chase::report
