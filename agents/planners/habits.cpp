#include "agents/planners/habits.h"

#include "cpd/harness/argument_readers.h"
#include "cpd/harness/setting.h"

namespace chase::agents {
namespace {

constexpr float kUpright = 90;

std::vector<Parameter> habit_parameters() {
  return {Parameter::flag("planned", "if false, agents keep to the oracle", true),
          Parameter::real("aim_distance", "how far along its path an agent may aim", 5, 0.1, 1e4),
          Parameter::real("comfort", "mang: a narrower gap costs more", 1, 0.01, 1e4),
          Parameter::real("shyness", "mang: the added cost of a way with no gap", 4, 0, 1e4),
          Parameter::real("crowding", "aero: the added cost for each unit of density", 2, 0, 1e4),
          Parameter::real("lane", "aero: how far right it keeps when others come", 0.6, 0, 1e3),
          Parameter::real("climb", "aero: the length that a unit of ascent is worth", 0, 0, 1e4),
          Parameter::real("steepest", "aero: degrees of slope that it can manage", kUpright, 0,
                          kUpright),
          Parameter::flag("vehicle", "aero: it bends the links of those who are not", false)};
}

Habits habits_from(const Arguments& arguments) {
  const float steepest = arguments.real("steepest");
  return {.planned = arguments.flag("planned"),
          .aim_distance = arguments.real("aim_distance"),
          .comfort = arguments.real("comfort"),
          .shyness = arguments.real("shyness"),
          .crowding = arguments.real("crowding"),
          .lane = arguments.real("lane"),
          .climb = arguments.real("climb"),
          .steepest = steepest < kUpright ? std::tan(radians(steepest)) : kInfinity,
          .vehicle = arguments.flag("vehicle")};
}

void check_groups(const Setting& tables) {
  for (const Setting* table : tables.items()) {
    read_arguments(*table, habit_parameters(), {"name"});
    table->at("name").text();
  }
}

}  // namespace

std::vector<Parameter> with_habit_parameters(std::vector<Parameter> others) {
  for (const Parameter& parameter : habit_parameters()) others.push_back(parameter);
  others.push_back(Parameter::value("group", "a group's own values of the keys from planned on",
                                    "[{ name = GROUP, ... }, ...]", check_groups, false));
  return others;
}

std::vector<Habits> read_habits(const Scene& scene, const Arguments& arguments) {
  std::vector<Habits> habits(scene.groups.size(), habits_from(arguments));
  const Setting* tables = arguments.given("group");
  if (tables == nullptr) return habits;
  std::vector<Parameter> inherited = habit_parameters();
  for (Parameter& parameter : inherited) parameter.fallback = arguments.at(parameter.name);
  std::vector<bool> seen(habits.size());
  for (const Setting* table : tables->items()) {
    const Setting& name = table->at("name");
    const GroupId group = find_group(scene, name);
    if (seen[group]) name.fail(concat("two planner.group tables name ", quote(name.text())));
    seen[group] = true;
    habits[group] = habits_from(read_arguments(*table, inherited, {"name"}));
  }
  return habits;
}

}  // namespace chase::agents
