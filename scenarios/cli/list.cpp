#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "mts/registry.h"
#include "scenarios/chases/chase_row.h"
#include "scenarios/cli/commands.h"
#include "scenarios/runs/scene_catalogue.h"

namespace chase::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

// How a parameter is written: after a name on a command line, or as a key in a scene.
enum class Style : std::uint8_t { suffix, key };

Json parameter_json(const Parameter& parameter) {
  Json json{{"name", parameter.name}, {"help", parameter.help}};
  if (parameter.is_path) {
    json["type"] = "path";
  } else if (parameter.is_flag) {
    json.update({{"type", "flag"}, {"default", parameter.fallback != 0}});
  } else if (!parameter.choices.empty()) {
    json.update(
        {{"type", "choice"}, {"default", parameter.choices[0]}, {"choices", parameter.choices}});
  } else if (parameter.scene.check) {
    json.update({{"type", "value"},
                 {"form", parameter.scene.form},
                 {"required", parameter.scene.required}});
  } else {
    json.update({{"type", "number"},
                 {"default", parameter.fallback},
                 {"min", parameter.least},
                 {"max", parameter.most}});
    if (const auto& [unit, body] = parameter.scaling; unit.length != 0 || unit.time != 0) {
      json["scaled"] = {{"length", unit.length},
                        {"time", unit.time},
                        {"radius", body.radius},
                        {"speed", body.speed}};
    }
  }
  return json;
}

Json parameters_json(const std::vector<Parameter>& parameters) {
  Json all = Json::array();
  for (const Parameter& parameter : parameters) all.push_back(parameter_json(parameter));
  return all;
}

std::vector<Metric> columns_of_chases() {
  std::vector<Metric> columns;
  for (const experiments::ChaseField& field : experiments::chase_fields()) {
    std::string option = field.column;
    std::ranges::replace(option, '_', '-');
    columns.push_back(
        {field.column, field.help.empty() ? "the value of --" + option : std::string(field.help)});
  }
  return columns;
}

Json metrics_json(const std::vector<Metric>& metrics) {
  Json all = Json::array();
  for (const Metric& metric : metrics)
    all.push_back({{"name", metric.name}, {"help", metric.help}});
  return all;
}

template <class Entry>
Json entries_json(const std::vector<Entry>& entries) {
  Json all = Json::array();
  for (const Entry& entry : entries) {
    Json& json = all.emplace_back(Json{{"name", entry.name},
                                       {"summary", entry.summary},
                                       {"parameters", parameters_json(entry.parameters)}});
    if (!entry.metrics.empty()) json["metrics"] = metrics_json(entry.metrics);
  }
  return all;
}

std::vector<std::string> parameter_row(const Parameter& parameter, Style style) {
  std::string value = fmt::format("{:g}", parameter.fallback);
  std::string range = fmt::format(" ({} to {})", parameter.least, parameter.most);
  if (parameter.is_flag) {
    value = parameter.fallback != 0 ? "true" : "false";
    range.clear();
  } else if (!parameter.choices.empty()) {
    value =
        style == Style::key ? fmt::format("\"{}\"", parameter.choices[0]) : parameter.choices[0];
    range = fmt::format(" ({})", fmt::join(parameter.choices, ", "));
  } else if (parameter.is_path || parameter.scene.check) {
    value = parameter.is_path ? "PATH" : parameter.scene.form;
    range = parameter.scene.required ? " (required)" : "";
  } else if (const auto& [unit, body] = parameter.scaling; unit.length != 0 || unit.time != 0) {
    range += fmt::format("; scaled from radius {:g}", body.radius);
    if (unit.time != 0) range += fmt::format(", speed {:g}", body.speed);
  }
  return {style == Style::key ? fmt::format("    {} = {}", parameter.name, value)
                              : fmt::format("    :{}={}", parameter.name, value),
          parameter.help + range};
}

template <class Entry>
void print_entries(std::string_view heading, const std::vector<Entry>& entries, Style style) {
  Rows rows;
  for (const Entry& entry : entries) {
    rows.push_back({"  " + entry.name, entry.summary});
    for (const Parameter& each : entry.parameters) rows.push_back(parameter_row(each, style));
    for (const Metric& metric : entry.metrics)
      rows.push_back({"    -> " + metric.name, metric.help});
  }
  print(fmt::format("{}:\n", heading));
  print_table(rows, 2);
}

void print_scenes(const experiments::SceneCatalogue& scenes) {
  if (scenes.kinds.empty()) {
    print("\nThis chase was built without scenes.\n");
    return;
  }
  print_entries("\nKinds of scene", scenes.kinds, Style::key);
  print_entries("\nTables of a scene", scenes.tables, Style::key);
  Rows keys;
  for (const Parameter& key : scenes.group_parameters)
    keys.push_back(parameter_row(key, Style::key));
  print("\nKeys of every [[group]]:\n");
  print_table(keys, 2);
  print_entries("\nBehaviours", scenes.behaviours, Style::key);
  print_entries("\nStages, each a table of a scene", scenes.stages, Style::key);
}

struct ListCommand final : Command {
  Syntax syntax() override {
    return {
        {},
        "Lists the hunters, the prey and what scenes can hold, each with its parameters and their\n"
        "defaults. An arrow marks a metric.",
        "chase list --json",
        {json_option()}};
  }

  ExitCode run(const options::Table& /*given*/) override {
    const experiments::SceneCatalogue scenes = experiments::scene_catalogue();
    if (json) {
      print_json({{"hunters", entries_json(mts::hunter_registry().entries())},
                  {"prey", entries_json(mts::prey_registry().entries())},
                  {"chase_columns", metrics_json(columns_of_chases())},
                  {"scene_kinds", entries_json(scenes.kinds)},
                  {"scene_tables", entries_json(scenes.tables)},
                  {"group_parameters", parameters_json(scenes.group_parameters)},
                  {"behaviours", entries_json(scenes.behaviours)},
                  {"stages", entries_json(scenes.stages)}});
      return ExitCode::done;
    }
    print_entries("Hunters", mts::hunter_registry().entries(), Style::suffix);
    print_entries("\nPrey", mts::prey_registry().entries(), Style::suffix);
    Rows columns;
    for (const Metric& column : columns_of_chases())
      columns.push_back({"    -> " + column.name, column.help});
    print("\nColumns of the CSV of chases:\n");
    print_table(columns, 2);
    print_scenes(scenes);
    return ExitCode::done;
  }
};

}  // namespace

std::unique_ptr<Command> list_command() { return std::make_unique<ListCommand>(); }

}  // namespace chase::cli
