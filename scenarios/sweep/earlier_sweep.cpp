#include "scenarios/sweep/earlier_sweep.h"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <unordered_map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cpd/support/error.h"
#include "cpd/support/text.h"
#include "scenarios/chases/chase_row.h"
#include "scenarios/report/csv_reader.h"
#include "scenarios/sweep/journal.h"
#include "scenarios/sweep/recipe.h"

namespace chase::sweep {
namespace {

using experiments::Field;
using experiments::Row;
using Names = std::vector<std::string>;

constexpr const char* kOtherWays = "choose another folder, or give --restart to replace it";

bool among(const Names& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

std::string comma_list(const Names& names) { return fmt::format("{}", fmt::join(names, ",")); }

// A record is a user's file, so any part of it may be absent or of another type.
const Json& part_of(const Json& object, const std::string& key) {
  static const Json absent;
  return object.contains(key) ? object.at(key) : absent;
}

Names agents_in(const Json& record, const char* side) {
  Names names;
  for (const auto& item : part_of(part_of(record, "code"), side).items()) {
    names.push_back(item.key());
  }
  return names;
}

// Those of both sweeps whose hashes differ. Where the earlier took none, only Chase's own prey are
// beyond doubt.
Names changed_agents(const Json& record, const Json& recipe, const char* side) {
  Names changed;
  for (const auto& item : recipe.at("code").at(side).items()) {
    const Json& before = part_of(part_of(part_of(record, "code"), side), item.key());
    const bool same = record.contains("code") ? before.is_null() || before == item.value()
                                              : item.value() == own_prey_code();
    if (!same) changed.push_back(item.key());
  }
  return changed;
}

std::optional<std::string> changed_input(const Json& record, const Json& recipe) {
  for (const Json& now : recipe.at("inputs")) {
    for (const Json& before : part_of(record, "inputs")) {
      if (part_of(before, "path") == now.at("path") &&
          part_of(before, "sha256") != now.at("sha256")) {
        return now.at("path");
      }
    }
  }
  return std::nullopt;
}

Names hunters_of(const EarlierSweep& earlier) {
  Names hunters = agents_in(earlier.record, "hunters");
  if (earlier.record.contains("code") || part_of(earlier.record, "kind") != "chases") {
    return hunters;
  }
  report::CsvReader csv(earlier.rows());
  for (const std::size_t column = csv.need("hunter"); csv.next();) {
    if (!among(hunters, csv.text(column))) hunters.emplace_back(csv.text(column));
  }
  return hunters;
}

[[noreturn]] void refuse_as(const EarlierSweep& earlier, const std::string& rest) {
  throw InputError(
      {earlier.folder.string()},
      concat("this folder holds ",
             earlier.finished ? "the results of a sweep" : "an unfinished sweep", rest));
}

const std::string& value_in(const Row& row, std::string_view column) {
  return std::ranges::find(row, column, &Field::column)->value;
}

bool is_result(std::size_t column) {
  using Role = experiments::ChaseField::Role;
  const Role role = experiments::chase_fields()[column].role;
  return role == Role::outcome || role == Role::measure;
}

// What tells a chase from every other of a suite: the columns that are no results.
std::string chase_key(const Row& row) {
  std::string key;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!is_result(i)) key.append(row[i].value).append("\n");
  }
  return key;
}

// The rows of a CSV file, with today's columns. A setting that it lacks has its default.
void read_rows(Input input, const Row& columns,
               const std::function<void(const Row&, const report::CsvReader&)>& take) {
  report::CsvReader csv(std::move(input));
  std::vector<report::CsvReader::Column> places;
  for (const Field& field : columns) places.push_back(csv.find(field.column));
  for (Row row = columns; csv.next(); take(row, csv)) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!places[i] && !is_result(i)) continue;
      const bool number = row[i].type != Field::Type::text;
      if (number && !csv.blank(places[i]) && !csv.number(places[i])) {
        csv.fail(concat(row[i].column, " must be a number, not ", quote(csv.text(places[i]))));
      }
      // A spreadsheet or pandas may have saved 4 as 4.0.
      const bool respell = number && (!is_result(i) || csv.blank(places[i]) ||
                                      !parse_number<double>(csv.text(places[i])));
      row[i].value = respell ? csv.label(places[i]) : std::string(csv.text(places[i]));
    }
  }
}

struct Job {
  std::size_t number;
  std::string hunter;
};

std::unordered_map<std::string, Job> jobs_by_key(Experiment& experiment) {
  std::unordered_map<std::string, Job> jobs;
  const std::vector<PassSize>& sizes = experiment.passes;
  for (std::size_t pass = 0, number = 0; pass < sizes.size(); ++pass) {
    const std::unique_ptr<Pass> opened = experiment.open(pass);
    for (std::size_t job = 0; job < sizes[pass].jobs(); ++job) {
      const Row row = opened->failed(job, "");
      jobs.emplace(chase_key(row), Job{number++, value_in(row, "hunter")});
    }
  }
  return jobs;
}

