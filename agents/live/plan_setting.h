#pragma once

#include "agents/live_plan.h"
#include "cpd/harness/setting.h"

// What a scene file with the same values would hold, so that one reader serves both. Each value is
// set as an override is: a fault in it is a std::invalid_argument that shows its key.
namespace chase::agents {

Setting setting_of(const live::Plan& plan);

/// A [[world.obstacle]].
Setting setting_of(const live::Obstacle& obstacle);

}  // namespace chase::agents
