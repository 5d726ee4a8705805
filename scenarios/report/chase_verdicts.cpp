#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "scenarios/report/chase_report.h"
#include "scenarios/report/chase_standing.h"
#include "scenarios/report/verdicts.h"

namespace chase::report {
namespace {

using experiments::by_rounds;
using experiments::by_time;

/// Hunters against the baseline, in one setting and place, and under one limit.
struct Contest {
  const Group* baseline = nullptr;  ///< None if it did not run there.
  std::vector<Standing> rivals{};

  std::size_t count(Stand stand) const {
    return std::ranges::count(rivals, stand, &Standing::overall);
  }

  /// Whose figures the verdict gives: the lowest in rounds, of those who beat the baseline if any.
  const Standing& featured() const {
    return *std::ranges::min_element(rivals, {}, [](const Standing& one) {
      return std::pair(one.overall != Stand::better,
                       std::fmin(one.group->matchup.charged[by_rounds].ratio.value, HUGE_VAL));
    });
  }
};

/// The same hunters under several limits. One verdict speaks of them all, with ranges.
using Contests = std::vector<Contest>;

template <class Value>
std::ranges::minmax_result<double> range_over(const Contests& contests, Value value_of) {
  std::vector<double> values;
  for (const Contest& one : contests) values.push_back(static_cast<double>(value_of(one)));
  return std::ranges::minmax(values);
}

template <class Value>
std::string range_text(const Contests& contests, Format format, Value value_of) {
  const auto [least, most] = range_over(contests, value_of);
  const std::string from = cell_text(least, format);
  const std::string to = cell_text(most, format);
  return from == to ? from : fmt::format("{} to {}", from, to);
}

// Of several p, it gives the one that is least in favour of what is said.
template <class Value>
std::string holm_range(const Contests& contests, Value p_of) {
  const auto [least, most] = range_over(contests, p_of);
  if (least == most) return holm_text(most);
  if (most < kSignificance) return holm_text(most, "≤");
  return least < kSignificance ? holm_text(most, "up to") : holm_text(least, "≥");
}

const experiments::Matchup& matchup_of(const Contest& contest) {
  return contest.featured().group->matchup;
}

std::string ratio_clause(const Contests& contests, std::size_t measure, Stand stand,
                         std::string_view of_what) {
  constexpr std::array kBounds{"", "at least ", "at most ", "an estimated "};
  constexpr std::array kDoubts{"", "", ", so it may be chance",
                               ", but uncaught chases leave it open",
                               ", but most pairs or maps point the other way"};
  const auto of = [&](const Contest& one) { return matchup_of(one).charged[measure]; };
  const experiments::Comparison first = of(contests.front());
  const auto ratio = [&](const Contest& one) { return of(one).ratio.value; };
  const auto [least, most] = range_over(contests, ratio);
  if (least == 1 && most == 1 && first.bound == experiments::Bound::exact)
    return fmt::format("the same {}", of_what);
  const bool single = contests.size() == 1;
  return fmt::format(
      "{}{} times the {}{} ({}{}{})", kBounds.at(static_cast<std::size_t>(first.bound)),
      single ? cell_text(first.ratio, Format::estimate)
             : range_text(contests, Format::number, ratio),
      of_what, first.by_sums ? " in sum" : "", single ? interval_clause(first.ratio) : "",
      holm_range(contests, [&](const Contest& one) { return of(one).holm_p; }),
      kDoubts.at(static_cast<std::size_t>(stand)));
}

class Judge {
 public:
  explicit Judge(const GroupedRuns& grouped) : grouped_(grouped) {
    for (const Group& group : grouped.by_map)
      on_map_[group.batches.front()] = Standing(group).overall;
  }

  std::vector<Paragraph> verdicts() && {
    for (const Level level : kLevels) {
      if (is_offered(runs_, level)) judge_level(level);
    }
    return std::move(verdicts_);
  }

 private:
  const std::string& name_of(const Standing& one) const { return runs_.hunters[one.group->hunter]; }

  // Who does better, if that is decided.
  std::string better_of(const Standing& one, Stand stand) const {
    if (!is_decided(stand)) return "";
    return stand == Stand::better ? name_of(one) : baseline_;
  }

  void judge_level(Level level) {
    std::map<std::pair<std::size_t, std::size_t>, std::map<std::size_t, Contest>> places;
    for (const Group& group : grouped_.at(level)) {
      Contest& contest = places[{group.setting, group.place}][group.limit];
      if (grouped_.is_baseline(group)) {
        contest.baseline = &group;
      } else {
        contest.rivals.emplace_back(group);
      }
    }
    for (const auto& [key, by_limit] : places) {
      Paragraph where{"", place_scope(runs_, level, key.second), "", runs_.settings[key.first]};
      if (runs_.settings.size() > 1) where.scope = where.scope.of("setting", where.subject);
      extend(where.subject, place_name(runs_, level, key.second));
      judge_place(where, by_limit);
    }
  }

