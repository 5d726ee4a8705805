// The part of Simulation that gathers metrics.
#include <stdexcept>

#include "agents/simulation/simulation.h"
#include "agents/simulation/stuck_watch.h"
#include "cpd/support/text.h"

namespace chase::agents {
namespace {

constexpr double kNone = std::numeric_limits<double>::quiet_NaN();

class Slots final : public Report {
 public:
  Slots(std::span<const Metric> declared, std::span<double> values)
      : declared_(declared), values_(values) {}

  void set(std::string_view metric, double value) override {
    const auto found = std::ranges::find(declared_, metric, &Metric::name);
    if (found == declared_.end()) throw std::logic_error(concat("undeclared metric ", metric));
    values_[found - declared_.begin()] = std::isfinite(value) ? value : kNone;
  }

 private:
  std::span<const Metric> declared_;
  std::span<double> values_;
};

void report_effort(const Effort& effort, Report& report) {
  const auto set = [&](std::string_view name, std::uint64_t value) {
    report.set(name, static_cast<double>(value));
  };
  set("decisions", effort.decisions);
  set("searches", effort.searches);
  set("expansions", effort.expansions);
  set("overruns", effort.overruns);
  if (effort.think_ns == 0) return;
  set("think_ns", effort.think_ns);
  set("net_think_ns", effort.net_think_ns());
  set("p50_move_ns", effort.move_ns.percentile(50));
  set("p99_move_ns", effort.move_ns.percentile(99));
  set("max_move_ns", effort.max_move_ns);
}

}  // namespace

const std::vector<Metric>& loop_metrics() {
  static const std::vector<Metric> metrics{
      {"agents", "how many there are"},
      {"roadmap_nodes", "samples and landmarks, for the widest group"},
      {"steps", "how many were taken"},
      {"time", "the same in the scene's time"},
      {"overlapping_starts", "agents that began inside an earlier one"},
      {"unreachable", "agents that have no way to their goal at the end"},
      {"stuck", "agents that, at the end, have long tried to go somewhere and not got away"},
      {"decisions", "one for each agent and step"},
      {"searches", "of the roadmap; the oracle needs none"},
      {"expansions", "in those searches, and hiding places scored"},
      {"overruns", "decisions that passed their limit"},
      {"think_ns", "all decisions, if the scene is timed or a limit is a time"},
      {"net_think_ns", "the same, less the time in which the system interrupted them"},
      {"p50_move_ns", "the median decision, likewise"},
      {"p99_move_ns", "the 99th percentile, likewise"},
      {"max_move_ns", "the longest decision, likewise"},
      {"build_seconds", "the world, the roadmap and the oracle"},
      {"run_seconds", "all steps"},
      {"steps_per_second", "their rate"},
  };
  return metrics;
}

std::vector<double> Simulation::plain_metrics() const {
  std::vector<double> values(scene_.metrics.size(), kNone);
  Slots own(loop_metrics(), values);
  std::size_t count = 0;
  for (const Group& group : groups_) count += group.members.size() - group.removed.size();
  own.set("agents", static_cast<double>(count));
  own.set("roadmap_nodes", static_cast<double>(roadmap_->node_count()));
  own.set("steps", steps_);
  own.set("time", time());
  own.set("overlapping_starts", static_cast<double>(overlapping_starts_));
  std::size_t unreachable = std::ranges::count_if(order_, [&](AgentId id) {
    return agents_.present(id) && agents_.led[id] == 0 && agents_.route[id].unreachable();
  });
  for_each_part([&](const Part& part) { unreachable += part.cut_off(*this); });
  own.set("unreachable", static_cast<double>(unreachable));
  own.set("stuck", static_cast<double>(stuck_watch_->count(*this)));
  report_effort(effort(), own);
  own.set("build_seconds", timeline_.build_seconds());
  own.set("run_seconds", run_seconds_);
  own.set("steps_per_second", steps_ / run_seconds_);

  const auto ask = [&](const Part& part, const auto& chosen) {
    Slots slots(chosen.entry.metrics, std::span(values).subspan(chosen.first_metric));
    part.report(*this, slots);
  };
  for (const Group& group : groups_) ask(*group.behaviour, group.plan.behaviour);
  for (const auto& [part, chosen] : stages_) ask(*part, *chosen);
  return values;
}

void Simulation::sample_series() {
  if (scene_.series.metrics.empty() || steps_ % scene_.series.every != 0 || steps_ > scene_.steps) {
    return;
  }
  const std::vector<double> values = plain_metrics();
  for (const std::size_t metric : scene_.series.metrics) samples_.push_back(values[metric]);
}

std::vector<double> Simulation::metrics() const {
  std::vector<double> values = plain_metrics();
  const Series& series = scene_.series;
  // The times that the run has not come to get the latest value.
  for (std::size_t i = 0; !series.metrics.empty() && series.first_metric + i < values.size(); ++i) {
    values[series.first_metric + i] =
        i < samples_.size() ? samples_[i] : values[series.metrics[i % series.metrics.size()]];
  }
  return values;
}

}  // namespace chase::agents
