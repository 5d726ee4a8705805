#include "scenarios/sweep/chase_experiment.h"

#include <array>
#include <set>

#include <nlohmann/json.hpp>

#include "cpd/harness/caches.h"
#include "scenarios/sweep/ground.h"
#include "scenarios/sweep/suite.h"

namespace chase::sweep {
namespace {

using experiments::Heat;
using experiments::RaceRunner;
using experiments::Row;

// What a chase takes with it when its worker dies. Zeros here would pass for measurements.
constexpr auto kMeasures = std::to_array<std::string_view>(
    {"moves", "rounds", "path_cost", "searches", "expansions", "setup_ns", "think_ns",
     "max_move_ns", "overruns", "decisions", "forfeited_rounds", "prey_caught", "assign_ns",
     "interruptions", "interrupted_ns"});

// A hunter is made within its first job, so a constructor that crashes or hangs fails only that.
std::unique_ptr<RaceRunner> runner_on(const Ground& ground, const experiments::Race& race) {
  return std::make_unique<RaceRunner>(ground.world(), race,
                                      RaceRunner::Hunters::made_at_first_chase);
}

Json facts_of(const std::optional<CachedDatabase>& cached) {
  if (!cached) return Json::object();
  return {{"runs", cached->database.run_count()},
          {"file_bytes", cached->file.size()},
          {"memory_bytes", cached->database.memory_bytes()},
          {"build_seconds", cached->build_seconds},
          {"build_cpu_seconds", cached->build_cpu_seconds}};
}

class ChasePass final : public Pass {
 public:
  // Making the prey here loads what they share, once for all the workers.
  ChasePass(const Ground& ground, const Venue::Meeting& meeting, std::size_t limit)
      : ground_(ground),
        meeting_(meeting),
        limit_(limit),
        runner_(runner_on(ground, meeting.race)) {}

  // A worker makes its own agents, or a timed move would pay for copying the parent's pages.
  void set_up_worker() override {
    inherited_ = std::exchange(runner_, runner_on(ground_, meeting_.race));
    ground_.touch();
    place_.reset();
  }

  Row run(std::size_t job) override {
    runner_->run_chase(heat_of(job), hunter_of(job));
    return row_of(job);
  }

  Row failed(std::size_t job, const std::string& cause) override {
    heat_of(job).results[hunter_of(job)] = {.outcome = mts::Outcome::hunter_failed,
                                            .failure = cause};
    Row row = row_of(job);
    for (experiments::Field& field : row) {
      if (std::ranges::count(kMeasures, field.column) > 0) field.value.clear();
    }
    return row;
  }

 private:
  std::size_t hunter_of(std::size_t job) const { return job % meeting_.race.hunters.size(); }

  Heat& heat_of(std::size_t job) {
    const std::size_t place = job / meeting_.race.hunters.size();
    if (std::exchange(place_, place) != place) heat_ = runner_->open_heat(limit_, place);
    return heat_;
  }

  Row row_of(std::size_t job) const {
    return chase_row(meeting_.source, meeting_.race, heat_, hunter_of(job));
  }

  const Ground& ground_;
  const Venue::Meeting& meeting_;
  std::size_t limit_;
  std::unique_ptr<RaceRunner> runner_;
  std::unique_ptr<RaceRunner> inherited_;  // kept, so that its pages are not reused
  std::optional<std::size_t> place_;       // of `heat_`
  Heat heat_{};
};

class ChaseExperiment final : public Experiment {
 public:
  ChaseExperiment(std::vector<Venue> venues, DatabaseCache cache, Limit timeout)
      : venues_(std::move(venues)), cache_(std::move(cache)), timeout_(std::move(timeout)) {
    for (Venue& venue : venues_) {
      for (Venue::Meeting& meeting : venue.meetings) {
        forgive_constructors(meeting.race);
        for (std::size_t limit = 0; limit < meeting.race.limits.size(); ++limit) {
          passes_.push_back({&venue, &meeting, limit});
        }
      }
    }
  }

  Row columns() const override { return experiments::chase_columns(); }

  std::vector<PassSize> passes() const override {
    std::vector<PassSize> sizes;
    sizes.reserve(passes_.size());
    for (const Slot& pass : passes_) {
      sizes.push_back({pass.meeting->race.instances.size(), pass.meeting->race.hunters.size()});
    }
    return sizes;
  }

  std::string settings() const override {
    std::string all;
    for (const Slot& pass : passes_) all += pass.meeting->settings + "\n";
    return all;
  }

