#include "cpd/grid/map_file.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "cpd/grid/grid_input.h"
#include "cpd/support/line_reader.h"

namespace chase {
namespace {

constexpr FileFormat kMapFormat{"a movingai map", 2 * kGiB};
constexpr std::string_view kExpected = "a movingai map, which starts with 'type octile'";

struct Header {
  std::int32_t width = 0;
  std::int32_t height = 0;
  bool corner_heights = false;  // a block of digits stands before the terrain
};

bool read_type(LineReader& reader) {
  const auto line = reader.next();
  if (!line) reader.fail(concat("expected ", kExpected, ", but the file is empty"));
  const std::string lower = lower_case(*line);
  const auto fields = words(lower);
  if (fields.size() != 2 || fields[0] != "type" ||
      (fields[1] != "octile" && fields[1] != "octile-corner")) {
    reader.fail(concat("expected ", kExpected, ", but found ", quote(*line)));
  }
  return fields[1] == "octile-corner";
}

std::int32_t read_side(const LineReader& reader, std::string_view name, std::string_view field) {
  const auto side = reader.number<std::int64_t>(field, concat("the ", name));
  if (side < 1 || side > Map::kLongestSide) {
    reader.fail(concat("the ", name, " is ", side, ", but must be 1 to ", Map::kLongestSide));
  }
  return static_cast<std::int32_t>(side);
}

Header read_header(LineReader& reader) {
  Header header{.corner_heights = read_type(reader)};
  for (;;) {
    const auto line = reader.next();
    if (!line) reader.fail("the file ends in its header, before the line 'map'");
    const std::string lower = lower_case(*line);
    const auto fields = words(lower);
    if (fields.size() == 1 && fields[0] == "map") break;
    if (fields.size() != 2 || (fields[0] != "width" && fields[0] != "height")) {
      reader.fail("expected 'height N', 'width N' or 'map', but found " + quote(*line));
    }
    std::int32_t& side = fields[0] == "width" ? header.width : header.height;
    if (side != 0) reader.fail(concat("the header gives the ", fields[0], " twice"));
    side = read_side(reader, fields[0], fields[1]);
  }
  if (header.width == 0) reader.fail("the header gives no width");
  if (header.height == 0) reader.fail("the header gives no height");
  if (!Map::size_allowed(header.width, header.height)) {
    reader.fail(concat("a map of ", header.width, " x ", header.height, " is over the limit of ",
                       Map::kMostCells, " cells"));
  }
  return header;
}

using TerrainTable = std::array<double, 256>;  // a cost, or one of these:
constexpr double kUnknown = 0;
constexpr double kBlocked = -1;

TerrainTable terrain_table(const MapOptions& options) {
  TerrainTable table{};
  for (const unsigned char letter : std::string_view(".GSEgse@OTWotw")) table[letter] = kBlocked;
  for (const unsigned char letter : options.passable.empty() ? ".GSEgse" : options.passable) {
    table[letter] = 1;
  }
  for (const auto& [letter, cost] : options.terrain) {
    if (!Map::cost_allowed(cost)) {
      throw std::invalid_argument(
          concat("the cost of ", quote({&letter, 1}), " must be 0.01 to 655, not ", cost));
    }
    table[static_cast<unsigned char>(letter)] = cost;
    const auto other_case = static_cast<char>(letter ^ ('a' ^ 'A'));
    const bool is_letter = lower_case({&letter, 1}) == lower_case({&other_case, 1});
    if (is_letter && options.passable.empty() && !options.terrain.contains(other_case)) {
      table[static_cast<unsigned char>(other_case)] = cost;
    }
  }
  return table;
}

class RowReader {
 public:
  RowReader(LineReader& reader, const Header& header, const MapOptions& options)
      : reader_(reader),
        header_(header),
        terrain_(terrain_table(options)),
        has_costs_(!options.terrain.empty()) {}

