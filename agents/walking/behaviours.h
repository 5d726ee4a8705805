#pragma once

#include "agents/simulation/behaviour.h"

namespace chase::agents {

void add_standing(Catalogue& catalogue);
void add_walking(Catalogue& catalogue);

}  // namespace chase::agents