  std::vector<std::string> input_files() const override {
    std::vector<std::string> files;
    for (const Slot& pass : passes_) {
      files.insert(files.end(), pass.meeting->input_files.begin(), pass.meeting->input_files.end());
    }
    return files;
  }

  std::vector<std::string> agents(Side side) const override {
    std::vector<std::string> names;
    for (const Slot& pass : passes_) {
      const experiments::Race& race = pass.meeting->race;
      if (side == Side::prey) {
        names.push_back(race.prey.name);
      } else {
        for (const auto& hunter : race.hunters) names.push_back(hunter.name);
      }
    }
    return names;
  }

  bool has_time_limits() const override { return std::ranges::any_of(passes_, is_timed); }

  void prepare(Shard share) override {
    for (std::size_t i = share.number - 1; i < venues_.size(); i += share.count) survey(venues_[i]);
  }

  std::unique_ptr<Pass> open(std::size_t pass) override {
    const auto& [venue, meeting, limit] = passes_[pass];
    const Ground::Need need = survey(*venue).need;
    const Ground& ground = ground_of(*venue);
    ground.load(need);
    auto opened = std::make_unique<ChasePass>(ground, *meeting, limit);
    // Each limit repeats the same chases, and would otherwise find their memory in the cache.
    if (limit > 0) evict_caches(ground.world().map().cell_count());
    return opened;
  }

  void describe(Json& manifest) const override {
    std::set<std::uint64_t> seeds;
    for (const Slot& pass : passes_) seeds.insert(pass.meeting->race.seed);
    manifest.update({{"kind", "chases"},
                     {"seeds", seeds},
                     {"baseline", passes_.front().meeting->race.hunters.front().name}});
    for (std::size_t i = 0; i < venues_.size(); ++i) describe_map(venues_[i], manifest["maps"][i]);
  }

 private:
  struct Slot {
    const Venue* venue;
    const Venue::Meeting* meeting;
    std::size_t limit;
  };

  struct Survey {
    Ground::Need need;
    Json database_facts;
  };

  static bool is_timed(const Slot& pass) {
    return pass.meeting->race.limits[pass.limit].unit == Limit::Unit::nanoseconds;
  }

  // One at a time, so that a suite needs the memory of its largest map alone.
  Ground& ground_of(const Venue& venue) {
    if (std::exchange(open_venue_, &venue) != &venue) {
      ground_.emplace(venue.name, venue.map, venue.moves, cache_);
    }
    return *ground_;
  }

  // Tries out every agent, which finds their objections and builds the databases that they need.
  const Survey& survey(const Venue& venue) {
    if (surveys_.contains(&venue)) return surveys_.at(&venue);
    Ground& ground = ground_of(venue);
    std::set<std::string> tried;
    try {
      for (const Venue::Meeting& meeting : venue.meetings) {
        runner_on(ground, meeting.race);
        for (const auto& hunter : meeting.race.hunters) {
          if (tried.insert(hunter.name).second) ground.try_out(hunter, timeout_);
        }
      }
    } catch (const std::invalid_argument& error) {
      venue.entry->fail(error.what());
    }
    return surveys_.emplace(&venue, Survey{ground.loaded(), facts_of(ground.cached())})
        .first->second;
  }

  void describe_map(const Venue& venue, Json& facts) const {
    facts.update({{"name", venue.name},
                  {"path", venue.meetings.front().source.map},
                  {"moves", static_cast<int>(venue.moves)},
                  {"width", venue.map.width()},
                  {"height", venue.map.height()},
                  {"nodes", venue.map.passable_cells().size()}});
    if (surveys_.contains(&venue)) facts.update(surveys_.at(&venue).database_facts);
    for (const char* key : {"domain", "published"}) {
      facts.erase(key);
      if (const Setting* value = venue.entry->find(key)) facts[key] = to_json(*value);
    }
  }

  std::vector<Venue> venues_;
  DatabaseCache cache_;
  Limit timeout_;
  std::vector<Slot> passes_;
  const Venue* open_venue_ = nullptr;
  std::optional<Ground> ground_;
  std::map<const Venue*, Survey> surveys_;
};

}  // namespace

bool is_result(std::string_view column) {
  constexpr auto kOthers = std::to_array<std::string_view>(
      {"start_distance", "outcome", "captured", "failure", "move_ns_histogram"});
  return std::ranges::count(kMeasures, column) + std::ranges::count(kOthers, column) > 0;
}

std::unique_ptr<Experiment> chase_experiment(std::vector<Venue> venues, DatabaseCache cache,
                                             Limit timeout) {
  return std::make_unique<ChaseExperiment>(std::move(venues), std::move(cache), std::move(timeout));
}

}  // namespace chase::sweep
