#pragma once

#include "agents/simulation/behaviour.h"

namespace chase::agents {

void add_pursuing(Catalogue& catalogue);
void add_evading(Catalogue& catalogue);

}  // namespace chase::agents