  /// The map is made only once the file has shown that it holds what the header promises.
  Map read() {
    const std::size_t skipped = header_.corner_heights ? header_.height : 0;
    const std::size_t promised = skipped + header_.height;
    if (reader_.cannot_hold(promised * header_.width)) {
      reader_.fail(
          concat("the file is too short for a map of ", header_.width, " x ", header_.height));
    }
    std::size_t rows = 0;
    for (; const auto row = reader_.next(); ++rows) {
      if (rows == promised) reader_.fail(concat("this row is one too many: ", height_text()));
      check_row(*row, rows < skipped, rows == 0);
      if (rows >= skipped) keep(*row);
    }
    if (rows < promised) {
      reader_.fail(concat("the map ends after ", counted(rows, "row"), ", but ", height_text()));
    }
    return make_map();
  }

  bool any_passable() const { return std::ranges::find(open_, true) != open_.end(); }

 private:
  double terrain(char letter) const { return terrain_[static_cast<unsigned char>(letter)]; }

  void keep(std::string_view row) {
    for (const char letter : row) open_.push_back(terrain(letter) != kBlocked);
    if (has_costs_) letters_ += row;
  }

  Map make_map() const {
    Map map = Map::from_tiles(header_.width, header_.height, open_, std::identity{});
    for (std::size_t i = 0; i < letters_.size(); ++i) {
      if (open_[i]) map.set_cost(map.cell_at(i), terrain(letters_[i]));
    }
    return map;
  }

  std::string height_text() const {
    return concat(
        "the header says height ", header_.height,
        header_.corner_heights ? ", and an octile-corner map has twice as many rows" : "");
  }

  [[noreturn]] void fail_at(std::size_t offset, const std::string& cause) const {
    Location where = reader_.location();
    where.column = offset + 1;
    throw InputError(where, cause);
  }

  void check_row(std::string_view row, bool heights, bool first) const {
    for (std::size_t x = 0; x < row.size(); ++x) {
      if (heights && (row[x] < '0' || row[x] > '9')) {
        fail_at(x, "expected a digit for a corner's height, but found " + quote(row.substr(x, 1)));
      }
      if (!heights && terrain(row[x]) == kUnknown) {
        fail_at(x, concat("unknown cell ", quote(row.substr(x, 1)), " in column ", x + 1,
                          "; a cell is one of . G S E @ O T W"));
      }
    }
    if (std::cmp_equal(row.size(), header_.width)) return;
    const bool swapped = first && std::cmp_equal(row.size(), header_.height);
    reader_.fail(concat("this row has ", counted(row.size(), "cell"),
                        ", but the header says width ", header_.width,
                        swapped ? "; height and width look swapped" : ""));
  }

  LineReader& reader_;
  Header header_;
  TerrainTable terrain_;
  bool has_costs_;
  std::vector<bool> open_;
  std::string letters_;  // only if there are costs
};

}  // namespace

Map read_map(const std::filesystem::path& path, const MapOptions& options) {
  return parse_map(Input::open(path), options);
}

Map parse_map(std::string name, std::string bytes, const MapOptions& options) {
  return parse_map(Input(std::move(name), std::move(bytes)), options);
}

Map parse_map(Input input, const MapOptions& options) {
  LineReader reader(std::move(input), kMapFormat);
  const Header header = read_header(reader);
  const Location start = reader.location();
  RowReader rows(reader, header, options);
  Map map = rows.read();
  if (!rows.any_passable()) {
    throw InputError(start, "the map has no passable cell; the passable characters are " +
                                quote(options.passable.empty() ? ".GSE" : options.passable));
  }
  return map;
}

std::string format_map(const Map& map) {
  std::string text =
      concat("type octile\nheight ", map.height(), "\nwidth ", map.width(), "\nmap\n");
  for (std::int32_t y = 0; y < map.height(); ++y) {
    for (std::int32_t x = 0; x < map.width(); ++x) text += map.passable({x, y}) ? '.' : '@';
    text += '\n';
  }
  return text;
}

}  // namespace chase
