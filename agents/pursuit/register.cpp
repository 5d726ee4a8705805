#include "agents/pursuit/behaviours.h"

namespace chase::agents {

void register_pursuit(Catalogue& catalogue) {
  add_pursuing(catalogue);
  add_evading(catalogue);
}

}  // namespace chase::agents
