#include "scenarios/experiments/chase_row.h"

#include <fmt/core.h>

namespace chase::experiments {
namespace {

Field text(const char* column, std::string_view value) {
  return {column, Field::Type::text, std::string(value)};
}

template <class Whole>
Field whole(const char* column, Whole value) {
  return {column, Field::Type::whole, std::to_string(value)};
}

Field radius(const char* column, std::optional<std::int32_t> value) {
  return {column, Field::Type::whole, value ? std::to_string(*value) : ""};
}

Field cost(const char* column, std::optional<double> value) {
  return {column, Field::Type::number, value ? fmt::format("{:.6f}", *value) : ""};
}

std::string histogram_text(const Histogram& histogram) {
  std::string field;
  for (const auto& [least, count] : histogram.buckets()) {
    field += fmt::format("{}{}*{}", field.empty() ? "" : " ", least, count);
  }
  return field;
}

}  // namespace

Row chase_row(const RaceSource& source, const Race& race, const Heat& heat, std::size_t hunter) {
  const mts::ChaseResult& result = heat.results[hunter];
  const Effort& effort = result.effort;
  const auto& [teamwork, upheaval, senses] = race.conditions;
  return {text("map", source.map),
          whole("instance", heat.instance.index),
          text("hunter", race.hunters[hunter].name),
          text("prey", race.prey.name),
          text("limit", race.limits[heat.limit].name),
          cost("start_distance", heat.start_distance),
          whole("seed", race.seed),
          whole("connectivity", static_cast<int>(source.moves)),
          text("overrun_mode", name_of(race.overrun)),
          text("outcome", name_of(result.outcome)),
          whole("captured", result.outcome == mts::Outcome::captured ? 1 : 0),
          whole("moves", result.walked.steps()),
          whole("rounds", result.rounds),
          cost("path_cost", result.walked.cost() + result.surcharge),
          whole("searches", effort.searches),
          whole("expansions", effort.expansions),
          whole("setup_ns", effort.setup_ns),
          whole("think_ns", effort.think_ns),
          whole("max_move_ns", effort.max_move_ns),
          whole("overruns", effort.overruns),
          whole("decisions", effort.decisions),
          whole("forfeited_rounds", result.forfeited_rounds),
          whole("max_rounds", heat.max_rounds),
          text("scenario", source.scenario),
          text("passable", source.passable),
          whole("hunter_x", heat.instance.start.x),
          whole("hunter_y", heat.instance.start.y),
          whole("prey_x", heat.instance.goal.x),
          whole("prey_y", heat.instance.goal.y),
          text("failure", result.failure),
          text("move_ns_histogram", histogram_text(effort.move_ns)),
          whole("hunter_count", race.hunter_count),
          whole("prey_count", race.prey_count),
          text("assign", name_of(teamwork.objective)),
          whole("reassign", teamwork.period),
          text("assign_by", teamwork.by_search ? "search" : "database"),
          text("events", source.events),
          {"closed", Field::Type::number, fmt::format("{}", upheaval.closed_share)},
          whole("churn", upheaval.churn),
          whole("churn_rounds", upheaval.churn_rounds),
          whole("churn_cost", upheaval.churn_cost),
          radius("sensor", senses.sensor),
          radius("sight", senses.sight),
          whole("prey_caught", result.prey_caught),
          whole("assign_ns", effort.assign_ns),
          whole("interruptions", effort.interruptions),
          whole("interrupted_ns", effort.interrupted_ns),
          version_field()};
}

Row chase_columns() {
  Race race;
  race.hunters.resize(1);
  race.limits.resize(1);
  Heat heat{};
  heat.results.resize(1);
  return chase_row({}, race, heat, 0);
}

}  // namespace chase::experiments
