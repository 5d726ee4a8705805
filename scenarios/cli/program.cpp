#include "scenarios/program.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <new>
#include <stdexcept>

#include <fmt/core.h>

#include "cpd/support/error.h"
#include "cpd/support/out_of_memory.h"
#include "cpd/support/text.h"
#include "scenarios/cli/command_line.h"
#include "scenarios/cli/completion.h"
#include "scenarios/cli/output.h"
#include "scenarios/cli/signals.h"
#include "scenarios/sweep/cluster.h"

namespace chase::cli {
namespace {

using CommandMaker = std::function<std::unique_ptr<Command>()>;

struct Entry {
  std::string_view name;
  std::string_view summary;
  CommandMaker make;
  std::map<std::string, CommandMaker> kinds{};  // if it has any, its first word is one of them
};
using Commands = std::vector<Entry>;

Commands commands_of(const std::string& program) {
  return {
      {"run", "race hunters against a prey, under limits on each move", run_command},
      {"simulate", "play a scene of pursuit, flocks, crowds or predators", simulate_command},
      {"sweep", "run a suite of experiments, over cores or MPI ranks", sweep_command},
      {"report", "make the tables and figures of a sweep", report_command},
      {"replay", "make a page or an animation from a trace", replay_command},
      {"render", "draw a map, and the first moves from one cell", render_command},
      {"list", "show the hunters, prey and behaviours, with their parameters", list_command},
      {"build", "build the compressed path database of a map or a graph", build_command},
      {"query", "ask a database for paths and distances", query_command},
      {"verify", "check a database against plain searches and published costs", verify_command},
      {"info", "describe a map, a scenario, a graph or a database", info_command},
      {"convert", "write a database in the compact or the mapped form", convert_command},
      {"merge", "join the shards of a build", merge_command},
      {"generate",
       "make a map or a scenario",
       {},
       {{"map", generate_map_command}, {"scen", generate_scenario_command}}},
      {"fetch", "download a set of movingai maps", fetch_command},
      {"import", "make a map from a picture or a ROS occupancy grid", import_command},
      {"completion", "print the completion script of bash, zsh or fish",
       [program] { return completion_command(program); }},
  };
}

std::string overview(const Commands& commands) {
  std::string text =
      "Chase: moving-target search with compressed path databases.\n\n"
      "Usage: chase COMMAND [ARGUMENTS]\n\nCommands:\n";
  for (const Entry& command : commands) {
    text += fmt::format("  {:<12}{}\n", command.name, command.summary);
  }
  return text +
         "\n'chase COMMAND --help' explains a command; 'chase --version' gives the version.\n";
}

Completions complete_command(const Commands& commands, std::string_view typed) {
  Completions names;
  for (const Entry& command : commands) {
    names.items.push_back({std::string(command.name), std::string(command.summary)});
  }
  if (typed.starts_with('-'))
    names.items = {{"--help", "list the commands"}, {"--version", "show the version"}};
  return names;
}

Completions complete_line(const Commands& commands, const Words& before, std::string_view typed) {
  if (before.empty() || before == Words{"help"}) return complete_command(commands, typed);
  const auto command = std::ranges::find(commands, before.front(), &Entry::name);
  if (command == commands.end()) return {};
  if (command->kinds.empty())
    return complete_word(command->make()->syntax(), {before.begin() + 1, before.end()}, typed);
  Completions kinds;
  for (const auto& [kind, make] : command->kinds) {
    if (before.size() == 1) {
      kinds.items.push_back({kind});
    } else if (before[1] == kind) {
      return complete_word(make()->syntax(), {before.begin() + 2, before.end()}, typed);
    }
  }
  return kinds;
}

ExitCode run_entry(const Entry& entry, const Words& words) {
  if (entry.kinds.empty()) return run_with_words(std::string(entry.name), *entry.make(), words);
  const std::string first = words.empty() ? "" : words.front();
  Words kinds;
  for (const auto& [kind, make] : entry.kinds) {
    const std::string name = concat(entry.name, ' ', kind);
    if (first == kind) return run_with_words(name, *make(), {words.begin() + 1, words.end()});
    if (first == "--help" || first == "-h") {
      print(kinds.empty() ? "" : "\n");
      run_with_words(name, *make(), {first});
    }
    kinds.push_back(kind);
  }
  if (first == "--help" || first == "-h") return ExitCode::done;
  if (words.empty())
    throw std::invalid_argument(
        concat("say what to ", entry.name, ": ", kinds.front(), " or ", kinds.back()));
  throw std::invalid_argument(unknown_name("kind of file", first, kinds));
}

ExitCode dispatch(const Commands& commands, const Words& words) {
  if (words.empty()) {
    print_aside(overview(commands));
    return ExitCode::usage;
  }
  const std::string& name = words.front();
  Words rest(words.begin() + 1, words.end());
  if (name == "help" && !rest.empty()) {
    rest.emplace_back("--help");
    if (rest.front() != "help") return dispatch(commands, rest);
  }
  if (name == "--help" || name == "-h" || name == "help") {
    print(overview(commands));
    return ExitCode::done;
  }
  if (name == "--version") {
    print("chase " CHASE_VERSION "\n");
    return ExitCode::done;
  }
  if (name == "__complete" && !rest.empty()) {
    print_completions(complete_line(commands, {rest.begin(), rest.end() - 1}, rest.back()),
                      rest.back());
    return ExitCode::done;
  }
  if (name.starts_with('-'))
    throw std::invalid_argument(unknown_name("option", name, {"--help", "--version"}));
  std::vector<std::string> names;
  for (const Entry& command : commands) {
    if (command.name == name) return run_entry(command, rest);
    names.emplace_back(command.name);
  }
  throw std::invalid_argument(unknown_name("command", name, names));
}

// Or the next file to be opened would take a closed stream's number, and get what is printed.
void fill_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // The wrong way round, so that its use still fails.
    if (::fcntl(stream, F_GETFD) < 0)
      ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

ExitCode report(ExitCode code, std::string_view message) {
  print_aside(fmt::format("chase: {}\n", message));
  return code;
}

ExitCode run_and_report(const std::function<ExitCode()>& work) {
  try {
    const ExitCode code = work();
    finish_output();
    return code;
  } catch (const sweep::AnotherRankFailed&) {
    return ExitCode::done;  // mpirun gives the exit code of the one that did
  } catch (const std::invalid_argument& error) {
    return report(ExitCode::usage, error.what());
  } catch (const InputError& error) {
    return report(ExitCode::bad_input, error.what());
  } catch (const OutOfMemory& error) {
    return report(ExitCode::failure, error.what());
  } catch (const std::bad_alloc&) {
    return report(ExitCode::failure, "out of memory");
  } catch (const std::exception& error) {
    return report(ExitCode::failure, error.what());
  } catch (...) {
    return report(ExitCode::failure, "something was thrown that is no std::exception");
  }
}

}  // namespace

int run_guarded(const std::function<ExitCode()>& work) {
  fill_closed_streams();
  const SignalGuard signals;
  return static_cast<int>(run_and_report(work));
}

}  // namespace chase::cli

int chase::run_program(int argc, const char* const* argv) {
  const std::string name = argc > 0 ? std::filesystem::path(argv[0]).filename() : "chase";
  const cli::Words words(argv + std::min(argc, 1), argv + argc);
  return cli::run_guarded([&] { return dispatch(cli::commands_of(name), words); });
}
