#include "scenarios/files/file_kind.h"

#include <algorithm>
#include <array>

#include "cpd/database/container.h"
#include "cpd/support/line_reader.h"

namespace chase::experiments {
namespace {

struct KindWords {
  std::string_view name;
  std::string_view use;
};

// In the order of FileKind.
constexpr std::array<KindWords, 8> kKindWords{{
    {"a map", "'chase build' and 'chase run' take"},
    {"a scenario", "'chase run MAP --scen' takes"},
    {"a graph", "'chase build' takes"},
    {"a database", "'chase info' describes"},
    {"a scene", "'chase simulate' runs"},
    {"a suite", "'chase sweep' runs"},
    {"a trace", "'chase replay' plays"},
    {"a CSV of runs", "'chase report' takes"},
}};

const KindWords& words_for(FileKind kind) { return kKindWords.at(static_cast<std::size_t>(kind)); }

// The starts of lines, in lower case and without blanks, that only one kind of file has.
constexpr std::array<std::pair<std::string_view, FileKind>, 8> kTelltales{{
    {"typeoctile", FileKind::map},
    {"[[group]]", FileKind::scene},
    {"group=[", FileKind::scene},
    {R"(kind="predators")", FileKind::scene},
    {"[[scene]]", FileKind::suite},
    {"scene=[", FileKind::suite},
    {"[[map]]", FileKind::suite},
    {"map=[", FileKind::suite},
}};

bool is_scenario_row(const std::vector<std::string_view>& fields) {
  constexpr std::size_t kNumbers = 7;  // after the bucket and the map's name
  const auto is_number = [](std::string_view field) { return !!parse_number<double>(field); };
  return fields.size() >= 2 + kNumbers && is_number(fields.front()) &&
         lower_case(fields[fields.size() - kNumbers - 1]).ends_with(".map") &&
         std::all_of(fields.end() - kNumbers, fields.end(), is_number);
}

std::optional<FileKind> kind_with_line(std::string_view line) {
  std::string packed = lower_case(line);
  std::erase_if(packed, [](char letter) { return letter == ' ' || letter == '\t'; });
  for (const auto& [start, kind] : kTelltales) {
    if (packed.starts_with(start)) return kind;
  }
  const auto has = [&](std::string_view text) { return packed.find(text) != packed.npos; };
  if (packed.starts_with('{') && has(R"("format":"chase-trace")")) return FileKind::trace;
  const std::vector<std::string_view> fields = words(line);
  if (fields.size() == 1 && has(",seed,") && has(",outcome,")) return FileKind::rows;
  if (fields.size() == 4 && fields[0].size() == 1 && packed.starts_with("psp"))
    return FileKind::graph;
  return is_scenario_row(fields) ? std::optional(FileKind::scenario) : std::nullopt;
}

std::optional<FileKind> kind_of_text(std::string_view head) {
  std::optional<FileKind> found;
  try {
    LineReader reader({"", std::string(head)}, {});
    while (const auto line = reader.next()) {
      const std::optional<FileKind> kind = kind_with_line(*line);
      if (!kind) continue;
      if (found && found != kind) return std::nullopt;
      found = kind;
      // Only TOML can go on to contradict itself; the rows of a CSV may hold any text.
      if (kind != FileKind::scene && kind != FileKind::suite) break;
    }
  } catch (const InputError&) {
    return std::nullopt;
  }
  return found;
}

// Nothing unless the file's first block leaves no doubt.
std::optional<FileKind> evident_kind(const Input& input) {
  const std::string_view head = input.head();
  if (head.starts_with(kMagic)) return FileKind::database;
  if (head.starts_with("\x1f\x8b") && lower_case(input.name()).ends_with(".trace")) {
    return FileKind::trace;
  }
  return kind_of_text(head);
}

}  // namespace

FileKind likely_kind(const Input& input) {
  if (const std::optional<FileKind> kind = evident_kind(input)) return *kind;
  std::string name = lower_case(input.name());
  if (name.ends_with(".gz")) name.resize(name.size() - 3);
  if (name.ends_with(".cpd")) return FileKind::database;
  if (name.ends_with(".map")) return FileKind::map;
  const std::string_view head = input.head();
  if (name.ends_with(".scen") || head.starts_with("version")) return FileKind::scenario;
  const bool graph = name.ends_with(".gr") || head.starts_with('c') || head.starts_with("\x1f\x8b");
  return graph ? FileKind::graph : FileKind::map;
}

void expect_kind(const Input& input, FileKinds kinds) {
  const std::optional<FileKind> found = evident_kind(input);
  if (!found || std::ranges::count(kinds, *found) > 0) return;
  std::string expected;
  for (const FileKind& kind : kinds) {
    if (!expected.empty()) expected += &kind == std::prev(kinds.end()) ? " or " : ", ";
    expected += words_for(kind).name;
  }
  throw InputError({input.name()},
                   concat("expected ", expected, ", but this is ", words_for(*found).name,
                          ", which ", words_for(*found).use));
}

void expect_kind(const std::filesystem::path& path, FileKind kind) {
  std::error_code absent;
  if (is_regular_file(path, absent)) expect_kind(Input::open(path), {kind});
}

}  // namespace chase::experiments
