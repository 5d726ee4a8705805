#include <gmock/gmock.h>

#include "cpd/graph/dimacs.h"
#include "cpd/grid/map_file.h"
#include "cpd/grid/scenario_file.h"
#include "cpd/support/atomic_file.h"
#include "cpd/support/error.h"
#include "cpd/support/line_reader.h"
#include "tests/cpd/checks.h"
#include "tests/support/samples.h"

namespace chase::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

struct BadFile {
  std::string text;
  std::string place;
  std::string cause;
};

template <class Read>
void expect_refusals(Read read, const std::vector<BadFile>& files) {
  for (const BadFile& file : files) {
    EXPECT_THAT(message_of<InputError>([&] { read(file.text); }),
                AllOf(HasSubstr(file.place + ": "), HasSubstr(file.cause)));
  }
}

std::string replaced(std::string text, char old, const std::string& with) {
  for (std::size_t i = text.find(old); i != std::string::npos; i = text.find(old, i + with.size()))
    text.replace(i, 1, with);
  return text;
}

// The text as editors and systems save it.
std::vector<std::string> saved_forms(const std::string& text) {
  std::string little;
  std::string big;
  for (const char letter : replaced(text, '\n', "\r\n")) {
    little += {letter, '\0'};
    big += {'\0', letter};
  }
  return {text,
          replaced(text, '\n', "\r\n"),
          replaced(text, '\n', "\r"),
          replaced(text, '\n', " \t\n"),
          replaced(text, ' ', "\t"),
          text.substr(0, text.size() - 1),
          "\n" + text + "\n\n",
          "\xef\xbb\xbf" + text,
          "\xff\xfe" + little,
          "\xfe\xff" + big};
}

std::vector<std::string> lines_of(std::string bytes) {
  LineReader reader({"t", std::move(bytes)}, {});
  std::vector<std::string> lines;
  while (const auto line = reader.next_verbatim()) lines.emplace_back(*line);
  return lines;
}

TEST(LineReader, ABlockMayEndWithinALineEndOrACharacter) {
  for (std::size_t slack = 0; slack < 8; ++slack) {
    const std::string line(Input::kBlockBytes - slack, 'a');
    EXPECT_THAT(lines_of(line + "\r\n\rb\r"), ElementsAre(line, "", "b"));

    const std::string half(Input::kBlockBytes / 2 - slack, 'a');
    std::string wide = "\xff\xfe";
    for (const char16_t unit : std::u16string(half.size(), u'a') + u"\U0001F415\r\nb") {
      wide += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
    }
    EXPECT_THAT(lines_of(wide), ElementsAre(half + "\xf0\x9f\x90\x95", "b"));
  }
}

TEST(LineReader, Utf16HasEveryWidthOfCharacterInBothOrders) {
  using namespace std::string_literals;
  EXPECT_THAT(lines_of("\xff\xfez\0\xe9\0\xac\x20\x3d\xd8\x15\xdc"s), ElementsAre("zé€🐕"));
  EXPECT_THAT(lines_of("\xfe\xff\0z\0\xe9\x20\xac\xd8\x3d\xdc\x15"s), ElementsAre("zé€🐕"));
  EXPECT_THAT(lines_of("\xff\xfe"), ElementsAre());
}

TEST(LineReader, Utf16NeedsItsMarkAndWholeCharacters) {
  using namespace std::string_literals;
  const std::string advice = "UTF-16 without its byte-order mark; if it is text, save it as UTF-8";
  expect_refusals(lines_of, {{"t\0y\0p\0"s, "t", advice},
                             {"\0t\0y\0p"s, "t", advice},
                             {"\xff\xfe\x3d\xd8z\0"s, "t", "damaged UTF-16"},
                             {"\xff\xfe\x15\xdcz\0"s, "t", "damaged UTF-16"}});
}

TEST(LineReader, ALimitAdmitsItsOwnSize) {
  const auto read = [](const std::string& text) {
    return LineReader({"t", text}, {"a list", 8, 3}).rest();
  };
  EXPECT_EQ(read("abc\r\nabc"), "abc\nabc");
  expect_refusals(read, {{"a\nabcd", "t:2", "over 3 bytes, the limit for a list"},
                         {"a\nb\nc\nd\ne", "t", "over 8 bytes"}});
}

TEST(Cell, IsWrittenAlikeUnderAnyLocale) {
  struct Thousands : std::numpunct<char> {
    std::string do_grouping() const override { return "\3"; }
  };
  std::ostringstream out;
  out.imbue({out.getloc(), new Thousands});
  out << 1200 << ' ' << Cell{1200, 7};
  EXPECT_EQ(out.str(), "1,200 1200,7");
}

const std::string kHeader = "type octile\nheight 2\nwidth 3\nmap\n";

