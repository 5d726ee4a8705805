#include "mts/foresight.h"
#include "mts/registry.h"
#include "mts/search/cpd_follower.h"

namespace chase::mts {
namespace {

// Botea, Baier, Harabor and Hernández, 2013.
class MtsCopa final : public Hunter {
 public:
  explicit MtsCopa(const Database& paths) : paths_(paths), detour_(paths) {}

  void start() override { detour_.start(); }

  void foresee(const Foresight& foresight) override {
    if (foresight.map_changes()) detour_.prepare();
  }

  Move decide(const View& view, Budget& budget) override {
    if (detour_.is_needed(view)) return detour_.decide(view, budget);
    return paths_.first_move(view.self, view.target);
  }

 private:
  const Database& paths_;
  Detour detour_;
};

}  // namespace

HunterRegistry::Entry mtscopa_hunter() {
  return {"mtscopa",
          "reads each move from the compressed path database",
          {},
          [](const World& world, const Arguments& /*arguments*/) {
            return std::make_unique<MtsCopa>(world.database());
          }};
}

}  // namespace chase::mts
