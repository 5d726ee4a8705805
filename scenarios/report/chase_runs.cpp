#include "scenarios/report/chase_runs.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include "mts/registry.h"
#include "scenarios/chases/chase_row.h"
#include "scenarios/report/spellings.h"
#include "scenarios/results/numbering.h"

namespace chase::report {
namespace {

using Words = std::vector<std::string>;

using experiments::ChaseField;
using experiments::kOutcomes;
using experiments::Numbering;

const std::vector<ChaseField>& setting_columns() {
  static const std::vector<ChaseField> columns = columns_for(ChaseField::Role::setting);
  return columns;
}

/// Without domains, each of this many maps or fewer stands for one.
constexpr std::size_t kMostLoneMaps = 9;

std::size_t setting_index(std::string_view name) {
  return std::ranges::find(setting_columns(), name, &ChaseField::column) -
         setting_columns().begin();
}

// Whether a value says anything: how targets are assigned does not, where there is but one.
bool worth_saying(const Words& setting, std::size_t index) {
  const auto plain = [&](std::string_view name) {
    const std::size_t i = setting_index(name);
    const ChaseField& usual = setting_columns()[i];
    return setting[i].empty() || (!usual.is_choice && setting[i] == usual.value);
  };
  const std::string_view name = setting_columns()[index].column;
  if (name.find("assign") != std::string_view::npos && plain("prey_count")) return false;
  return !plain(name) && !(name.starts_with("churn_") && plain("churn"));
}

void say(std::string& text, const Words& setting, std::size_t index) {
  text += concat(text.empty() ? "" : ", ", setting_columns()[index].column, '=',
                 setting[index].empty() ? "none" : setting[index]);
}

// A name leaves out the usual values, unless it needs them to be a name of its own.
void name_settings(const std::vector<Words>& settings, ChaseRuns& runs) {
  runs.settings.resize(settings.size());
  Words brief(settings.size());
  for (std::size_t i = 0; i < setting_columns().size() && !settings.empty(); ++i) {
    const Words& first = settings.front();
    if (std::ranges::any_of(settings, [&](const Words& other) { return other[i] != first[i]; })) {
      for (std::size_t s = 0; s < settings.size(); ++s) {
        say(runs.settings[s], settings[s], i);
        if (worth_saying(settings[s], i)) say(brief[s], settings[s], i);
      }
    } else if (std::ranges::any_of(settings,
                                   [&](const Words& one) { return worth_saying(one, i); })) {
      say(runs.shared_settings, first, i);
    }
  }
  for (std::size_t s = 0; s < settings.size(); ++s) {
    if (!brief[s].empty() && std::ranges::count(brief, brief[s]) == 1) runs.settings[s] = brief[s];
  }
}

struct MapFile {
  std::string path, passable;

