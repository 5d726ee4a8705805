#include "scenarios/chases/race_options.h"
#include "scenarios/cli/commands.h"
#include "scenarios/cli/run_output.h"
#include "scenarios/cli/terminal.h"

namespace chase::cli {
namespace {

struct RunCommand final : Command {
  Syntax syntax() override {
    return {
        options::file("MAP", race.map, ""),
        "Races hunters against a prey, under limits on each move. 'chase list' shows the hunters\n"
        "and the prey, with their parameters.",
        "chase run maps/rooms.map --hunters mtscopa,iara:eps=3 --limits 3us,500exp --csv runs.csv",
        experiments::run_table(race) + options::Table{json_option()}};
  }

  ExitCode run(const options::Table& /*given*/) override {
    const auto show = [&](const experiments::RaceRecord& record) {
      (json ? print_run_json : print_run_table)(race.map, record);
    };
    experiments::play_race(race, {.forgives_constructors = true, .on_end = show}, terminal());
    return ExitCode::done;
  }

  RaceOptions race;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }

}  // namespace chase::cli
