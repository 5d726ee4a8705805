#include "agents/simulation/behaviour.h"

namespace chase::agents {
namespace {

class Stand final : public Behaviour {
 public:
  Vec2 decide(const Simulation& /*simulation*/, Turn& /*turn*/) override { return {}; }
  void agent_joined(Simulation& /*simulation*/, AgentId /*id*/) override {}
};

}  // namespace

BehaviourRegistry::Entry stand_behaviour() {
  return {"stand", "stays where it is", {}, [](const GroupContext&, const Arguments&) {
            return std::make_unique<Stand>();
          }};
}

}  // namespace chase::agents
