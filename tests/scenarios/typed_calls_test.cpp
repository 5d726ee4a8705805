#include <gmock/gmock.h>

#include <cmath>

#include "scenarios/chases/race.h"
#include "scenarios/chases/race_options.h"
#include "scenarios/runs/scene_runs.h"

namespace chase::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

RaceOptions across_a_corridor() {
  return {.map = "corridor",
          .hunters = {"astar", "mtscopa"},
          .limits = {"none"},
          .prey = "still",
          .from = Cell{0, 0},
          .to = Cell{6, 0}};
}

TEST(RunRace, GivesTheRowsAndTheSummaryByName) {
  const RaceResult race = run_race(Map(7, 1, true), across_a_corridor());
  ASSERT_EQ(race.rows.size(), 2);
  EXPECT_EQ(race.rows.text(1, "map"), "corridor");
  EXPECT_EQ(race.rows.text(1, "hunter"), "mtscopa");
  EXPECT_EQ(race.rows.number(1, "rounds"), 6);
  EXPECT_EQ(race.rows.number(1, "sight"), std::nullopt);
  EXPECT_EQ(race.summary.number(1, "rounds_ratio"), 1);
  EXPECT_THROW(race.rows.number(0, "hunter"), std::out_of_range);
  EXPECT_THROW(race.rows.text(2, "hunter"), std::out_of_range);
}

TEST(RunRace, HoldsAFieldToTheRulesOfItsOption) {
  const auto refuses = [](const char* message, const std::function<void(RaceOptions&)>& spoil) {
    RaceOptions options = across_a_corridor();
    spoil(options);
    EXPECT_THAT([&] { run_race(Map(7, 1, true), options); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(message)));
  };
  refuses("--hunter-count", [](RaceOptions& race) { race.hunter_count = 0; });
  refuses("--closed", [](RaceOptions& race) { race.closed = NAN; });
  refuses("--sight", [](RaceOptions& race) { race.sight = -1; });
  refuses("the list is empty", [](RaceOptions& race) { race.hunters.clear(); });
  refuses("twice", [](RaceOptions& race) { race.limits = {"none", "none"}; });
  refuses("did you mean 'still'", [](RaceOptions& race) { race.prey = "stil"; });
  refuses("--prey", [](RaceOptions& race) { race.prey.clear(); });
  refuses("it needs --to", [](RaceOptions& race) { race.to.reset(); });
  refuses("combined with --instances", [](RaceOptions& race) { race.instances = 3; });
}

TEST(RaceTable, ReadsBackEveryDefaultThatItShows) {
  RaceOptions race;
  RaceOptions copy;
  options::Table table = experiments::run_table(copy);
  for (const options::Option& option : experiments::run_table(race)) {
    if (option.text().empty()) continue;
    table.give(option.name, {option.text()});
    EXPECT_EQ(table.find(option.name)->text(), option.text());
  }
  EXPECT_EQ(copy.limits, race.limits);
}

TEST(RunScene, EndsAtTheStepInWhichItsObserverThrows) {
  int calls = 0;
  const Observer observer{.progress = [&](const std::string&, std::size_t, std::size_t) {
    if (++calls == 3) throw std::range_error("enough");
  }};
  const SceneRunOptions runs{.scene = CHASE_SCENES "/circle.toml", .set = {"steps=5"}, .runs = 2};
  EXPECT_THROW(run_scene(runs, observer), std::range_error);
  EXPECT_EQ(calls, 3);
  const ResultTable rows = run_scene(runs);
  EXPECT_EQ(rows.number(1, "seed"), 2);
  EXPECT_EQ(rows.number(1, "steps"), 5);
}

}  // namespace
}  // namespace chase::testing