  void judge_place(const Paragraph& where, const std::map<std::size_t, Contest>& by_limit) {
    Contests all;
    std::map<std::size_t, Contests> duels;
    for (const auto& [limit, contest] : by_limit) {
      if (!contest.rivals.empty()) all.push_back(contest);
      for (const Standing& one : contest.rivals)
        duels[one.group->hunter].push_back({contest.baseline, {one}});
    }
    judge_limits(where.subject, where.scope.pooling("hunter"), all);
    if (runs_.hunters.size() < 3) return;
    for (const auto& [hunter, contests] : duels)
      judge_limits(where.subject, where.scope.only_for("hunter", runs_.hunters[hunter]), contests);
  }

  // Limits whose verdicts would differ only in their figures share one.
  void judge_limits(const std::string& subject, const Scope& scope, const Contests& contests) {
    std::vector<Contests> alike;
    std::map<std::string, std::size_t> places;
    for (const Contest& contest : contests) {
      const auto [place, added] = places.try_emplace(wording_of(contest), alike.size());
      if (added) alike.emplace_back();
      alike[place->second].push_back(contest);
    }
    for (const Contests& some : alike) add(subject, scope.pooling("limit"), some);
    if (runs_.limits.size() == 1) return;
    for (const Contest& contest : contests)
      add(subject, scope.only_for("limit", limit_of(contest)), {contest});
  }

  std::string wording_of(const Contest& contest) const {
    const Standing& one = contest.featured();
    std::string key = fmt::format("{} {} {} {}", verdict_on(contest), name_of(one),
                                  contest.rivals.size(), static_cast<int>(one.overall));
    for (const auto& [measure, stand] : {std::pair(by_rounds, one.rounds), {by_time, one.time}}) {
      const experiments::Comparison& comparison = one.group->matchup.charged[measure];
      key += fmt::format(" {} {} {}", static_cast<int>(stand), static_cast<int>(comparison.bound),
                         comparison.by_sums);
    }
    return key;
  }

  const std::string& limit_of(const Contest& contest) const {
    return runs_.limits[contest.rivals.front().group->limit].name;
  }

  static void extend(std::string& subject, const std::string& more) {
    subject += subject.empty() || more.empty() ? more : " · " + more;
  }

  void add(std::string subject, const Scope& scope, const Contests& contests) {
    std::vector<std::string> limits;
    for (const Contest& contest : contests) limits.push_back(limit_of(contest));
    if (limits.size() < runs_.limits.size()) {
      extend(subject, (limits.size() > 1 ? "limits " : "limit ") + in_prose(limits));
    } else if (limits.size() > 1) {
      extend(subject, "each limit");
    }
    const std::string text = figures(contests) + misses(contests) + lateness(contests) +
                             single_maps(contests) + other_hunters(contests);
    verdicts_.push_back({text, scope, verdict_on(contests.front()), std::move(subject)});
  }

  std::string duel_verdict(const Standing& one) const {
    const std::string winner = better_of(one, one.overall);
    const std::string thinker = better_of(one, one.time);
    const std::string text =
        winner.empty()
            ? fmt::format("Neither {} nor {} is shown to win", name_of(one), baseline_)
            : fmt::format("{} wins by {}", winner, is_decided(one.rounds) ? "rounds" : "captures");
    if (thinker.empty()) return text;
    return text + (thinker == winner ? ", and thinks less" : ", but " + thinker + " thinks less");
  }

  // Hunters are tested only against the baseline, so of several it alone can be shown to win.
  std::string verdict_on(const Contest& contest) const {
    constexpr std::size_t kMostNames = 4;
    const std::size_t count = contest.rivals.size();
    if (count == 1) return duel_verdict(contest.rivals.front());
    if (contest.count(Stand::worse) == count)
      return fmt::format("{} wins: it beats each of the {} others", baseline_, count);
    std::vector<std::string> names;
    for (const Standing& one : contest.rivals) {
      if (one.overall == Stand::better) names.push_back(name_of(one));
    }
    if (names.empty()) return fmt::format("No hunter is shown to beat {}", baseline_);
    return fmt::format(
        "{} beat{} {}",
        names.size() > kMostNames ? fmt::format("{} hunters", names.size()) : in_prose(names),
        names.size() == 1 ? "s" : "", baseline_);
  }

