#include "scenarios/cli/job_arguments.h"

#include <stdexcept>

#include "scenarios/cli/output.h"
#include "scenarios/experiments/cache_folder.h"
#include "scenarios/sweep/cluster.h"

namespace chase::cli {

std::optional<Shard> shard_argument(const CommandLine& line) {
  if (!line.has("shard")) return std::nullopt;
  const auto parts = split(line.text("shard"), '/');
  const auto number = parse_number<std::uint32_t>(parts.front());
  const auto count = parse_number<std::uint32_t>(parts.back());
  if (parts.size() != 2 || !number || !count || *number < 1 || *number > *count) {
    CommandLine::reject("shard",
                        "expected I/N with I from 1 to N, but found " + quote(line.text("shard")));
  }
  return Shard{*number, *count};
}

Option alone_option() {
  return {"alone", "", "under mpirun or srun, share no work with the other processes"};
}

void join_ranks(const CommandLine& line) {
  using enum sweep::Launch::Kind;
  sweep::leave_ranks();
  const sweep::Launch launch = sweep::read_launch();
  if (line.has("shard") || line.has("alone") || launch.kind == alone) return;
  if (launch.kind == bystander) {
    return warn(
        concat("working alone despite ", launch.evidence,
               ", since no other task runs this command; put mpirun before it to use them"));
  }
  if (launch.kind == task) launch.refuse("they have no MPI; use mpirun, or srun --mpi=pmix");
  std::error_code unusable;  // which the check of the output says
  const auto output = std::filesystem::absolute(line.text("output"), unusable);
  sweep::join_ranks(launch, std::filesystem::weakly_canonical(output, unusable) / "");
}

Limit duration_argument(const CommandLine& line, const std::string& option) {
  const std::string& text = line.text(option);
  const std::string cause = "expected a time such as 300s or 0.5ms, but found " + quote(text);
  if (text.ends_with("exp")) CommandLine::reject(option, cause);
  try {
    return parse_limit(text);
  } catch (const std::invalid_argument&) {
    CommandLine::reject(option, cause);
  }
}

Option cache_option() {
  return {"cache", "DIR",
          "for fetched maps and built databases (default: $CHASE_CACHE, else ~/.cache/chase)"};
}

std::filesystem::path cache_argument(const CommandLine& line) {
  if (line.has("cache")) return line.text("cache");
  return experiments::default_cache_folder();
}

}  // namespace chase::cli
