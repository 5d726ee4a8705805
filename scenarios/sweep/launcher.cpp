#include "scenarios/sweep/launcher.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <stdexcept>

#include "cpd/support/text.h"

namespace chase::sweep {
namespace {

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_set(const char* name) { return !variable(name).empty(); }

// `srun --pty` gives its terminal to the first task alone, so no other runs what is typed there.
bool typed_in_slurm_shell() {
  return is_set("SLURM_PTY_PORT") && variable("SLURM_PROCID") == "0" &&
         variable("SLURM_TASK_PID") != std::to_string(::getpid());
}

Launch launch_by(const char* name, Launch::Kind kind) {
  const std::uint32_t size = parse_number<std::uint32_t>(variable(name)).value_or(1);
  if (size < 2) return {};
  return {kind, size, concat(name, '=', size)};
}

}  // namespace

void Launch::refuse(const std::string& cause) const {
  throw std::invalid_argument(concat(evidence, " makes this one of several processes, but ", cause,
                                     "; or give each process a --shard of one job, or --alone for "
                                     "a job of its own"));
}

Launch read_launch() {
  using enum Launch::Kind;
  // The innermost launcher counts, and mpirun is often run inside a step of Slurm's.
  if (is_set("OMPI_COMM_WORLD_SIZE")) return launch_by("OMPI_COMM_WORLD_SIZE", rank);
  const bool hydra = is_set("MPI_LOCALNRANKS");
  if (typed_in_slurm_shell() && !hydra) return launch_by("SLURM_STEP_NUM_TASKS", bystander);
  if (is_set("PMI_SIZE")) return launch_by("PMI_SIZE", rank);
  if (is_set("PMIX_RANK")) return launch_by("SLURM_STEP_NUM_TASKS", rank);
  return launch_by("SLURM_STEP_NUM_TASKS", is_set("SLURM_PROCID") ? task : bystander);
}

void claim_rank(const Launch& launch) {
  if (!is_set("PMIX_SERVER_TMPDIR")) return;
  // The launcher removes its folder, and this mark, when the job ends.
  const std::string mark = concat(variable("PMIX_SERVER_TMPDIR"), "/chase-",
                                  variable("PMIX_NAMESPACE"), '-', variable("PMIX_RANK"));
  if (::mkdir(mark.c_str(), S_IRWXU) == 0 || errno != EEXIST) return;
  launch.refuse(
      "MPI starts only once in a rank, and an earlier chase has used this one; give each command "
      "its own mpirun");
}

}  // namespace chase::sweep
