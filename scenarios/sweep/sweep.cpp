#include "scenarios/sweep/sweep.h"

#include <set>

#include <nlohmann/json.hpp>

#include "cpd/support/error.h"
#include "cpd/support/input_file.h"
#include "cpd/support/message.h"
#include "cpd/support/text.h"
#include "scenarios/sweep/cluster.h"
#include "scenarios/sweep/crew.h"
#include "scenarios/sweep/machine.h"
#include "scenarios/sweep/results_folder.h"
#include "scenarios/sweep/sha256.h"
#include "scenarios/sweep/workers.h"

namespace chase::sweep {
namespace {

Json hash_inputs(const Experiment& experiment) {
  Json inputs = Json::array();
  std::set<std::string> seen;
  for (const std::string& path : experiment.input_files()) {
    if (!seen.insert(path).second) continue;
    inputs.push_back({{"path", path}, {"sha256", sha256(read_file(path))}});
  }
  return inputs;
}

std::string fingerprint_of(const Experiment& experiment, const Json& inputs) {
  std::string all = concat(CHASE_VERSION, '\n', experiment.settings());
  for (const Json& input : inputs) all += input.at("sha256").get<std::string>();
  return sha256(all).substr(0, 16);
}

std::size_t job_count(const Experiment& experiment) {
  std::size_t count = 0;
  for (const PassSize size : experiment.passes()) count += size.jobs();
  return count;
}

// Shards take the heats in turn, so each gets its share of every map, long chases and short.
std::vector<std::vector<bool>> wanted_jobs(const Experiment& experiment, Shard shard,
                                           const JournalContents& known) {
  std::vector<std::vector<bool>> passes;
  std::size_t heats = 0;
  std::size_t jobs = 0;
  for (const PassSize size : experiment.passes()) {
    std::vector<bool>& wanted = passes.emplace_back(size.jobs());
    for (std::size_t job = 0; job < size.jobs(); ++job) {
      const std::size_t heat = heats + job / size.jobs_in_heat;
      wanted[job] = heat % shard.count == shard.number - 1 && !known.has(jobs + job);
    }
    heats += size.heats;
    jobs += size.jobs();
  }
  return passes;
}

void run_passes(Experiment& experiment, const std::vector<std::vector<bool>>& wanted,
                const Crew& crew, const JournalWriter& journal, const Progress& progress) {
  const std::vector<PassSize> sizes = experiment.passes();
  std::size_t total = 0;
  for (const std::vector<bool>& jobs : wanted) total += std::ranges::count(jobs, true);
  std::size_t first_job = 0;
  std::size_t done = 0;
  for (std::size_t pass = 0; pass < sizes.size(); first_job += sizes[pass++].jobs()) {
    const std::size_t count = std::ranges::count(wanted[pass], true);
    if (count == 0) continue;
    run_in_workers(
        *experiment.open(pass), sizes[pass], wanted[pass], crew,
        [&](std::size_t job, const experiments::Row& row) {
          journal.add(first_job + job, journal_entry(row));
        },
        [&](std::size_t done_in_pass) {
          if (progress) progress(done + done_in_pass, total);
        });
    done += count;
  }
}

// Notes, figures and published values may be edited after a sweep, with no need to repeat it.
Json redescribed(Json manifest, const Json& description, const Experiment& experiment) {
  for (const char* key : {"notes", "figures", "published"}) manifest.erase(key);
  manifest.update(description);
  experiment.describe(manifest);
  return manifest;
}

}  // namespace

SweepSummary run_sweep(Experiment& experiment, Json manifest, const SweepOptions& options) {
  const Shard rank = own_rank();
  const Shard shard = options.shard.value_or(rank);
  Json inputs;
  together([&] { inputs = hash_inputs(experiment); });
  const std::string fingerprint = fingerprint_of(experiment, inputs);
  ResultsFolder folder(options.folder, fingerprint);
  SweepSummary summary{.rows = job_count(experiment), .leads = rank.number == 1};

  Crew crew{.timeout = options.timeout, .on_long_job = options.on_long_job};
  std::optional<Json> finished;
  together([&] {
    crew.processors = seat_workers(options.workers, experiment.has_time_limits());
    if (summary.leads)
      folder.occupy(options.shard ? Descriptor::Lock::shared : Descriptor::Lock::alone);
    if (!options.restart) finished = folder.finished_manifest();
  });
  if (first_rank_with(finished.has_value())) {
    summary.resumed = summary.done = summary.rows;
    if (finished && summary.leads && !options.shard) {
      summary.failures = finished->at("failures");
      const Json current = redescribed(*finished, manifest, experiment);
      // Without regard to order, which an erased and restored key would change.
      if (nlohmann::json(current) != nlohmann::json(*finished)) folder.write_manifest(current);
    }
    summary.was_finished = true;
    return summary;
  }
  together([&] { folder.check_writable(); });
  together([&] { experiment.prepare(rank); });
  together([&] {
    if (options.restart && summary.leads) remove_journal(folder.journal());
  });
  std::vector<std::vector<bool>> wanted;
  together([&] {
    const JournalContents known(folder.journal(), summary.rows, fingerprint);
    summary.resumed = known.row_count();
    wanted = wanted_jobs(experiment, shard, known);
  });
  together([&] {
    const JournalWriter journal(folder.journal(), fingerprint, shard, describe_machine());
    if (options.on_journal) options.on_journal();
    run_passes(experiment, wanted, crew, journal, summary.leads ? options.progress : Progress{});
  });
  if (!summary.leads) return summary;

  const JournalContents rows(folder.journal(), summary.rows, fingerprint);
  summary.done = rows.row_count();
  if (options.shard) return summary;
  if (summary.done < summary.rows) {
    throw IoError(at({options.folder.string()},
                     "rows are missing; every rank must see this folder, and nothing else may "
                     "change it"));
  }
  manifest.update({{"workers", crew.processors.size()},
                   {"ranks", rank.count},
                   {"timeout", options.timeout.name},
                   {"inputs", inputs}});
  experiment.prepare({});
  experiment.describe(manifest);
  summary.failures = folder.finish(experiment.columns(), rows, manifest);
  return summary;
}

}  // namespace chase::sweep
