#include "scenarios/report/chase_runs.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <unordered_map>

#include "scenarios/report/trials.h"

namespace chase::report {
namespace {

using Words = std::vector<std::string>;

/// A column of the setting, and the value of it that goes without saying.
struct SettingColumn {
  std::string_view name;
  std::string_view plain;
};

constexpr std::array<SettingColumn, 15> kSettings{{
    {"prey", ""},
    {"connectivity", ""},
    {"overrun_mode", ""},
    {"hunter_count", "1"},
    {"prey_count", "1"},
    {"assign", ""},
    {"reassign", ""},
    {"assign_by", ""},
    {"events", ""},
    {"closed", "0"},
    {"churn", "0"},
    {"churn_rounds", ""},
    {"churn_cost", ""},
    {"sensor", ""},
    {"sight", ""},
}};

constexpr std::array kInstanceColumns{"instance", "seed",     "scenario", "max_rounds",
                                      "hunter_x", "hunter_y", "prey_x",   "prey_y"};

/// Without domains, each of this many maps or fewer stands for one.
constexpr std::size_t kMostLoneMaps = 9;

/// Numbers values in the order of their first appearance.
template <class Value>
class Numbering {
 public:
  std::size_t operator()(const Value& value) {
    const auto [entry, added] = numbers_.try_emplace(value, values_.size());
    if (added) values_.push_back(value);
    return entry->second;
  }

  const std::vector<Value>& values() const { return values_; }

