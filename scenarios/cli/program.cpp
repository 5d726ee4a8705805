#include "scenarios/program.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <new>
#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cpd/support/error.h"
#include "cpd/support/instruction_set.h"
#include "cpd/support/out_of_memory.h"
#include "cpd/support/text.h"
#include "scenarios/cli/completion.h"
#include "scenarios/cli/signals.h"
#include "scenarios/sweep/cluster.h"

namespace chase::cli {
namespace {

struct Entry {
  std::string name;
  std::string summary;                               // none for a name of two words
  std::function<std::unique_ptr<Command>()> make{};  // none for the first of those words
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
      {"generate", "make a map or a scenario"},
      {"generate map", "", generate_map_command},
      {"generate scen", "", generate_scenario_command},
      {"fetch", "download a set of movingai maps", fetch_command},
      {"import", "make a map from a picture or a ROS occupancy grid", import_command},
      {"completion", "print the completion script of bash, zsh or fish",
       [program] { return completion_command(program); }},
  };
}

// Takes the first words while they lead to a command. Null if they stop short of one, or stray;
// `next` then holds the words that might have followed `start`.
struct Route {
  Route(const Commands& commands, Words& words) {
    while (entry == nullptr && !words.empty()) {
      const auto found = std::ranges::find(commands, start + words.front(), &Entry::name);
      if (found == commands.end()) break;
      words.erase(words.begin());
      start = found->name + ' ';
      if (found->make) entry = &*found;
    }
    for (const auto& [name, summary, make] : commands) {
      if (name.starts_with(start) && name.find(' ', start.size()) == std::string::npos)
        next.push_back({name.substr(start.size()), summary});
    }
  }

  const Entry* entry = nullptr;
  std::string start;
  std::vector<options::Suggestion> next;
};

std::string overview(const Route& top) {
  std::string text =
      "Chase: moving-target search with compressed path databases.\n\n"
      "Usage: chase COMMAND [ARGUMENTS]\n\nCommands:\n";
  for (const auto& command : top.next)
    text += fmt::format("  {:<12}{}\n", command.name, command.summary);
  return text +
         "\n'chase COMMAND --help' explains a command; 'chase --version' gives the version.\n" +
         fmt::format("Vector instructions: {} (CHASE_INSTRUCTION_SET chooses from {}).\n",
                     instruction_set(), fmt::join(instruction_sets(), ", "));
}

Completions complete_line(const Commands& commands, Words before, std::string_view typed) {
  if (before == Words{"help"}) before.clear();
  const Route route(commands, before);
  if (route.entry != nullptr) return complete_word(route.entry->make()->syntax(), before, typed);
  if (!before.empty()) return {};
  if (!route.start.empty() || !typed.starts_with('-')) return {.items = route.next};
  return {.items = {{"--help", "list the commands"}, {"--version", "show the version"}}};
}

void print_help(const Commands& commands, const Route& route) {
  if (route.start.empty()) return print(overview(route));
  for (const auto& word : route.next) {
    const Entry& entry = *std::ranges::find(commands, route.start + word.name, &Entry::name);
    print(&word == route.next.data() ? "" : "\n");
    run_with_words(entry.name, *entry.make(), {"--help"});
  }
}

ExitCode dispatch(const Commands& commands, Words words) {
  instruction_set();  // a bad choice then fails here, and not in each of a sweep's jobs
  while (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const Route route(commands, words);
  if (route.entry != nullptr) return run_with_words(route.entry->name, *route.entry->make(), words);
  const bool at_top = route.start.empty();
  const std::string word = words.empty() ? "" : words.front();
  Words names;
  for (const auto& command : route.next) names.push_back(command.name);
  if (word == "--help" || word == "-h") {
    print_help(commands, route);
  } else if (!at_top) {
    throw std::invalid_argument(words.empty() ? concat("say what to ", trim(route.start), ": ",
                                                       names.front(), " or ", names.back())
                                              : unknown_name("kind of file", word, names));
  } else if (words.empty()) {
    print_aside(overview(route));
    return ExitCode::usage;
  } else if (word == "--version") {
    print("chase " CHASE_VERSION "\n");
  } else if (word == "__complete" && words.size() > 1) {
    print_completions(complete_line(commands, {words.begin() + 1, words.end() - 1}, words.back()),
                      words.back());
  } else {
    throw std::invalid_argument(word.starts_with('-')
                                    ? unknown_name("option", word, {"--help", "--version"})
                                    : unknown_name("command", word, names));
  }
  return ExitCode::done;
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
