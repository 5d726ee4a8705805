// cluster.h over MPI.
#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <thread>
#include <vector>

#include "scenarios/sweep/cluster.h"
#include "scenarios/sweep/sha256.h"

namespace chase::sweep {
namespace {

// MPI, from its first use to the end of the program. A host such as mpi4py may have started it.
class Session {
 public:
  explicit Session(const Launch& launch) {
    int started = 0;
    MPI_Initialized(&started);
    if (started != 0) return;
    claim_rank(launch);
    int threading = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
    owner_ = ::getpid();
  }
  ~Session() {
    if (owner_ == ::getpid()) MPI_Finalize();  // not in a forked worker whose hunter calls exit()
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

 private:
  pid_t owner_ = 0;
};

std::optional<Session> session;
MPI_Comm team = MPI_COMM_NULL;  // the ranks of this job

bool joined() { return team != MPI_COMM_NULL; }

Shard place_in(MPI_Comm group) {
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(group, &rank);
  MPI_Comm_size(group, &size);
  return {static_cast<std::uint32_t>(rank) + 1, static_cast<std::uint32_t>(size)};
}

// The hash of each rank's text.
std::vector<std::string> gather(const std::string& text, MPI_Comm group) {
  const std::string own = sha256(text);
  const int size = static_cast<int>(own.size());
  std::string all(own.size() * place_in(group).count, ' ');
  MPI_Allgather(own.data(), size, MPI_CHAR, all.data(), size, MPI_CHAR, group);
  std::vector<std::string> hashes;
  for (std::size_t at = 0; at < all.size(); at += own.size()) {
    hashes.push_back(all.substr(at, own.size()));
  }
  return hashes;
}

}  // namespace

void join_ranks(const Launch& launch, const std::string& job) {
  if (!session) session.emplace(launch);
  if (place_in(MPI_COMM_WORLD).count != launch.size) {
    launch.refuse("MPI does not find the others; use the mpirun of the MPI that built this chase");
  }
  const std::vector<std::string> jobs = gather(job, MPI_COMM_WORLD);
  const auto first = std::ranges::find(jobs, sha256(job)) - jobs.begin();
  MPI_Comm_split(MPI_COMM_WORLD, static_cast<int>(first), 0, &team);
}

void leave_ranks() {
  if (joined()) MPI_Comm_free(&team);
}

bool all_ranks_agree(const std::string& text) {
  if (!joined()) return true;
  const std::vector<std::string> hashes = gather(text, team);
  return std::ranges::count(hashes, hashes.front()) == std::ssize(hashes);
}

Shard own_rank() { return joined() ? place_in(team) : Shard{}; }

Shard rank_among_neighbours(std::uint32_t key) {
  if (!joined()) return {};
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm neighbours = MPI_COMM_NULL;
  MPI_Comm_split_type(team, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_split(machine, static_cast<int>(key & std::numeric_limits<int>::max()), 0, &neighbours);
  const Shard place = place_in(neighbours);
  MPI_Comm_free(&neighbours);
  MPI_Comm_free(&machine);
  return place;
}

std::optional<std::uint32_t> first_rank_with(bool condition) {
  constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t first = condition ? own_rank().number : kNone;
  if (joined()) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, &first, 1, MPI_UINT32_T, MPI_MIN, team, &request);
    // MPI's own wait would spin.
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }
  if (first == kNone) return std::nullopt;
  return first;
}

}  // namespace chase::sweep
