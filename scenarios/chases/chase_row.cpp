#include "scenarios/chases/chase_row.h"

#include <fmt/core.h>

#include "scenarios/chases/race_options.h"

namespace chase::experiments {
namespace {

using enum ChaseColumn::Role;
using Chase = const RowedChase&;

template <class Read>
ChaseColumn text_column(const char* name, ChaseColumn::Role role, Read read,
                        bool is_choice = false) {
  return {name, Field::Type::text, role, [=](Chase c) { return std::string(read(c)); }, is_choice};
}

template <class Read>
ChaseColumn whole_column(std::string_view name, ChaseColumn::Role role, Read read) {
  return {std::string(name), Field::Type::whole, role,
          [=](Chase c) { return std::to_string(read(c)); }};
}

ChaseColumn cost(const char* name, ChaseColumn::Role role, std::optional<double> (*read)(Chase)) {
  return {name, Field::Type::number, role, [=](Chase c) {
            const std::optional<double> value = read(c);
            return value ? fmt::format("{:.6f}", *value) : "";
          }};
}

ChaseColumn effort(const char* name, std::uint64_t Effort::*total) {
  return whole_column(name, measure, [=](Chase c) { return c.result.effort.*total; });
}

void add_recorded_options(std::vector<ChaseColumn>& columns) {
  using Kind = options::Option::Kind;
  RaceOptions defaults;
  std::size_t place = 0;
  for (const options::Option& option : race_table(defaults)) {
    if (!option.is_recorded) continue;
    const bool is_choice = option.suggest || option.kind == Kind::flag;
    Field::Type type = option.kind == Kind::whole ? Field::Type::whole : Field::Type::text;
    if (option.kind == Kind::number) type = Field::Type::number;
    columns.push_back({option.key(), type, setting,
                       [i = place++](Chase c) { return c.source.recorded[i]; }, is_choice,
                       is_choice ? "" : option.text()});
  }
}

std::vector<ChaseColumn> declare_columns() {
  std::vector columns{
      text_column("map", label, [](Chase c) { return c.source.map; }),
      whole_column("instance", instance, [](Chase c) { return c.chases.instance.index; }),
      text_column("hunter", label, [](Chase c) { return c.race.hunters[c.hunter].name; }),
      text_column("prey", setting, [](Chase c) { return c.race.prey.name; }),
      text_column("limit", label, [](Chase c) { return c.race.limits[c.chases.limit].name; }),
      cost("start_distance", outcome, [](Chase c) { return c.chases.start_distance; }),
      whole_column("seed", instance, [](Chase c) { return c.race.seed; }),
      whole_column("connectivity", setting,
                   [](Chase c) { return static_cast<int>(c.source.moves); }),
      text_column(
          "overrun_mode", setting, [](Chase c) { return name_of(c.race.overrun); }, true),
      text_column("outcome", outcome, [](Chase c) { return name_of(c.result.outcome); }),
      whole_column("captured", outcome,
                   [](Chase c) { return c.result.outcome == mts::Outcome::captured ? 1 : 0; }),
      whole_column("moves", measure, [](Chase c) { return c.result.walked.steps(); }),
      whole_column("rounds", measure, [](Chase c) { return c.result.rounds; }),
      cost("path_cost", measure,
           [](Chase c) { return std::optional(c.result.walked.cost() + c.result.surcharge); }),
      effort("searches", &Effort::searches),
      effort("expansions", &Effort::expansions),
      effort("setup_ns", &Effort::setup_ns),
      effort("think_ns", &Effort::think_ns),
      effort("max_move_ns", &Effort::max_move_ns),
      effort("overruns", &Effort::overruns),
      effort("decisions", &Effort::decisions),
      whole_column("forfeited_rounds", measure, [](Chase c) { return c.result.forfeited_rounds; }),
      whole_column("max_rounds", instance, [](Chase c) { return c.chases.max_rounds; }),
      text_column("scenario", instance, [](Chase c) { return c.source.scenario; }),
      text_column("passable", label, [](Chase c) { return c.source.passable; }),
      whole_column("hunter_x", instance, [](Chase c) { return c.chases.instance.start.x; }),
      whole_column("hunter_y", instance, [](Chase c) { return c.chases.instance.start.y; }),
      whole_column("prey_x", instance, [](Chase c) { return c.chases.instance.goal.x; }),
      whole_column("prey_y", instance, [](Chase c) { return c.chases.instance.goal.y; }),
      text_column("failure", outcome, [](Chase c) { return c.result.failure; }),
      text_column("move_ns_histogram", measure,
                  [](Chase c) { return histogram_text(c.result.effort.move_ns); })};
  add_recorded_options(columns);
  columns.insert(
      columns.end(),
      {whole_column("prey_caught", measure, [](Chase c) { return c.result.prey_caught; }),
       effort("assign_ns", &Effort::assign_ns), effort("interruptions", &Effort::interruptions),
       effort("interrupted_ns", &Effort::interrupted_ns),
       whole_column(kVersionColumn, label, [](Chase /*c*/) { return kCsvVersion; })});
  return columns;
}

}  // namespace

RaceSource::RaceSource(RaceOptions options, const Race& race, Moves world_moves)
    : map(options.map), scenario(options.scen), passable(options.passable), moves(world_moves) {
  options.assign_by = race.conditions.teamwork.by_search ? AssignBy::search : AssignBy::database;
  for (const options::Option& option : race_table(options)) {
    if (option.is_recorded) recorded.push_back(option.text());
  }
}

const std::vector<ChaseColumn>& chase_column_table() {
  static const std::vector<ChaseColumn> columns = declare_columns();
  return columns;
}

Row chase_row(const RaceSource& source, const Race& race, const InstanceChases& chases,
              std::size_t hunter) {
  const RowedChase chase{source, race, chases, hunter, chases.results[hunter]};
  Row row;
  row.reserve(chase_column_table().size());
  for (const ChaseColumn& column : chase_column_table()) {
    row.push_back({column.name, column.type, column.value(chase)});
  }
  return row;
}

Row chase_columns() {
  const Race race{.hunters = {{}}, .limits = {{}}};
  InstanceChases chases{};
  chases.results.resize(1);
  return chase_row({{}, race, Moves::four}, race, chases, 0);
}

std::string histogram_text(const Histogram& histogram) {
  std::string field;
  for (const auto& [least, count] : histogram.buckets()) {
    field += fmt::format("{}{}*{}", field.empty() ? "" : " ", least, count);
  }
  return field;
}

}  // namespace chase::experiments
