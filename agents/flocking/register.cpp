// Bayazit, Lien and Amato, "Swarming Behaviors Using Probabilistic Roadmap Techniques".
#include "agents/flocking/behaviours.h"

namespace chase::agents {

void register_flocking(Catalogue& catalogue) {
  add_boids(catalogue);
  add_homing(catalogue);
  add_covering(catalogue);
  add_goal_searching(catalogue);
}

}  // namespace chase::agents
