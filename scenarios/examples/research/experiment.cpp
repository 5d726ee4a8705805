// A race, a sweep and a report, from C++. Usage: experiment MAP SUITE FOLDER
#include <iostream>

#include "scenarios/chases/race.h"
#include "scenarios/report/report.h"
#include "scenarios/sweep/sweep.h"

int main(int argc, char** argv) try {
  if (argc != 4) return 2;
  const chase::Observer observer{.warning = [](const auto& text) { std::cerr << text << '\n'; }};

  const chase::RaceResult race = chase::run_race(
      {.map = argv[1], .hunters = {"mtscopa", "astar"}, .limits = {"none"}, .instances = 20},
      observer);
  for (std::size_t row = 0; row < race.summary.size(); ++row) {
    std::cout << race.summary.text(row, "hunter") << " caught "
              << race.summary.number(row, "captured").value_or(0) << '\n';
  }

  const chase::SweepSummary sweep = chase::run_sweep(
      {.suite = argv[2], .output = argv[3], .set = {R"(hunters=["mtscopa", "jps"])"}}, observer);
  std::cout << "swept " << sweep.rows << " chases\n";

  const chase::Report report = chase::make_report({.runs = argv[3]}, observer);
  const chase::ResultTable& ratios = report.tables.at("ratios");
  std::cout << ratios.text(0, "hunter") << " takes " << ratios.number(0, "rounds_ratio").value_or(0)
            << " times the rounds of " << report.baseline << "; see " << report.page << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