  auto operator<=>(const MapFile&) const = default;
};

std::string stem_of(std::string_view path) {
  path.remove_prefix(path.find_last_of("/\\") + 1);
  return std::string(path.ends_with(".map") ? path.substr(0, path.size() - 4) : path);
}

// Maps that would share a name get their paths, and then their passable letters.
void tell_apart(const std::vector<MapFile>& files, std::vector<MapName>& maps) {
  for (const bool with_letters : {false, true}) {
    std::map<std::string, int> uses;
    for (const MapName& map : maps) ++uses[map.name];
    for (std::size_t i = 0; i < maps.size(); ++i) {
      if (uses[maps[i].name] == 1) continue;
      maps[i].name =
          with_letters ? concat(files[i].path, " (", files[i].passable, ')') : files[i].path;
    }
  }
}

void name_maps(const std::vector<MapFile>& files, const Manifest& manifest, ChaseRuns& runs) {
  std::map<std::string, Manifest> records;
  for (const Manifest& map : manifest["maps"].items()) records.emplace(map["path"].text(), map);
  Words domains;
  for (const MapFile& file : files) {
    const std::string name = records[file.path]["name"].text();
    runs.maps.push_back({name.empty() ? stem_of(file.path) : name, 0});
    domains.push_back(records[file.path]["domain"].text());
  }
  tell_apart(files, runs.maps);
  const std::size_t lone = std::ranges::count(domains, "");
  const std::string pool = lone == files.size() ? "all maps" : "other maps";
  Numbering<std::string> number;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (domains[i].empty()) domains[i] = lone <= kMostLoneMaps ? runs.maps[i].name : pool;
    runs.maps[i].domain = number(domains[i]);
  }
  runs.domains = number.values();
}

void sort_limits(ChaseRuns& runs) {
  const std::vector<Limit> as_met = runs.limits;
  std::ranges::sort(runs.limits, {}, [](const Limit& limit) {
    return std::tuple(limit.unit == Limit::Unit::none, limit.unit, limit.amount, limit.name);
  });
  for (Batch& batch : runs.batches) {
    batch.limit = std::ranges::find(runs.limits, as_met[batch.limit].name, &Limit::name) -
                  runs.limits.begin();
  }
}

// IARA and Iara are the registered iara. AStar is more probably somebody's own class.
template <class Registry>
std::map<std::string, std::string> player_names(const Spellings& spellings,
                                                const Registry& registry) {
  const std::scoped_lock lock(detail::registry_mutex());
  const auto unified = spellings.unified({});
  const auto has_rival = [&](const std::string& spelt) {
    return std::ranges::any_of(unified, [&](const auto& other) {
      return other.second != unified.at(spelt) && folded(other.first) == folded(spelt);
    });
  };
  auto names = unified;
  for (auto& [spelt, name] : names) {
    const std::string stem = name.substr(0, name.find(':'));
    const auto registered = [&](const std::string& wanted) {
      return std::ranges::count(registry.entries(), wanted, &Registry::Entry::name) > 0;
    };
    const auto is_small = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    const bool recased =
        std::ranges::none_of(stem, is_small) || stem.ends_with(lower_case(stem.substr(1)));
    if (recased && !registered(stem) && registered(lower_case(stem)) && !has_rival(spelt)) {
      name = folded(name);
    }
  }
  return names;
}

class ChaseReader {
 public:
  ChaseReader(CsvReader& csv, const Words& metrics) : csv_(csv) {
    csv.need("instance");
    for (const std::string& metric : metrics) add_metric(metric);
    for (const ChaseField& field : setting_columns()) setting_.push_back(csv.find(field.column));
    for (const ChaseField& field : columns_for(ChaseField::Role::instance))
      instance_.push_back(csv.find(field.column));
  }

  ChaseRuns read(const Manifest& manifest) {
    for (; csv_.next(); ++runs_.rows) add_to(batch());
    unify_spellings();
    for (Batch& batch : runs_.batches) sort_trials(batch.trials, csv_.location().file);
    runs_.has_rounds = rounds_.has_value();
    runs_.has_expansions = expansions_.has_value();
    runs_.has_overruns = overruns_.has_value();
    runs_.has_interruptions = interruptions_.has_value();
    runs_.hunters = hunters_.values();
    name_settings(settings_.values(), runs_);
    name_maps(maps_.values(), manifest, runs_);
    sort_limits(runs_);
    return std::move(runs_);
  }

 private:
  void add_metric(const std::string& metric) {
    const CsvReader::Column column = csv_.find(metric);
    if (!column) {
      throw std::invalid_argument("--metric: " + unknown_name("column", metric, csv_.header()));
    }
    const bool compared = column == rounds_ || column == moves_ || column == think_ ||
                          std::ranges::count(metrics_, column) > 0;
    if (compared) return;
    metrics_.push_back(column);
    runs_.metrics.push_back(CsvReader::key_of(metric));
  }

