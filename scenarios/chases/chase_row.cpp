#include "scenarios/chases/chase_row.h"

#include <fmt/format.h>

#include "scenarios/chases/race_options.h"

namespace chase::experiments {
namespace {

Field cost_field(const char* name, std::optional<double> cost) {
  return {name, Field::Type::number, cost ? fmt::format("{:.6f}", *cost) : ""};
}

std::vector<ChaseField> fields_of(const RaceSource& source, const Race& race,
                                  const InstanceChases& chases, std::size_t hunter) {
  using enum ChaseField::Role;
  const mts::ChaseResult& result = chases.results[hunter];
  const Effort& effort = result.effort;
  std::vector<ChaseField> row{
      {{"map", source.map}, label, "as it was typed"},
      {{"instance", chases.instance.index},
       instance,
       "the scenario's row, or the seeded pair's number, from 0"},
      {{"hunter", race.hunters[hunter].name}, label, "as it was typed, with its parameters"},
      {{"prey", race.prey.name}, setting, "likewise"},
      {{"limit", race.limits[chases.limit].name}, label, "on each decision, as it was typed"},
      {cost_field("start_distance", chases.start_distance), outcome,
       "the cost of a shortest path between the starts; empty without one"},
      {{"seed", race.seed}, instance, "the value of --seed"},
      {{"connectivity", static_cast<int>(source.moves)}, setting, "the value of --moves", true},
      {{"overrun_mode", name_of(race.overrun)}, setting, "the value of --overrun", true},
      {{"outcome", name_of(result.outcome)}, outcome, "how the chase ended"},
      {{"captured", result.outcome == mts::Outcome::captured ? 1 : 0},
       outcome,
       "1 if every prey was caught"},
      {{"moves", result.walked.steps()}, measure, "the hunters' steps; staying is none"},
      {{"rounds", result.rounds}, measure, "all, forfeited or not"},
      {cost_field("path_cost", result.walked.cost() + result.surcharge), measure,
       "the cost of the hunters' steps, raised costs included"},
      {{"searches", effort.searches},
       measure,
       "as the hunter counts them; one of I-ARA* has all its iterations"},
      {{"expansions", effort.expansions}, measure, "in those searches"},
      {{"setup_ns", effort.setup_ns}, measure, "the reset before the chase, with any foresight"},
      {{"think_ns", effort.think_ns}, measure, "all decisions, in wall time"},
      {{"max_move_ns", effort.max_move_ns}, measure, "the longest decision, likewise"},
      {{"overruns", effort.overruns},
       measure,
       "decisions that passed their limit, interruptions aside"},
      {{"decisions", effort.decisions}, measure, "how often a hunter was asked for a move"},
      {{"forfeited_rounds", result.forfeited_rounds}, measure, "rounds that late moves cost"},
      {{"max_rounds", chases.max_rounds}, instance, "the round cap"},
      {{"scenario", source.scenario}, instance, "the value of --scen"},
      {{"passable", source.passable}, label, "the value of --passable"},
      {{"hunter_x", chases.instance.start.x},
       instance,
       "the column in which the first hunter starts"},
      {{"hunter_y", chases.instance.start.y}, instance, "its row"},
      {{"prey_x", chases.instance.goal.x}, instance, "the column in which the first prey starts"},
      {{"prey_y", chases.instance.goal.y}, instance, "its row"},
      {{"failure", result.failure}, outcome, "why the hunter failed"},
      {{"move_ns_histogram", histogram_text(effort.move_ns)},
       measure,
       "LEAST*COUNT for each bucket of decisions; add equal buckets to merge rows"}};
  row.insert(row.end(), source.recorded.begin(), source.recorded.end());
  row.insert(
      row.end(),
      {{{"prey_caught", result.prey_caught}, measure, "how many prey were caught"},
       {{"assign_ns", effort.assign_ns},
        measure,
        "the time to choose targets, which think_ns leaves out"},
       {{"interruptions", effort.interruptions}, measure, "decisions that the system held up"},
       {{"interrupted_ns", effort.interrupted_ns}, measure, "how much of think_ns that took"},
       {{kVersionColumn, kCsvVersion}, label, "the version of these columns"}});
  return row;
}

}  // namespace

RaceSource::RaceSource(RaceOptions options, const Race& race, Moves world_moves)
    : map(options.map), scenario(options.scen), passable(options.passable), moves(world_moves) {
  using Kind = options::Option::Kind;
  options.assign_by = race.conditions.teamwork.by_search ? AssignBy::search : AssignBy::database;
  for (const options::Option& option : race_table(options)) {
    if (!option.is_recorded) continue;
    Field::Type type = option.kind == Kind::whole ? Field::Type::whole : Field::Type::text;
    if (option.kind == Kind::number) type = Field::Type::number;
    recorded.push_back({{option.key(), type, option.text()},
                        ChaseField::Role::setting,
                        {},
                        option.suggest || option.kind == Kind::flag});
  }
}

Row chase_row(const RaceSource& source, const Race& race, const InstanceChases& chases,
              std::size_t hunter) {
  const std::vector<ChaseField> fields = fields_of(source, race, chases, hunter);
  return {fields.begin(), fields.end()};
}

const std::vector<ChaseField>& chase_fields() {
  static const Race race{.hunters = {{}}, .limits = {{}}};
  static const auto fields = fields_of({{}, race, Moves::four}, race, {.results = {{}}}, 0);
  return fields;
}

std::string histogram_text(const Histogram& histogram) {
  std::string field;
  for (const auto& [least, count] : histogram.buckets()) {
    field += fmt::format("{}{}*{}", field.empty() ? "" : " ", least, count);
  }
  return field;
}

}  // namespace chase::experiments