TEST(MapFile, AWarehousesStationsArePassable) {
  const std::string header = "type octile\nheight 1\nwidth 6\nmap\n";
  EXPECT_EQ(parse_map("a", header + "EeS@T."), parse_map("a", header + "...@@."));
  EXPECT_EQ(parse_map("a", header + "EeS@T.", {.passable = "."}),
            parse_map("a", header + "@@@@@."));
}

TEST(MapFile, EveryWayOfSavingGivesTheSameMap) {
  const Map expected = drawn_map({"..@", "@.@"});
  for (const std::string& form : saved_forms(kHeader + ".GT\nWSO\n"))
    EXPECT_EQ(parse_map("m", form), expected);
  EXPECT_EQ(parse_map("m", "TYPE  Octile\nWidth 3\nHEIGHT 2\nMap\n.gt\nwso\n"), expected);
  EXPECT_EQ(parse_map("m", "type octile-corner\nheight 2\nwidth 3\nmap\n012\n345\nGgO\nWST\n"),
            expected);
  EXPECT_EQ(parse_map("m", format_map(expected)), expected);
}

TEST(MapFile, PassableCharactersAreExact) {
  EXPECT_EQ(parse_map("m", kHeader + "Gg.\nT#G\n", {.passable = "G#"}), drawn_map({".@@", "@.."}));
}

TEST(MapFile, TerrainOpensCellsAndGivesThemCosts) {
  const Map map = parse_map("m", kHeader + ".Ss\nT@W\n", {.terrain = {{'S', 3}, {'T', 2.5}}});
  std::vector<std::uint32_t> percents;
  for (const Cell cell : map.passable_cells()) percents.push_back(map.cost_percent(cell));
  EXPECT_THAT(percents, ElementsAre(100, 300, 300, 250));
  EXPECT_THROW(parse_map("m", kHeader + "...\n...\n", {.terrain = {{'S', 0}}}),
               std::invalid_argument);
}

TEST(MapFile, ErrorsNameTheLineAndTheCause) {
  expect_refusals([](const std::string& text) { parse_map("m", text); },
                  {{"", "m", "empty"},
                   {"type snake\n", "m:1", "found 'type snake'"},
                   {R"({"version":3})", "m:1", "expected a movingai map"},
                   {std::string("RIFF\0\0\1", 7), "m", "binary file"},
                   {"type octile\nheight 2\nmap\n", "m:3", "no width"},
                   {"type octile\nheight 2\nheight 2\n", "m:3", "twice"},
                   {"type octile\nheight two\n", "m:2", "whole number"},
                   {"type octile\nheight -2\n", "m:2", "must be 1 to"},
                   {"type octile\nheight 99999999999999999999\n", "m:2", "too large"},
                   {"type octile\nheight 999999\nwidth 999999\nmap\n", "m:4", "over the limit"},
                   {"type octile\nheight 16000\nwidth 16000\nmap\n", "m:4", "ends after 0 rows"},
                   {kHeader + "...\n..\n", "m:6", "2 cells, but the header says width 3"},
                   {kHeader + "..\n..\n..\n", "m:5", "look swapped"},
                   {kHeader + "...\n", "m:5", "ends after 1 row"},
                   {kHeader + "...\n...\n...\n", "m:7", "one too many"},
                   {kHeader + "...\n.\x1b.\n", "m:6:2", R"('\x1b')"},
                   {kHeader + "@@@\nTTT\n", "m:4", "no passable cell"}});
}

class ScenarioFile : public ::testing::Test {
 protected:
  Scenario read(const std::string& text) {
    write_file(folder_ / "s", text);
    return read_scenario(folder_ / "s", drawn_map({"..@", "..."}), "maps/a.map");
  }

 private:
  ScratchFolder folder_;
};

TEST_F(ScenarioFile, EveryWayOfSavingGivesTheSameRow) {
  std::vector<std::string> forms = saved_forms("version 1\n0 a.map 3 2 0 0 2 1 2.41\n");
  forms.insert(forms.end(), {"0 a.map 0 0 2 1 2.41", "0 a.map 3 2 0 0 2 1 2.41",
                             "Version 1.0\n0\tmy 2 maps/a.map\t3\t2\t0\t0\t2\t1\t2.41",
                             "0 C:\\my old maps\\a.map 0 0 2 1 2.41"});
  for (const std::string& form : forms) {
    const Scenario scenario = read(form);
    ASSERT_EQ(scenario.instances.size(), 1);
    EXPECT_EQ(scenario.instances[0].goal, (Cell{2, 1}));
    EXPECT_EQ(scenario.instances[0].cost, 2.41);
    EXPECT_THAT(scenario.warnings, ::testing::IsEmpty());
  }
}