  // Joins the batches whose hunters or prey differ only in letter case.
  void unify_spellings() {
    const std::size_t prey = setting_index("prey");
    const std::vector<Words> settings = std::exchange(settings_, {}).values();
    const Words hunters = std::exchange(hunters_, {}).values();
    Spellings of_hunters;
    Spellings of_prey;
    for (const Batch& batch : runs_.batches) {
      const Words& setting = settings[batch.setting];
      std::string context = concat(batch.map, ' ', batch.limit);
      for (std::size_t i = 0; i < setting.size(); ++i) context += i == prey ? "" : ' ' + setting[i];
      of_hunters.add(hunters[batch.hunter], context + setting[prey], batch.trials);
      of_prey.add(setting[prey], context + hunters[batch.hunter], batch.trials);
    }
    const auto hunter_names = player_names(of_hunters, mts::hunter_registry());
    const auto prey_names = player_names(of_prey, mts::prey_registry());
    batches_ = {};
    for (Batch& old : std::exchange(runs_.batches, {})) {
      Words setting = settings[old.setting];
      setting[prey] = prey_names.at(setting[prey]);
      const std::size_t number = batch_number(
          {settings_(setting), old.map, old.limit, hunters_(hunter_names.at(hunters[old.hunter]))});
      Batch& batch = runs_.batches[number];
      batch.tally.merge(old.tally);
      join_trials(batch.trials, std::move(old.trials));
      join_trials(batch.failures, std::move(old.failures));
    }
  }

  // Rows spell their batch in few ways, so each spelling is interpreted once.
  Batch& batch() {
    key_.clear();
    for (const auto column : {map_, passable_, hunter_, limit_})
      key_.append(csv_.text(column)) += '\0';
    for (const auto column : setting_) key_.append(csv_.text(column)) += '\0';
    const auto [entry, added] = batch_by_spelling_.try_emplace(key_);
    if (added) entry->second = find_batch();
    return runs_.batches[entry->second];
  }

  std::size_t find_batch() {
    Words setting;
    for (std::size_t i = 0; i < setting_columns().size(); ++i) {
      const std::string value = csv_.label(setting_[i]);
      setting.push_back(setting_columns()[i].is_choice ? lower_case(value) : value);
    }
    return batch_number({settings_(setting), maps_({name(map_), std::string(csv_.text(passable_))}),
                         limit_number(), hunters_(name(hunter_))});
  }

  std::size_t batch_number(const std::array<std::size_t, 4>& ids) {
    const std::size_t number = batches_(ids);
    if (number == runs_.batches.size()) runs_.batches.push_back({ids[0], ids[1], ids[2], ids[3]});
    return number;
  }

  std::string name(CsvReader::Column column) const {
    if (csv_.text(column).empty()) csv_.fail(concat("this row has no ", csv_.header()[*column]));
    return std::string(csv_.text(column));
  }

  std::size_t limit_number() {
    const std::string limit = lower_case(name(limit_));
    const std::size_t number = limits_(limit);
    try {
      if (number == runs_.limits.size()) runs_.limits.push_back(parse_limit(limit));
    } catch (const std::invalid_argument& error) {
      csv_.fail(error.what());
    }
    return number;
  }

  mts::Outcome outcome() const {
    const std::string text = lower_case(csv_.text(outcome_));
    for (const mts::Outcome known : kOutcomes) {
      if (name_of(known) == text) return known;
    }
    Words names;
    for (const mts::Outcome known : kOutcomes) names.emplace_back(name_of(known));
    csv_.fail(unknown_name("outcome", csv_.text(outcome_), names));
  }

  std::size_t instance_key() {
    key_.clear();
    for (const auto column : instance_) key_.append(csv_.label(column)) += '\0';
    return std::hash<std::string>{}(key_);
  }

  std::uint64_t whole(CsvReader::Column column) const {
    return static_cast<std::uint64_t>(csv_.count(column));
  }

  // Every capture needs a value in each of these columns that the file has.
  Tally::Sums sums(mts::Outcome ending) const {
    for (const auto column : {moves_, think_, rounds_, expansions_}) {
      if (ending != mts::Outcome::captured || !column || !csv_.blank(column)) continue;
      csv_.fail("this capture has no " + csv_.header()[*column]);
    }
    const Tally::Sums result{whole(moves_), whole(rounds_), whole(expansions_), whole(think_),
                             whole(interrupted_)};
    if (result.interrupted_ns > result.think_ns) {
      csv_.fail("interrupted_ns is a part of think_ns, so it cannot be larger");
    }
    return result;
  }

