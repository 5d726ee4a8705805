#pragma once

#include "agents/simulation/behaviour.h"

namespace chase::agents {

void add_boids(Catalogue& catalogue);
void add_homing(Catalogue& catalogue);
void add_covering(Catalogue& catalogue);
void add_goal_searching(Catalogue& catalogue);

}  // namespace chase::agents