std::vector<Names> batches_after(const EarlierSweep& earlier, const Names& hunters,
                                 const std::set<std::string>& kept,
                                 const std::set<std::string>& to_run) {
  std::vector<Names> batches;
  const auto add = [&](const auto& belongs) {
    Names batch;
    std::ranges::copy_if(hunters, std::back_inserter(batch), belongs);
    if (!batch.empty() && std::ranges::count(batches, batch) == 0) batches.push_back(batch);
  };
  const Json& before = part_of(earlier.record, "batches");
  for (const Json& batch : before) {
    add([&](const std::string& name) {
      return kept.contains(name) && std::ranges::count(batch, Json(name)) > 0;
    });
  }
  if (before.empty()) add([&](const std::string& name) { return kept.contains(name); });
  add([&](const std::string& name) { return to_run.contains(name); });
  return batches;
}

}  // namespace

void check_names(const Keep& keep, const Json& recipe) {
  const auto check = [&](const char* option, const Names& names, const char* side) {
    const Names known = agents_in(recipe, side);
    for (const std::string& name : names) {
      if (among(known, name)) continue;
      throw std::invalid_argument(concat(option, ": ", quote(name), " is not among the suite's ",
                                         side, known.empty() ? "" : ": ", comma_list(known)));
    }
  };
  check("--keep", keep.hunters, "hunters");
  check("--keep-prey", keep.prey, "prey");
}

void EarlierSweep::check_keepable(const Json& recipe) const {
  if (const auto path = changed_input(record, recipe)) {
    refuse_as(*this, concat(" that read another ", *path, "; ", kOtherWays));
  }
  if (!part_of(record, "inputs").is_array() || agents_in(recipe, "hunters").empty()) {
    refuse_as(*this,
              concat(" with other settings, other code or another version of Chase; ", kOtherWays));
  }
}

void EarlierSweep::refuse(const Json& recipe) const {
  check_keepable(recipe);
  const Json& code = recipe.at("code");
  const bool same_program = part_of(part_of(record, "code"), "program") == code.at("program");
  const Names before = hunters_of(*this);
  const Names changed = changed_agents(record, recipe, "hunters");
  const Names prey = changed_agents(record, recipe, "prey");
  Names edited;
  Names keepable;
  for (const std::string& name : agents_in(recipe, "hunters")) {
    if (!among(before, name)) continue;
    // Of compiled hunters, only the user knows which have changed.
    const bool known = record.contains("code") && code.at("hunters").at(name) != code.at("program");
    (known && among(changed, name) ? edited : keepable).push_back(name);
  }

  std::string text = " with other hunters or settings";
  if (!edited.empty()) text = " from before a change to the code of " + comma_list(edited);
  if (!same_program) text = " by another build of this program, or another version of Chase";
  if (!prey.empty()) {
    text = concat(same_program ? " from before a change to the code of the prey "
                               : text + ", which may differ in the prey ",
                  comma_list(prey));
  }
  text += concat("; ", kOtherWays);
  if (keepable.empty() && edited.empty()) refuse_as(*this, text);
  const bool sure = same_program && prey.empty() && !keepable.empty();
  refuse_as(*this,
            concat(text, "; or give --keep ", comma_list(keepable.empty() ? edited : keepable),
                   prey.empty() ? "" : " --keep-prey " + comma_list(prey),
                   " to keep the rows of those and make the rest",
                   sure ? "" : ", but name only what plays as it did"));
}

KeptRows EarlierSweep::keep_rows(Experiment& experiment, const Json& recipe,
                                 const Keep& keep) const {
  const Names changed = changed_agents(record, recipe, "prey");
  const auto jobs = jobs_by_key(experiment);
  KeptRows kept;
  std::set<std::string> with_rows;
  read_rows(rows(), experiment.columns, [&](const Row& row, const report::CsvReader& csv) {
    const std::string& hunter = value_in(row, "hunter");
    const std::string& prey = value_in(row, "prey");
    if (!among(keep.hunters, hunter)) return;
    const auto job = jobs.find(chase_key(row));
    if (job == jobs.end()) {
      throw InputError(finished ? csv.location() : Location{folder.string()},
                       concat("--keep would lose the chase of ", hunter, " on instance ",
                              value_in(row, "instance"), " of ", value_in(row, "map"),
                              ", which the suite no longer has with the same settings; restore "
                              "them, ",
                              kOtherWays));
    }
    if (among(changed, prey) && !among(keep.prey, prey)) {
      if (!among(kept.changed_prey, prey)) kept.changed_prey.push_back(prey);
      return;
    }
    kept.entries.emplace(job->second.number, journal_entry(row));
    with_rows.insert(hunter);
  });
  if (kept.entries.empty() && !kept.changed_prey.empty()) {
    const std::string prey = comma_list(kept.changed_prey);
    refuse_as(*this, concat(" with no row to keep, since the code of the prey ", prey,
                            " may have changed; ", kOtherWays, "; or add --keep-prey ", prey,
                            " if it plays as it did"));
  }
  std::set<std::string> to_run;
  for (const auto& [key, job] : jobs) {
    if (!kept.entries.contains(job.number)) to_run.insert(job.hunter);
  }
  kept.batches = batches_after(*this, agents_in(recipe, "hunters"), with_rows, to_run);
  return kept;
}

}  // namespace chase::sweep
