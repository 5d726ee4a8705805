#include "cpd/harness/setting.h"

#include <gmock/gmock.h>

namespace chase::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Setting sample() {
  return Setting::parse("a/scene.toml",
                        "zeta = 3\nalpha = 2.0\nfile = 'b.map'\nbad = nan\n"
                        "[[group]]\nname = 'sheep'\n[[group]]\nname = 'dogs'\nspeed = 1\n");
}

TEST(Setting, KeepsTheOrderOfTheFileAndTakesEitherKindOfNumber) {
  const Setting root = sample();
  EXPECT_EQ(root.children().front().key(), "zeta");
  EXPECT_EQ(root.at("zeta").number(), 3.0);
  EXPECT_EQ(root.at("alpha").whole(), 2);
  EXPECT_EQ(root.at("file").path(), "a/b.map");
}

TEST(Setting, ErrorsNameTheLineAndTheCause) {
  const Setting root = sample();
  const auto says = [](const char* text) { return ThrowsMessage<InputError>(HasSubstr(text)); };
  EXPECT_THAT([&] { root.at("zeta").number(0, 1); }, says(":1: zeta must be a number from 0 to 1"));
  EXPECT_THAT([&] { root.at("bad").number(); }, says(":4: bad must be a finite number"));
  EXPECT_THAT([&] { root.at("group").items()[1]->at("size"); }, says(":7: group needs 'size'"));
  EXPECT_THAT([&] { root.allow_only({"beta"}); }, says(":1: unknown key 'zeta'"));
  EXPECT_THAT([&] { root.check_version(1); }, says("version = 1"));
}

TEST(Setting, OnlyBracketsAndDotsOutsideStringsAndCommentsCountAsNesting) {
  const std::string noise = std::string(40, '[') + std::string(40, '.');
  const Setting root = Setting::parse(
      "t", concat("a = '", noise, "' # ", noise, "\nb = \"\\\"", noise, "\"\nc = '''\n'", noise,
                  "'''''\nd = ", std::string(32, '['), "0.5", std::string(32, ']')));
  EXPECT_EQ(root.at("b").text(), concat('"', noise));
  EXPECT_EQ(root.at("c").text(), concat("'", noise, "''"));
  EXPECT_THAT([] { Setting::parse("t", concat("\nd = ", std::string(33, '['))); },
              ThrowsMessage<InputError>(HasSubstr("t:2: this is nested deeper")));
}

TEST(Setting, DotsThatAreOfNoKeyAreLeftForTheParserToRefuse) {
  const auto deep = ThrowsMessage<InputError>(HasSubstr("nested deeper"));
  const auto parse_row = [](std::string_view piece) {
    std::string row;
    for (int i = 0; i < 40; ++i) row += piece;
    return [row] { Setting::parse("t", concat(row, "a = 1")); };
  };
  for (const char* piece : {"a.", "A-1 .\t", "'@'.", "é."}) EXPECT_THAT(parse_row(piece), deep);
  for (const char* piece : {".", "@.", "T..", "*."}) {
    EXPECT_THAT(parse_row(piece),
                ThrowsMessage<InputError>(::testing::Not(HasSubstr("nested deeper"))));
  }
}

TEST(Setting, AnOverrideFindsAnItemByItsNameOrItsPlace) {
  Setting root = sample();
  root.set("group.dogs.speed=2.5");
  root.set("group.0.start.at = [1, 2]");
  root.set("file=c d.map");
  EXPECT_EQ(root.at("group").spelling(),
            R"([{name = "sheep", start = {at = [1, 2]}}, {name = "dogs", speed = 2.5}])");
  EXPECT_EQ(root.at("file").path(), "c d.map");
}

TEST(Setting, ABadOverrideIsAUsageError) {
  Setting root = sample();
  EXPECT_THAT([&] { root.set("group.dog.speed=2"); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("did you mean 'dogs'?")));
  EXPECT_THROW(root.set("zeta.x=2"), std::invalid_argument);
  EXPECT_THROW(root.set("zeta"), std::invalid_argument);
  root.set("zeta=fast");
  EXPECT_THROW(root.at("zeta").number(), std::invalid_argument);
}

}  // namespace
}  // namespace chase::testing
