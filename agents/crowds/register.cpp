#include "agents/crowds/entries.h"
#include "cpd/harness/setting.h"

namespace chase::agents {

void check_names(const Setting& names) {
  for (const Setting* name : names.items()) name->text();
}

void register_crowds(Catalogue& catalogue) {
  catalogue.stages.add(avoidance_entry());
  catalogue.stages.add(crowd_entry());
}

}  // namespace chase::agents
