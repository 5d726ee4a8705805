#include "scenarios/cli/program.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <new>
#include <stdexcept>

#include <fmt/core.h>

#include "cpd/support/error.h"
#include "cpd/support/out_of_memory.h"
#include "cpd/support/text.h"
#include "scenarios/cli/commands.h"
#include "scenarios/cli/completion.h"
#include "scenarios/cli/output.h"
#include "scenarios/cli/signals.h"
#include "scenarios/sweep/cluster.h"

namespace chase::cli {
namespace {

struct Command {
  std::string_view name;
  std::string_view summary;
  CommandFunction run;
  Words kinds{};  // if it has any, its first word is one of them, and each has its own syntax
};
using Commands = std::vector<Command>;

Commands commands_of(const std::string& program) {
  return {
      Command{"run", "race hunters against a prey, under limits on each move", run_command},
      Command{"simulate", "play a scene of pursuit, flocks, crowds or predators", simulate_command},
      Command{"sweep", "run a suite of experiments, over cores or MPI ranks", sweep_command},
      Command{"report", "make the tables and figures of a sweep", report_command},
      Command{"replay", "make a page or an animation from a trace", replay_command},
      Command{"render", "draw a map, and the first moves from one cell", render_command},
      Command{"list", "show the hunters, prey and behaviours, with their parameters", list_command},
      Command{"build", "build the compressed path database of a map or a graph", build_command},
      Command{"query", "ask a database for paths and distances", query_command},
      Command{"verify", "check a database against plain searches and published costs",
              verify_command},
      Command{"info", "describe a map, a scenario, a graph or a database", info_command},
      Command{"convert", "write a database in the compact or the mapped form", convert_command},
      Command{"merge", "join the shards of a build", merge_command},
      Command{"generate", "make a map or a scenario", generate_command, {"map", "scen"}},
      Command{"fetch", "download a set of movingai maps", fetch_command},
      Command{"import", "make a map from a picture or a ROS occupancy grid", import_command},
      Command{"completion", "print the completion script of bash, zsh or fish",
              [program](const Words& words) { return completion_command(program, words); }},
  };
}

std::string overview(const Commands& commands) {
  std::string text =
      "Chase: moving-target search with compressed path databases.\n\n"
      "Usage: chase COMMAND [ARGUMENTS]\n\nCommands:\n";
  for (const Command& command : commands) {
    text += fmt::format("  {:<12}{}\n", command.name, command.summary);
  }
  return text +
         "\n'chase COMMAND --help' explains a command; 'chase --version' gives the version.\n";
}

Completions complete_command(const Commands& commands, std::string_view typed) {
  Completions names;
  for (const Command& command : commands) {
    names.items.push_back({std::string(command.name), std::string(command.summary)});
  }
  if (typed.starts_with('-'))
    names.items = {{"--help", "list the commands"}, {"--version", "show the version"}};
  return names;
}

Completions complete_line(const Commands& commands, const Words& before, std::string_view typed) {
  if (before.empty() || before == Words{"help"}) return complete_command(commands, typed);
  const auto command = std::ranges::find(commands, before.front(), &Command::name);
  if (command == commands.end()) return {};
  const std::ptrdiff_t kind_words = command->kinds.empty() ? 0 : 1;
  if (std::ssize(before) == kind_words) {
    Completions kinds;
    for (const std::string& kind : command->kinds) kinds.items.push_back({kind});
    return kinds;
  }
  if (kind_words > 0 && std::ranges::count(command->kinds, before[1]) == 0) return {};
  const auto rest = before.begin() + 1 + kind_words;
  const Syntax syntax = syntax_of([&](const std::string& word) {
    Words words(before.begin() + 1, rest);
    words.push_back(word);
    command->run(words);
  });
  return complete_word(syntax, {rest, before.end()}, typed);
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
  for (const Command& command : commands) {
    if (command.name == name) return command.run(rest);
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

ExitCode run_and_report(const CommandFunction& command, const Words& words) {
  try {
    const ExitCode code = command(words);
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

int run_guarded(const CommandFunction& command, const Words& words) {
  fill_closed_streams();
  const SignalGuard signals;
  return static_cast<int>(run_and_report(command, words));
}

int run_program(const Words& words, const std::string& name) {
  return run_guarded([&](const Words& all) { return dispatch(commands_of(name), all); }, words);
}

int run_main(int argc, const char* const* argv) {
  if (argc == 0) return run_program({});
  return run_program({argv + 1, argv + argc}, std::filesystem::path(argv[0]).filename());
}

}  // namespace chase::cli
