#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "cpd/support/text.h"
#include "scenarios/report/chase_report.h"
#include "scenarios/results/numerals.h"

namespace chase::report {
namespace {

/// A hunter among those of one setting, place and limit.
struct Entrant {
  const Group* group;
  Cell rounds;
  Cell time;

  bool beats(const Entrant& other) const {
    const double fewer = other.rounds.number.value - rounds.number.value;
    const double sooner = other.time.number.value - time.number.value;
    return fewer >= 0 && sooner >= 0 && fewer + sooner > 0;
  }
  bool is_placed() const { return !std::isnan(rounds.number.value + time.number.value); }
};

using Rivals = std::vector<Entrant>;

// One that sat out a map might lead only because its rivals played there.
void set_aside_absentees(Rivals& rivals) {
  std::set<std::size_t> maps;
  for (const Entrant& one : rivals) {
    for (const auto& pair : one.group->pairs) maps.insert(pair.map);
  }
  for (Entrant& one : rivals) {
    const auto is_ranked = [&](const Batch* batch) { return maps.contains(batch->map); };
    if (std::ranges::count_if(one.group->batches, is_ranked) < std::ssize(maps))
      one.rounds = one.time = kNone;
  }
}

// By setting, place and limit, each with the fewest rounds first, and of those the least thinking.
std::vector<Rivals> rivals_of(const GroupedRuns& grouped, Level level) {
  std::map<std::array<std::size_t, 3>, Rivals> by_key;
  for (const Group& group : grouped.at(level)) {
    const auto ratio = [&](std::size_t measure) {
      const experiments::Comparison& one = group.matchup.charged[measure];
      return grouped.is_baseline(group) ? Cell(1.0) : Cell(one.ratio, one.bound);
    };
    by_key[{group.setting, group.place, group.limit}].push_back(
        {&group, ratio(experiments::by_rounds), ratio(experiments::by_time)});
  }
  std::vector<Rivals> all;
  for (auto& [key, rivals] : by_key) {
    set_aside_absentees(rivals);
    std::ranges::stable_sort(rivals, {}, [](const Entrant& one) {
      return std::pair(std::fmin(one.rounds.number.value, HUGE_VAL),
                       std::fmin(one.time.number.value, HUGE_VAL));
    });
    all.push_back(std::move(rivals));
  }
  return all;
}

bool is_on_front(const Entrant& one, const Rivals& rivals) {
  return one.is_placed() &&
         std::ranges::none_of(rivals, [&](const Entrant& other) { return other.beats(one); });
}

// Rounds run along x, since many hunters tie in them, and their names then stand one above another.
Panel front_panel(const ChaseRuns& runs, const Rivals& rivals) {
  const std::string& limit = runs.limits[rivals.front().group->limit].name;
  Panel panel{.title = concat("Limit: ", limit), .scope = Scope{}.of("limit", limit)};
  panel.series.push_back({"Pareto front", 0, Style::dashed_line, {}, Scope{}.pooling("hunter")});
  for (const Entrant& one : rivals) {
    if (!one.is_placed()) continue;
    const std::string& hunter = runs.hunters[one.group->hunter];
    const Point point{{one.rounds.number.value}, {one.time.number.value}, hunter};
    const bool on_front = is_on_front(one, rivals);
    const bool exact = one.rounds.bound == experiments::Bound::exact;
    if (on_front) panel.series.front().points.push_back({point.x, point.y});
    panel.series.push_back({exact ? "" : "a bound or an estimate, since prey escaped",
                            on_front && exact ? 0 : kPlainInk,
                            exact ? Style::marks : Style::hollow_marks,
                            {point},
                            Scope{}.of("hunter", hunter)});
  }
  return panel;
}

// A few slow hunters would squeeze all the others into a line, so they are drawn at the edge.
void pull_in_stragglers(Figure& figure) {
  constexpr double kNearestEdge = 1.2;
  std::vector<Point*> points;
  std::vector<double> rounds;
  for (Panel& panel : figure.panels) {
    for (Series& series : panel.series) {
      for (Point& point : series.points) {
        points.push_back(&point);
        if (!point.label.empty()) rounds.push_back(point.x.value);
      }
    }
  }
  std::ranges::sort(rounds);
  const double quartile = rounds[3 * rounds.size() / 4];
  const double edge = std::max(kNearestEdge, quartile + 1.5 * (quartile - rounds.front()));
  for (Point* point : points) {
    if (point->x.value <= edge) continue;
    if (!point->label.empty()) point->label += " →" + experiments::number_text(point->x.value);
    point->x.value = edge;
  }
}

void add_ranks(Table& table, const GroupedRuns& grouped, Level level, const Rivals& rivals) {
  const std::string ratio = concat("Ratio to ", grouped.baseline, "; lower is better");
  for (const Entrant& one : rivals) {
    const double rounds = one.rounds.number.value;
    const auto ahead = std::ranges::count_if(
        rivals, [&](const Entrant& other) { return other.rounds.number.value < rounds; });
    start_row(table, grouped.runs, level, *one.group);
    table.put({"rank", "Rank", Format::count},
              std::isnan(rounds) ? kNone : static_cast<double>(ahead + 1));
    table.put({"rounds_ratio", "Rounds", Format::bounded, ratio}, one.rounds);
    table.put({"charged_time_ratio", "Thinking time", Format::bounded, ratio}, one.time);
    table.put({"captured_percent", "Captured, %", Format::percent},
              experiments::per(100 * one.group->tally.captured(), one.group->tally.chases));
    table.put({"overrun_percent", "Late, %", Format::percent}, one.group->overrun_percent);
    table.put({"pareto_front", "Pareto front", Format::text},
              std::string(is_on_front(one, rivals) ? "yes" : ""));
  }
}

}  // namespace

Section ranking_section(const GroupedRuns& grouped) {
  const ChaseRuns& runs = grouped.runs;
  const std::string ratios = concat("geometric means of paired ratios to ", grouped.baseline);
  Table ranks{"ranking", "Hunters by their rounds",
              concat("Rounds and thinking time are ", ratios,
                     ". A hunter is on the Pareto front if no other is as good "
                     "in both and better in one. Neighbours whose intervals overlap may differ "
                     "only by chance. One that sat out a map has no rank.")};
  // Two hunters need no ranking, since the summary has their ratio.
  if (runs.hunters.size() < 3) ranks.shown = Table::Shown::file_only;
  const Figure front{
      .name = "pareto",
      .title = "Thinking time against rounds",
      .caption =
          concat("Both are ", ratios,
                 ". The line joins the hunters that no other betters in both, though a small gap "
                 "may be chance. An arrow gives a ratio of rounds that lies beyond the panel."),
      .x = {.label = concat("Rounds / ", grouped.baseline, " (lower is better)")},
      .y = {.label = concat("Thinking time / ", grouped.baseline, " (lower is better)"),
            .log = true},
      .shared_x = true};
  Section section{"Ranking"};
  for (const Level level : kLevels) {
    Table& table = section.tables.emplace_back(table_for(level, runs, ranks, Finer::on_choice));
    for (const Rivals& rivals : rivals_of(grouped, level)) {
      add_ranks(table, grouped, level, rivals);
      if (!is_drawn(runs, level) || std::ranges::count_if(rivals, &Entrant::is_placed) < 3)
        continue;
      figure_for(section.figures, front, runs, level, *rivals.front().group)
          .panels.push_back(front_panel(runs, rivals));
    }
  }
  for (Figure& figure : section.figures) pull_in_stragglers(figure);
  return section;
}

}  // namespace chase::report
