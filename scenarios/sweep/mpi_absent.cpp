// cluster.h in a program that was built without MPI.
#include "scenarios/sweep/cluster.h"

namespace chase::sweep {

void join_ranks(const Launch& launch, const std::string& /*job*/) {
  launch.refuse("this chase was built without MPI; build it with -DCHASE_MPI=ON");
}

void leave_ranks() {}

bool all_ranks_agree(const std::string& /*text*/) { return true; }

Shard own_rank() { return {}; }

Shard rank_among_neighbours(std::uint32_t /*key*/) { return {}; }

std::optional<std::uint32_t> first_rank_with(bool condition) {
  if (condition) return 1;
  return std::nullopt;
}

}  // namespace chase::sweep
