#include <algorithm>
#include <bit>
#include <cmath>
#include <variant>

#include "cpd/support/text.h"
#include "scenarios/cli/commands.h"
#include "scenarios/cli/map_arguments.h"
#include "scenarios/cli/race_arguments.h"
#include "scenarios/experiments/file_kind.h"
#include "scenarios/experiments/scene_row.h"
#include "scenarios/experiments/scene_runner.h"
#include "scenarios/python/binding.h"
#include "scenarios/replay/trace_file.h"

// Races and scenes, whose rows become NumPy columns.
namespace chase::python {
namespace {

using experiments::Field;

template <class Number, class Value>
py::array copied(const std::vector<Value>& values) {
  Array<Number> column = new_column<Number>(std::ssize(values));
  std::ranges::copy(values, column.mutable_data());
  return column;
}

// Fills without the GIL.
class Column {
 public:
  explicit Column(const Field& field) : name_(field.column), type_(field.type) {}

  const std::string& name() const { return name_; }

  void add(const std::string& value) {
    if (type_ == Field::Type::text) return texts_.push_back(value);
    numbers_.push_back(parse_number<double>(value).value_or(NAN));
    if (type_ == Field::Type::whole) add_whole(value);
  }

  py::array array() const {
    if (type_ == Field::Type::text) return text_array();
    if (type_ == Field::Type::number) return copied<double>(numbers_);
    return is_unsigned_ ? copied<std::uint64_t>(wholes_) : copied<std::int64_t>(wholes_);
  }

 private:
  // As in pandas, a column with a gap has floats, and NaN there.
  void add_whole(const std::string& value) {
    if (const auto whole = parse_number<std::int64_t>(value)) {
      wholes_.push_back(*whole);
    } else if (const auto large = parse_number<std::uint64_t>(value)) {
      wholes_.push_back(std::bit_cast<std::int64_t>(*large));
      is_unsigned_ = true;
    } else {
      type_ = Field::Type::number;
    }
  }

  py::array text_array() const {
    py::list list;
    for (const std::string& text : texts_) list.append(decoded(text));
    return py::module_::import("numpy").attr("array")(list, "dtype"_a = "object");
  }

  std::string name_;
  Field::Type type_;
  bool is_unsigned_ = false;
  std::vector<std::string> texts_;
  std::vector<std::int64_t> wholes_;
  std::vector<double> numbers_;
};

// Of rows that all have the same fields.
class Columns {
 public:
  void add(const experiments::Row& row) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (i == columns_.size()) columns_.emplace_back(row[i]);
      columns_[i].add(row[i].value);
    }
  }

  py::dict dict() const {
    py::dict result;
    for (const Column& column : columns_) result[decoded(column.name())] = column.array();
    return result;
  }

 private:
  std::vector<Column> columns_;
};

// The line's operand is the map's file, or else only its name in the rows.
using Ground = std::variant<std::monostate, const Map*, const Database*>;

Map map_of(const cli::CommandLine& line, const Ground& ground) {
  if (std::holds_alternative<std::monostate>(ground)) return cli::load_map(line, line.operand(0));
  if (line.has("passable")) throw py::value_error("passable is only for a map's file");
  const auto* const map = std::get_if<const Map*>(&ground);
  return map != nullptr ? **map : std::get<const Database*>(ground)->map();
}

mts::World world_of(const cli::CommandLine& line, const Ground& ground, const Map& map,
                    Interrupts& interrupts) {
  const Moves moves = cli::moves_argument(line);
  if (const auto* const database = std::get_if<const Database*>(&ground)) {
    if (line.has("moves") && (*database)->moves() != moves) {
      throw py::value_error(concat("the database is not for ", line.text("moves"), " moves"));
    }
    return mts::World(**database);
  }
  const BuildOptions options{
      .moves = moves, .threads = cli::threads_argument(line), .progress = interrupts.progress()};
  return {map, moves, [&map, options] { return build_database(map, options); }};
}

py::dict run_race(const Ground& ground, const cli::Words& words) {
  const cli::Syntax syntax{"run", {"MAP"}, "", "", cli::with_race_options({cli::threads_option()})};
  const cli::CommandLine line = cli::CommandLine::parse(syntax, words).value();
  const Map map = map_of(line, ground);
  const experiments::Race race =
      cli::read_race(line, map);  // under the GIL, which guards the registries
  Columns columns;
  released([&] {
    Interrupts interrupts;
    const mts::World world = world_of(line, ground, map, interrupts);
    const experiments::RaceSource source = cli::race_source(line, world.moves());
    const auto record = [&](const experiments::Heat& heat) {
      for (std::size_t hunter = 0; hunter < race.hunters.size(); ++hunter) {
        columns.add(chase_row(source, race, heat, hunter));
      }
    };
    experiments::RaceRunner(world, race).run(record, interrupts.progress());
  });
  return columns.dict();
}

cli::Syntax scene_syntax() {
  cli::Syntax syntax{"simulate", {"SCENE"}, "", "", {{"set", "KEY=VALUE...", ""}}};
  for (const char* name : {"runs", "seed", "threads", "trace"}) {
    syntax.options.push_back({name, "VALUE", ""});
  }
  return syntax;
}

py::dict run_scene(const cli::Words& words) {
  const cli::CommandLine line = cli::CommandLine::parse(scene_syntax(), words).value();
  const std::uint64_t runs = line.count("runs", 1);
  const std::uint64_t first_seed = line.count("seed", 0, 0 - runs);
  const cli::OutputClaim claim = cli::check_output(line, "trace", {line.operand(0)});
  experiments::SceneRun run{.scene = line.operand(0)};
  expect_kind(run.scene, experiments::FileKind::scene);
  Setting scene = Setting::read(run.scene);
  for (const std::string& assignment : line.all("set")) {
    scene.set(assignment);
    run.settings += concat(run.settings.empty() ? "" : "; ", assignment);
  }
  experiments::SceneRunner runner(scene, cli::threads_argument(line));
  Columns columns;
  for (std::uint64_t done = 0; done < runs; ++done) {
    run.seed = first_seed + done;
    Trace trace;
    const bool traced = done == 0 && line.has("trace");
    const std::vector<double> values = runner.run(run.seed, traced ? &trace : nullptr);
    if (traced) replay::write_trace(line.text("trace"), trace);
    columns.add(scene_row(run, runner.metric_names(), values));
  }
  return columns.dict();
}

}  // namespace

void bind_experiments(py::module_& module) {
  module.def("run_race", &run_race, "ground"_a, "words"_a);
  module.def("run_scene", &run_scene, "words"_a);
}

}  // namespace chase::python
