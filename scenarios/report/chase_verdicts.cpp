#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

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

  std::size_t count(Stand stand, Finding Standing::*respect = &Standing::overall) const {
    return std::ranges::count(rivals, stand,
                              [&](const Standing& one) { return (one.*respect).stand; });
  }
  bool all_worse(Finding Standing::*respect) const {
    return count(Stand::worse, respect) == rivals.size();
  }

  /// Whose figures the verdict gives: the lowest in rounds, of those who beat the baseline if any.
  const Standing& featured() const {
    return *std::ranges::min_element(rivals, {}, [](const Standing& one) {
      return std::pair(one.overall.stand != Stand::better,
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

std::size_t maps_of(const Contest& contest) { return contest.featured().group->batches.size(); }

bool has_too_few_maps(const Contest& contest) {
  return maps_of(contest) > 1 && maps_of(contest) < experiments::kFewestUnits;
}

// "`better` on 2 and `worse` on 1 of the 4 maps", or nothing if no map alone shows either.
std::string map_count(const Contests& contests, Finding Standing::*respect, const char* better,
                      const char* worse) {
  std::vector<std::string> parts;
  for (const auto& side : {std::pair(better, &Finding::better_on), {worse, &Finding::worse_on}}) {
    const std::string count = range_text(contests, Format::count, [&](const Contest& one) {
      return one.featured().*respect.*side.second;
    });
    if (count != "0") parts.push_back(fmt::format("{} on {}", side.first, count));
  }
  if (parts.empty()) return "";
  return fmt::format("{} of the {} maps", in_prose(parts),
                     range_text(contests, Format::count, maps_of));
}

// How sure a ratio is. Of several limits, the least sure one speaks.
std::string evidence(const Contests& contests, Finding Standing::*respect, const Estimate& ratio) {
  constexpr std::array kDoubts{"", "", ", so it may be chance",
                               ", but uncaught chases leave it open",
                               ", but most pairs or maps point the other way"};
  const auto of = [&](const Contest& one) { return one.featured().*respect; };
  const auto p_of = [&](const Contest& one) { return of(one).holm_p; };
  const Stand stand =
      of(std::ranges::max(contests, {}, [&](const Contest& one) { return of(one).stand; })).stand;
  if (of(contests.front()).by_each_map)
    return "shown on every map, with " + holm_text(range_over(contests, p_of).max, "≤") +
           " on each";
  if (stand == Stand::chance && has_too_few_maps(contests.front())) {
    const std::string count = map_count(contests, respect, "lower", "higher");
    return count.empty() ? "not shown on any one map" : "shown to be " + count;
  }
  return (contests.size() == 1 ? interval_clause(ratio) : "") + holm_range(contests, p_of) +
         kDoubts.at(static_cast<std::size_t>(stand));
}

std::string ratio_clause(const Contests& contests, std::size_t measure, Finding Standing::*respect,
                         std::string_view of_what) {
  constexpr std::array kBounds{"", "at least ", "at most ", "an estimated "};
  const experiments::Comparison& first = matchup_of(contests.front()).charged[measure];
  const auto ratio = [&](const Contest& one) {
    return matchup_of(one).charged[measure].ratio.value;
  };
  const auto [least, most] = range_over(contests, ratio);
  if (least == 1 && most == 1 && first.bound == experiments::Bound::exact)
    return fmt::format("the same {}", of_what);
  return fmt::format("{}{} times the {}{} ({})", kBounds.at(static_cast<std::size_t>(first.bound)),
                     contests.size() == 1 ? cell_text(first.ratio, Format::estimate)
                                          : range_text(contests, Format::number, ratio),
                     of_what, first.by_sums ? " in sum" : "",
                     evidence(contests, respect, first.ratio));
}

std::string single_maps(const Contests& contests) {
  const Contest& first = contests.front();
  if (has_too_few_maps(first))
    return fmt::format(" A claim about maps in general needs at least {} of them.",
                       experiments::kFewestUnits);
  const std::string count = map_count(contests, &Standing::overall, "wins", "loses");
  if (is_decided(first.featured().overall.stand) || count.empty()) return "";
  return fmt::format(" Map by map, it {}.", count);
}

class Judge {
 public:
  explicit Judge(const GroupedRuns& grouped) : grouped_(grouped) {
    for (const Group& group : grouped.by_map) on_map_.emplace(group.batches.front(), group);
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
  std::string better_of(const Standing& one, const Finding& finding) const {
    if (!is_decided(finding.stand)) return "";
    return finding.stand == Stand::better ? name_of(one) : baseline_;
  }

  Standing standing_of(const Group& group) const {
    std::vector<const Standing*> maps;
    maps.reserve(group.batches.size());
    for (const Batch* batch : group.batches) maps.push_back(&on_map_.at(batch));
    return {group, maps};
  }

  void judge_level(Level level) {
    std::map<std::pair<std::size_t, std::size_t>, std::map<std::size_t, Contest>> places;
    for (const Group& group : grouped_.at(level)) {
      Contest& contest = places[{group.setting, group.place}][group.limit];
      if (grouped_.is_baseline(group)) {
        contest.baseline = &group;
      } else {
        contest.rivals.push_back(standing_of(group));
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
    std::string key = fmt::format("{} {} {} {} {}", verdict_on(contest), contest.rivals.size(),
                                  one.overall.stand == Stand::better ? name_of(one) : "",
                                  static_cast<int>(one.overall.stand), has_too_few_maps(contest));
    for (const auto& [measure, finding] : {std::pair(by_rounds, one.rounds), {by_time, one.time}}) {
      const experiments::Comparison& comparison = one.group->matchup.charged[measure];
      key += fmt::format(" {} {} {} {}", finding.stand == Stand::unknown, finding.by_each_map,
                         static_cast<int>(comparison.bound), comparison.by_sums);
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
    const std::string text = figures(contests) + misses(contests) + single_maps(contests) +
                             lateness(contests) + other_hunters(contests);
    verdicts_.push_back({text, scope, verdict_on(contests.front()), std::move(subject)});
  }

  // "On these maps, " stands before what rests on the tests of single maps.
  std::string verdict_on(const Contest& contest) const {
    const bool duel = contest.rivals.size() == 1;
    const bool tells_time = duel || contest.all_worse(&Standing::time);
    const bool local = std::ranges::any_of(contest.rivals, [&](const Standing& one) {
      const bool named =
          duel || one.overall.stand == Stand::better || contest.all_worse(&Standing::overall);
      return (named && one.overall.by_each_map) || (tells_time && one.time.by_each_map);
    });
    const char* no = local ? "n" : "N";
    return (local ? "On these maps, " : "") +
           (duel ? duel_verdict(contest.rivals.front(), no) : field_verdict(contest, no));
  }

  std::string duel_verdict(const Standing& one, const char* initial) const {
    const std::string winner = better_of(one, one.overall);
    const std::string thinker = better_of(one, one.time);
    const char* by = one.rounds.stand == one.overall.stand ? " by rounds"
                     : one.overall.by_each_map             ? ""
                                                           : " by captures";
    std::string text = winner.empty() ? fmt::format("{}either {} nor {} is shown to win", initial,
                                                    name_of(one), baseline_)
                                      : winner + " wins" + by;
    if (thinker.empty()) return text;
    return text + (thinker == winner ? ", and thinks less" : ", but " + thinker + " thinks less");
  }

  // Hunters are tested only against the baseline, so of several it alone can be shown to win.
  std::string field_verdict(const Contest& contest, const char* initial) const {
    constexpr std::size_t kMostNames = 4;
    const bool thinks_least = contest.all_worse(&Standing::time);
    if (contest.all_worse(&Standing::overall)) {
      return fmt::format("{} wins: it beats each of the {} others{}", baseline_,
                         contest.rivals.size(), thinks_least ? ", and thinks least" : "");
    }
    std::vector<std::string> names;
    for (const Standing& one : contest.rivals) {
      if (one.overall.stand == Stand::better) names.push_back(name_of(one));
    }
    const std::string beaten = baseline_ + (thinks_least ? ", which thinks least" : "");
    if (names.empty() && has_too_few_maps(contest) && contest.featured().overall.better_on > 0) {
      return fmt::format("{} beats {} on some maps, but no hunter is shown to on all",
                         name_of(contest.featured()), baseline_);
    }
    if (names.empty()) return fmt::format("{}o hunter is shown to beat {}", initial, beaten);
    return fmt::format(
        "{} beat{} {}",
        names.size() > kMostNames ? fmt::format("{} hunters", names.size()) : in_prose(names),
        names.size() == 1 ? "s" : "", beaten);
  }

  std::string leaders(const Contests& contests) const {
    std::vector<std::string> names;
    for (const Contest& contest : contests) {
      const std::string& name = name_of(contest.featured());
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    return fmt::format("{}{}", fmt::join(names, " or "), names.size() > 1 ? ", by limit" : "");
  }

  std::string figures(const Contests& contests) const {
    const Standing& one = contests.front().featured();
    std::vector<std::string> clauses;
    if (one.rounds.stand != Stand::unknown)
      clauses.push_back(ratio_clause(contests, by_rounds, &Standing::rounds, "rounds"));
    if (one.time.stand != Stand::unknown)
      clauses.push_back(ratio_clause(contests, by_time, &Standing::time, "thinking time"));
    const std::string caveat = runs_.has_rounds ? "" : "These runs do not record rounds. ";
    const std::string who = leaders(contests);
    if (clauses.empty()) return fmt::format("{}{} has no ratio to {}.", caveat, who, baseline_);
    const bool leads = contests.front().rivals.size() > 1 && one.rounds.stand != Stand::unknown;
    return fmt::format("{}Against {}, {} takes {}.",
                       leads ? fmt::format("The leading rival is {}. ", who) : caveat, baseline_,
                       leads ? "it" : who, in_prose(clauses));
  }

  std::string misses(const Contests& contests) const {
    const auto ours = [](const Contest& one) { return matchup_of(one).only_baseline; };
    const auto theirs = [](const Contest& one) { return matchup_of(one).only_subject; };
    const auto p = [](const Contest& one) { return std::fmin(matchup_of(one).capture_holm_p, 1); };
    if (range_over(contests, ours).max + range_over(contests, theirs).max == 0) return "";
    const std::string units = maps_of(contests.front()) > 1 ? "with maps as the units, " : "";
    return fmt::format(" It missed {0} prey that {1} caught, and caught {2} that {1} missed{3}.",
                       range_text(contests, Format::count, ours), baseline_,
                       range_text(contests, Format::count, theirs),
                       has_too_few_maps(contests.front())
                           ? ""
                           : fmt::format(" ({}{})", units, holm_range(contests, p)));
  }

  // A win may have been bought with more time than the limit gives.
  std::string lateness(const Contests& contests) const {
    const Standing& first = contests.front().featured();
    if (!is_decided(first.overall.stand)) return "";
    const auto late = [&](const Contest& one) {
      const Group* winner =
          first.overall.stand == Stand::better ? one.featured().group : one.baseline;
      return std::fmax(winner->overrun_percent, 0);
    };
    if (range_over(contests, late).max < 1) return "";
    return fmt::format(" {} passed its limit in {}% of its moves.", better_of(first, first.overall),
                       range_text(contests, Format::percent, late));
  }

  std::string other_hunters(const Contests& contests) const {
    const Contest& first = contests.front();
    if (first.rivals.size() == 1) return "";
    std::vector<std::string> feats;
    for (const auto& feat :
         {std::pair("to beat", &Standing::overall), {"to spend less time than", &Standing::time}}) {
      const auto outdone = [&](const Contest& one) { return one.count(Stand::worse, feat.second); };
      if (first.all_worse(feat.second) || range_over(contests, outdone).max == 0) continue;
      feats.push_back(fmt::format("{} {} of the {} other hunters", feat.first,
                                  range_text(contests, Format::count, outdone),
                                  first.rivals.size()));
    }
    std::string text =
        feats.empty() ? "" : fmt::format(" Here {} is shown {}.", baseline_, in_prose(feats));
    if (first.count(Stand::better) == 0) return text;
    return fmt::format("{} To test {} against the rest, make it the baseline.", text,
                       name_of(first.featured()));
  }

  const GroupedRuns& grouped_;
  const ChaseRuns& runs_ = grouped_.runs;
  const std::string& baseline_ = grouped_.baseline;
  std::map<const Batch*, Standing> on_map_;
  std::vector<Paragraph> verdicts_;
};

}  // namespace

std::vector<Paragraph> chase_verdicts(const GroupedRuns& grouped) {
  if (grouped.runs.hunters.size() > 1) return Judge(grouped).verdicts();
  return {
      {.text = "", .verdict = fmt::format("Only {} ran, so there is no winner", grouped.baseline)}};
}

}  // namespace chase::report
