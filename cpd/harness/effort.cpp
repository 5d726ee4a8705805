#include "cpd/harness/effort.h"

#include <algorithm>

namespace chase {

void Effort::merge(const Effort& other) {
  decisions += other.decisions;
  overruns += other.overruns;
  searches += other.searches;
  expansions += other.expansions;
  setup_ns += other.setup_ns;
  think_ns += other.think_ns;
  assign_ns += other.assign_ns;
  interruptions += other.interruptions;
  interrupted_ns += other.interrupted_ns;
  max_move_ns = std::max(max_move_ns, other.max_move_ns);
  move_ns.merge(other.move_ns);
}

}  // namespace chase