 private:
  std::map<Value, std::size_t> numbers_;
  std::vector<Value> values_;
};

std::size_t setting_index(std::string_view name) {
  return std::ranges::find(kSettings, name, &SettingColumn::name) - kSettings.begin();
}

// Whether a value says anything: how targets are assigned does not, where there is but one.
bool worth_saying(const Words& setting, std::size_t index) {
  const auto plain = [&](std::string_view name) {
    const std::size_t i = setting_index(name);
    return setting[i].empty() || setting[i] == kSettings[i].plain;
  };
  const std::string_view name = kSettings[index].name;
  if (name.find("assign") != std::string_view::npos && plain("prey_count")) return false;
  return !plain(name) && !(name.starts_with("churn_") && plain("churn"));
}

void name_settings(const std::vector<Words>& settings, ChaseRuns& runs) {
  runs.settings.resize(settings.size());
  const auto say = [](std::string& text, std::string_view name, const std::string& value) {
    text += concat(text.empty() ? "" : ", ", name, '=', value.empty() ? "none" : value);
  };
  for (std::size_t i = 0; i < kSettings.size() && !settings.empty(); ++i) {
    const Words& first = settings.front();
    if (std::ranges::any_of(settings, [&](const Words& other) { return other[i] != first[i]; })) {
      for (std::size_t s = 0; s < settings.size(); ++s)
        say(runs.settings[s], kSettings[i].name, settings[s][i]);
    } else if (std::ranges::any_of(settings,
                                   [&](const Words& one) { return worth_saying(one, i); })) {
      say(runs.shared_settings, kSettings[i].name, first[i]);
    }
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
  Words domains;
  for (const MapFile& file : files) {
    const auto record = std::ranges::find(manifest.maps, file.path, &MapRecord::path);
    const bool known = record != manifest.maps.end();
    runs.maps.push_back({known && !record->name.empty() ? record->name : stem_of(file.path), 0});
    domains.push_back(known ? record->domain : "");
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

class ChaseReader {
 public:
  explicit ChaseReader(CsvReader& csv) : csv_(csv) {
    csv.need("instance");
    for (const SettingColumn& column : kSettings) setting_.push_back(csv.find(column.name));
    for (const char* name : kInstanceColumns) instance_.push_back(csv.find(name));
  }

  ChaseRuns read(const Manifest& manifest) {
    for (; csv_.next(); ++runs_.rows) add_to(batch());
    for (Batch& batch : runs_.batches) sort_trials(batch.trials, csv_.location().file);
    runs_.has_rounds = rounds_.has_value();
    runs_.has_expansions = expansions_.has_value();
    runs_.has_overruns = overruns_.has_value();
    runs_.hunters = hunters_.values();
    name_settings(settings_.values(), runs_);
    name_maps(maps_.values(), manifest, runs_);
    sort_limits(runs_);
    for (const auto& [batch, cause, line] : failed_) {
      const Batch& where = runs_.batches[batch];
      runs_.failures.add({runs_.maps[where.map].name, runs_.hunters[where.hunter], cause}, line);
    }
    return std::move(runs_);
  }

 private:
  struct Failed {
    std::size_t batch;
    std::string cause;
    std::size_t line;
  };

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
    for (const auto column : setting_) setting.push_back(csv_.label(column));
    const std::array ids{settings_(setting), maps_({name(map_), std::string(csv_.text(passable_))}),
                         limit_number(), hunters_(name(hunter_))};
    const std::size_t number = batches_(ids);
    if (number == runs_.batches.size()) runs_.batches.push_back({ids[0], ids[1], ids[2], ids[3]});
    return number;
  }

  std::string name(CsvReader::Column column) const {
    if (csv_.text(column).empty()) csv_.fail(concat("this row has no ", csv_.header()[*column]));
    return std::string(csv_.text(column));
  }

  std::size_t limit_number() {
    const std::size_t number = limits_(name(limit_));
    try {
      if (number == runs_.limits.size()) runs_.limits.push_back(parse_limit(name(limit_)));
    } catch (const std::invalid_argument& error) {
      csv_.fail(error.what());
    }
    return number;
  }

  mts::Outcome outcome() const {
    const std::string_view text = csv_.text(outcome_);
    for (const mts::Outcome known : kOutcomes) {
      if (name_of(known) == text) return known;
    }
    Words names;
    for (const mts::Outcome known : kOutcomes) names.emplace_back(name_of(known));
    csv_.fail(unknown_name("outcome", text, names));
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
  Tally::Sums capture() const {
    for (const auto column : {moves_, think_, rounds_, expansions_}) {
      if (column && csv_.blank(column)) csv_.fail("this capture has no " + csv_.header()[*column]);
    }
    return {whole(moves_), whole(rounds_), whole(expansions_), whole(think_)};
  }

  void add_to(Batch& batch) {
    const mts::Outcome ending = outcome();
    ChaseTrial trial{instance_key(), csv_.line(), kNone, kNone};
    Tally::Sums sums;
    if (ending == mts::Outcome::captured) {
      sums = capture();
      trial.moves = static_cast<double>(sums.moves);
      trial.think_ns = static_cast<double>(sums.think_ns);
    } else if (ending == mts::Outcome::hunter_failed) {
      runs_.unmeasured += csv_.blank(think_) ? 1 : 0;
      failed_.push_back({static_cast<std::size_t>(&batch - runs_.batches.data()),
                         std::string(csv_.text(failure_)), trial.line});
    }
    batch.tally.add(ending, sums);
    batch.tally.effort.merge({.decisions = whole(decisions_),
                              .overruns = whole(overruns_),
                              .max_move_ns = whole(max_move_)});
    add_move_times(batch.tally.effort.move_ns);
    batch.trials.push_back(trial);
  }

  void add_move_times(Histogram& histogram) const {
    if (csv_.blank(histogram_)) return;
    const std::string_view text = trim(csv_.text(histogram_));
    const char* const end = text.data() + text.size();
    for (const char* next = text.data(); next != end;) {
      const char* const start = next;
      const auto read = [&](char closer) {
        std::uint64_t value = 0;
        const auto [stop, error] = std::from_chars(next, end, value);
        if (error != std::errc{} || (stop == end ? closer != ' ' : *stop != closer)) {
          csv_.fail("move_ns_histogram must hold LEAST*COUNT, not " + quote({start, end}));
        }
        next = stop == end ? end : stop + 1;
        return value;
      };
      const std::uint64_t least = read('*');
      histogram.add(least, read(' '));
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
  std::vector<CsvReader::Column> setting_, instance_;

  std::string key_;
  std::unordered_map<std::string, std::size_t> batch_by_spelling_;
  Numbering<Words> settings_;
  Numbering<MapFile> maps_;
  Numbering<std::string> limits_, hunters_;
  Numbering<std::array<std::size_t, 4>> batches_;
  std::vector<Failed> failed_;
  ChaseRuns runs_;
};

}  // namespace

ChaseRuns read_chase_runs(CsvReader& csv, const Manifest& manifest) {
  return ChaseReader(csv).read(manifest);
}

}  // namespace chase::report