  std::string figures(const Contests& contests) const {
    const Standing& one = contests.front().featured();
    std::vector<std::string> clauses;
    if (one.rounds != Stand::unknown)
      clauses.push_back(ratio_clause(contests, by_rounds, one.rounds, "rounds"));
    if (one.time != Stand::unknown)
      clauses.push_back(ratio_clause(contests, by_time, one.time, "thinking time"));
    const std::string caveat = runs_.has_rounds ? "" : "These runs do not record rounds. ";
    if (clauses.empty())
      return fmt::format("{}{} has no ratio to {}.", caveat, name_of(one), baseline_);
    const bool chosen = contests.front().rivals.size() > 1 && one.rounds != Stand::unknown;
    return fmt::format("{}Against {}, {}{} takes {}.", caveat, baseline_,
                       chosen ? "the foremost, " : "", chosen ? name_of(one) + ',' : name_of(one),
                       in_prose(clauses));
  }

  std::string misses(const Contests& contests) const {
    const auto ours = [](const Contest& one) { return matchup_of(one).only_baseline; };
    const auto theirs = [](const Contest& one) { return matchup_of(one).only_subject; };
    const auto p = [](const Contest& one) { return std::fmin(matchup_of(one).capture_holm_p, 1); };
    if (range_over(contests, ours).max + range_over(contests, theirs).max == 0) return "";
    return fmt::format(" It missed {0} prey that {1} caught, and caught {2} that {1} missed ({3}).",
                       range_text(contests, Format::count, ours), baseline_,
                       range_text(contests, Format::count, theirs), holm_range(contests, p));
  }

  // A win may have been bought with more time than the limit gives.
  std::string lateness(const Contests& contests) const {
    const Standing& first = contests.front().featured();
    if (!is_decided(first.overall)) return "";
    const auto late = [&](const Contest& one) {
      const Group* winner = first.overall == Stand::better ? one.featured().group : one.baseline;
      return std::fmax(winner->overrun_percent, 0);
    };
    if (range_over(contests, late).max < 1) return "";
    return fmt::format(" {} passed its limit in {}% of its moves.", better_of(first, first.overall),
                       range_text(contests, Format::percent, late));
  }

  std::string single_maps(const Contests& contests) const {
    const Standing& first = contests.front().featured();
    const auto maps = [](const Contest& one) { return one.featured().group->batches.size(); };
    const double most = range_over(contests, maps).max;
    if (first.overall != Stand::chance || most < 2) return "";
    const auto where = [&](Stand stand) {
      return range_text(contests, Format::count, [&](const Contest& one) {
        return std::ranges::count(one.featured().group->batches, stand,
                                  [&](const Batch* batch) { return on_map_.at(batch); });
      });
    };
    const bool few = most < static_cast<double>(experiments::kFewestUnits);
    const std::string ours = where(Stand::better);
    const std::string theirs = where(Stand::worse);
    if (!few && ours == "0" && theirs == "0") return "";
    return fmt::format(
        " {}Taken singly, {} wins on {} of the {} maps, and {} on {}.",
        few ? fmt::format("A test over maps needs {} of them. ", experiments::kFewestUnits) : "",
        name_of(first), ours, range_text(contests, Format::count, maps), baseline_, theirs);
  }

  std::string other_hunters(const Contests& contests) const {
    const Contest& first = contests.front();
    const std::size_t count = first.rivals.size();
    if (count == 1 || first.count(Stand::worse) == count) return "";
    const auto beaten = [](const Contest& one) { return one.count(Stand::worse); };
    std::string text;
    if (range_over(contests, beaten).max > 0) {
      text = fmt::format(" {} beats {} of the {} others.", baseline_,
                         range_text(contests, Format::count, beaten), count);
    }
    if (first.count(Stand::better) == 0) return text;
    return fmt::format("{} To test {} against the rest, make it the baseline.", text,
                       name_of(first.featured()));
  }

  const GroupedRuns& grouped_;
  const ChaseRuns& runs_ = grouped_.runs;
  const std::string& baseline_ = grouped_.baseline;
  std::map<const Batch*, Stand> on_map_;
  std::vector<Paragraph> verdicts_;
};

}  // namespace

std::vector<Paragraph> chase_verdicts(const GroupedRuns& grouped) {
  if (grouped.runs.hunters.size() > 1) return Judge(grouped).verdicts();
  return {
      {.text = "", .verdict = fmt::format("Only {} ran, so there is no winner", grouped.baseline)}};
}

}  // namespace chase::report
