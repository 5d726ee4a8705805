#include <algorithm>
#include <nlohmann/json.hpp>

#include "cpd/support/atomic_file.h"
#include "scenarios/cli/commands.h"
#include "scenarios/cli/job_arguments.h"
#include "scenarios/cli/map_arguments.h"
#include "scenarios/cli/output.h"
#include "scenarios/experiments/file_kind.h"
#include "scenarios/replay/animation.h"
#include "scenarios/replay/page.h"
#include "scenarios/replay/trace_file.h"

namespace chase::cli {
namespace {

Syntax replay_syntax() {
  return {"replay",
          {"TRACE"},
          "Turns a trace, from 'run --trace' or 'simulate --trace', into one page that plays it,\n"
          "or into an animated SVG.",
          "chase run maps/rooms.map --instances 3 --limits 30us --trace rooms.trace\n"
          "chase replay rooms.trace -o rooms.html",
          {required_output("FILE", "the replay to write: FILE.html or FILE.svg"),
           {"heat", "N", "for an SVG: the heat to show, from 0", "0"},
           {"storey", "N", "for an SVG: the storey to show, from 0", "0"},
           {"duration", "TIME", "for an SVG: the length of a loop", "12s"},
           json_option()}};
}

bool replay_is_svg(const CommandLine& line) {
  const std::string name = lower_case(line.text("output"));
  if (name.ends_with(".svg")) return true;
  if (!name.ends_with(".html") && !name.ends_with(".htm")) {
    CommandLine::reject("output", "the name must end in .html or .svg");
  }
  for (const std::string option : {"heat", "storey", "duration"}) {
    if (line.has(option)) CommandLine::reject(option, "it is for an SVG; a page has controls");
  }
  return false;
}

double loop_seconds(const CommandLine& line) {
  const double seconds = static_cast<double>(duration_argument(line, "duration").amount) / 1e9;
  if (seconds < 0.1) {
    CommandLine::reject(
        "duration", "expected a time of 0.1s or more, but found " + quote(line.text("duration")));
  }
  return seconds;
}

std::size_t most_agents(const Trace& trace) {
  std::size_t most = 0;
  for (const Trace::Take& take : trace.takes) {
    for (const Trace::Frame& frame : take.frames) most = std::max(most, frame.agents.size());
  }
  return most;
}

}  // namespace

ExitCode replay_command(const Words& words) {
  const auto line = CommandLine::parse(replay_syntax(), words);
  if (!line) return ExitCode::done;
  const bool svg = replay_is_svg(*line);
  const replay::AnimationOptions options{line->count("heat"), line->count("storey"),
                                         loop_seconds(*line)};
  const OutputClaim claim = check_output(*line, "output", {line->operand(0)});
  expect_kind(line->operand(0), experiments::FileKind::trace);
  const Trace trace = replay::read_trace(line->operand(0));

  const std::string bytes = svg ? replay::replay_svg(trace, options) : replay::replay_page(trace);
  write_file(line->text("output"), bytes);
  const std::size_t agents = most_agents(trace);
  if (svg && agents > replay::kMostAnimatedAgents) {
    warn(concat("an SVG shows ", replay::kMostAnimatedAgents, " agents, of up to ", agents,
                "; a page shows them all"));
  }
  print_fields({{"heats", replay::heat_names(trace).size()},
                {"takes", trace.takes.size()},
                {"agents", agents},
                {"file_bytes", bytes.size()}},
               line->has("json"));
  return ExitCode::done;
}

}  // namespace chase::cli
