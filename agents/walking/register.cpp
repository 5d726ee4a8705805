// The plainest behaviours, which any scene may need.
#include "agents/walking/behaviours.h"

namespace chase::agents {

void register_walking(Catalogue& catalogue) {
  add_standing(catalogue);
  add_walking(catalogue);
}

}  // namespace chase::agents