  double metric(CsvReader::Column column) const {
    if (const auto value = csv_.number(column)) return *value;
    if (csv_.blank(column)) return kNone;
    csv_.fail(concat(csv_.header()[*column], " must be a finite number or blank, not ",
                     quote(csv_.text(column))));
  }

  void add_to(Batch& batch) {
    const mts::Outcome ending = outcome();
    const Tally::Sums counts = sums(ending);
    experiments::Score score(ending, counts, whole(max_rounds_), whole(forfeited_));
    if (!rounds_) score.measures[experiments::by_rounds] = kNone;
    for (const auto column : metrics_) score.metrics.push_back(metric(column));
    if (ending == mts::Outcome::hunter_failed) {
      runs_.unmeasured += csv_.blank(think_) ? 1 : 0;
      batch.failures.emplace_back(csv_.text(failure_), csv_.line());
    }
    runs_.interrupted |= counts.interrupted_ns > 0;
    batch.tally.add(ending, counts);
    batch.tally.effort.merge({.decisions = whole(decisions_),
                              .overruns = whole(overruns_),
                              .max_move_ns = whole(max_move_),
                              .interruptions = whole(interruptions_),
                              .interrupted_ns = counts.interrupted_ns});
    add_move_times(batch.tally.effort.move_ns);
    batch.trials.push_back({instance_key(), csv_.line(), std::move(score)});
  }

  void add_move_times(Histogram& histogram) const {
    if (csv_.blank(histogram_)) return;
    for (const std::string_view bucket : words(csv_.text(histogram_))) {
      const std::size_t mark = std::min(bucket.find('*'), bucket.size() - 1);
      const auto least = parse_number<std::uint64_t>(bucket.substr(0, mark));
      const auto count = parse_number<std::uint64_t>(bucket.substr(mark + 1));
      if (!least || !count)
        csv_.fail("move_ns_histogram must hold LEAST*COUNT, not " + quote(bucket));
      histogram.add(*least, *count);
    }
  }

  CsvReader& csv_;
  CsvReader::Column map_ = csv_.need("map"), hunter_ = csv_.need("hunter"),
                    limit_ = csv_.need("limit"), outcome_ = csv_.need("outcome"),
                    moves_ = csv_.need("moves"), think_ = csv_.need("think_ns");
  CsvReader::Column passable_ = csv_.find("passable"), rounds_ = csv_.find("rounds"),
                    expansions_ = csv_.find("expansions"), decisions_ = csv_.find("decisions"),
                    overruns_ = csv_.find("overruns"), max_move_ = csv_.find("max_move_ns"),
                    failure_ = csv_.find("failure"), histogram_ = csv_.find("move_ns_histogram");
  CsvReader::Column max_rounds_ = csv_.find("max_rounds"),
                    forfeited_ = csv_.find("forfeited_rounds"),
                    interruptions_ = csv_.find("interruptions"),
                    interrupted_ = csv_.find("interrupted_ns");
  std::vector<CsvReader::Column> setting_, instance_, metrics_;

  std::string key_;
  std::unordered_map<std::string, std::size_t> batch_by_spelling_;
  Numbering<Words> settings_;
  Numbering<MapFile> maps_;
  Numbering<std::string> limits_, hunters_;
  Numbering<std::array<std::size_t, 4>> batches_;
  ChaseRuns runs_;
};

}  // namespace

std::vector<ChaseField> columns_for(ChaseField::Role role) {
  std::vector<ChaseField> columns = experiments::chase_fields();
  std::erase_if(columns, [&](const ChaseField& column) { return column.role != role; });
  return columns;
}

ChaseRuns read_chase_runs(CsvReader& csv, const Manifest& manifest, const Words& metrics) {
  return ChaseReader(csv, metrics).read(manifest);
}

}  // namespace chase::report
