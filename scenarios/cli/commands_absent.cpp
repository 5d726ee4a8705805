// The commands that chase-core lacks: all but build, run and completion.
#include <stdexcept>

#include "scenarios/cli/commands.h"

namespace chase::cli {
namespace {

std::unique_ptr<Command> absent() {
  throw std::invalid_argument("chase-core only builds databases and runs chases; use chase");
}

}  // namespace

std::unique_ptr<Command> convert_command() { return absent(); }
std::unique_ptr<Command> fetch_command() { return absent(); }
std::unique_ptr<Command> generate_map_command() { return absent(); }
std::unique_ptr<Command> generate_scenario_command() { return absent(); }
std::unique_ptr<Command> import_command() { return absent(); }
std::unique_ptr<Command> info_command() { return absent(); }
std::unique_ptr<Command> list_command() { return absent(); }
std::unique_ptr<Command> merge_command() { return absent(); }
std::unique_ptr<Command> query_command() { return absent(); }
std::unique_ptr<Command> render_command() { return absent(); }
std::unique_ptr<Command> replay_command() { return absent(); }
std::unique_ptr<Command> report_command() { return absent(); }
std::unique_ptr<Command> simulate_command() { return absent(); }
std::unique_ptr<Command> sweep_command() { return absent(); }
std::unique_ptr<Command> verify_command() { return absent(); }

}  // namespace chase::cli
