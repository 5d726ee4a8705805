#pragma once

#include "agents/simulation/scene.h"

namespace chase::agents {

bool grazes(const GroupPlan& group);

/// How near a shepherd must come to move the animals of a group that grazes.
float flight_distance(const GroupPlan& animals);

}  // namespace chase::agents
