#pragma once

#include <string>

#include "scenarios/chases/play_race.h"

namespace chase::cli {

void print_run_table(const std::string& map, const experiments::RaceRecord& report);
void print_run_json(const std::string& map, const experiments::RaceRecord& report);

}  // namespace chase::cli