TEST_F(ScenarioFile, TheMarginFollowsTheRounding) {
  const Scenario scenario =
      read("0 a.map 0 0 1 0 1000.25\n0 a.map 0 0 1 0 1000.5\n0 a.map 0 0 1 0 0\n");
  EXPECT_EQ(scenario.instances[0].cost_margin, 0.0051);
  EXPECT_DOUBLE_EQ(scenario.instances[1].cost_margin, 5.1e-6 * 1000.5);
  EXPECT_EQ(scenario.instances[2].cost_margin, 1e-6);
}

TEST_F(ScenarioFile, BlockedRowsAndAnotherMapsNameGetOneWarningEach) {
  const Scenario scenario = read("0 b.map 2 0 0 0 2\n0 b.map 0 0 2 0 2\n0 b.map 0 0 1 0 1\n");
  ASSERT_EQ(scenario.instances.size(), 1);
  EXPECT_EQ(scenario.instances[0].index, 2);
  EXPECT_THAT(scenario.warnings,
              ElementsAre(HasSubstr("'b.map'"), AllOf(HasSubstr("2 rows"), HasSubstr("line 1"))));
}

TEST_F(ScenarioFile, ErrorsNameTheLineAndTheCause) {
  expect_refusals([this](const std::string& text) { read(text); },
                  {{"version 1\n", "s:1", "no rows"},
                   {"version 2\n", "s:1", "expected 'version 1'"},
                   {kHeader, "s:1", "expected a scenario's row"},
                   {"version 1\n0 a.map 3 2 0 0 2 1\n", "s:2", "9 fields"},
                   {"version 1\n0 a.map 3 2 0 0 2 1 2 7\n", "s:2", "10 fields"},
                   {"version 1\n0 a.map 3 2 0 0 2 1 2,41\n", "s:2", "the cost must be a number"},
                   {"version 1\n0 a.map 3 2 0 0 2 1 nan\n", "s:2", "the cost must be a number"},
                   {"version 1\n0 a.map 9 9 0 0 2 1 2\n", "s:2", "made for a 9 x 9 map"},
                   {"version 1\n0 a.map 3 2 0 0 2 1 2\n0 a.map 4 2 0 0 2 1 2\n", "s:3", "4 x 2"},
                   {"0 a.map 0 0 1 2 2\n", "s:1", "x and y look swapped"},
                   {"0 a.map 2 0 0 0 2\n", "s:1", "every row"}});
}

TEST(Dimacs, EveryWayOfSavingGivesTheSameGraph) {
  const Graph expected(3, std::vector<Arc>{{0, 1, 9}, {0, 1, 0}, {2, 2, 4'294'967'295}});
  for (const std::string& form :
       saved_forms("c hello\np sp 3 3\na 3 3 4294967295\nc\nA 1 2 9\na 1 2 0\n")) {
    EXPECT_EQ(parse_dimacs("g", form), expected);
  }
}

TEST(Dimacs, ErrorsNameTheLineAndTheCause) {
  expect_refusals([](const std::string& text) { parse_dimacs("g", text); },
                  {{"c only\n", "g:1", "ends before"},
                   {"a 1 2 3\n", "g:1", "expected 'p sp NODES ARCS'"},
                   {"p sp 200000000 1\n", "g:1", "would have no arc"},
                   {"p sp 2 1\na 1 2 -3\n", "g:2", "negative"},
                   {"p sp 2 1\na 1 2 1.5\n", "g:2", "whole number"},
                   {"p sp 2 1\na 1 2 4294967296\n", "g:2", "must be 0 to"},
                   {"p sp 2 1\na 0 2 3\n", "g:2", "must be 1 to 2"},
                   {"p sp 2 1000000000\na 1 2 3\n", "g:2", "ends after 1 arc"},
                   {"p sp 2 0\na 1 2 3\n", "g:2", "one too many"},
                   {"\x1f\x8b\x08", "g", "cut short"}});
}

TEST(Dimacs, CoordinatesComeOnceForEachNode) {
  const ScratchFolder folder;
  const auto read = [&](const std::string& text) {
    write_file(folder / "co", text);
    return parse_dimacs("g", "p sp 2 0\n", folder / "co");
  };
  EXPECT_EQ(read("p aux sp co 2\nv 2 -5 6\nv 1 3 4\n"), Graph(2, {}, {{3, 4}, {-5, 6}}));
  expect_refusals(read, {{"p aux sp co 3\n", "co:1", "the graph has 2"},
                         {"p aux sp co 2\nv 1 0 0\nv 1 0 0\n", "co:3", "already"},
                         {"p aux sp co 2\nv 1 0 0\n", "co:2", "for node 2"}});
}

}  // namespace
}  // namespace chase::testing
