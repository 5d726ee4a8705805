#include "mts/registry.h"
#include "mts/search/cpd_follower.h"

namespace chase::mts {
namespace {

class CpdSearchHunter final : public Hunter {
 public:
  CpdSearchHunter(const World& world, bool reuse) : follower_(world.indexed_database(), reuse) {}

  void start() override { follower_.forget(); }

  Move decide(const View& view, Budget& budget) override { return follower_.decide(view, budget); }

 private:
  CpdFollower follower_;
};

}  // namespace

HunterRegistry::Entry cpdsearch_hunter() {
  return {"cpdsearch",
          "A* with the database as its heuristic: optimal on a map that has changed",
          {{"reuse", "1 builds on the last search; 0 starts afresh, as published", 1, 0, 1}},
          [](const World& world, const Arguments& arguments) {
            return std::make_unique<CpdSearchHunter>(world, arguments.whole("reuse") == 1);
          }};
}

}  // namespace chase::mts
