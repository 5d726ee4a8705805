#include "cpd/grid/scenario_generator.h"

#include "cpd/grid/components.h"
#include "cpd/grid/pair_source.h"
#include "cpd/support/random.h"

namespace chase {

std::vector<Instance> seeded_pairs(const Map& map, std::size_t count, std::uint64_t seed) {
  const Components components(map);
  const PairSource source(map, components);
  Random random(seed);
  std::vector<Instance> pairs;
  while (pairs.size() < count) pairs.push_back(source.draw(pairs.size(), random));
  return pairs;
}

}  // namespace chase
