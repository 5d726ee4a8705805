#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "agents/crowds/surroundings.h"
#include "agents/simulation/simulation.h"

namespace chase::agents {

/// Undoes a jam of opposing flows, which no reciprocal avoider can: one flow must go back. An agent
/// that is stuck against another claims the way, those who go with it share the claim, and whoever
/// stands in the path of a longer claim than its own steps back and aside. So do those behind it.
class RightOfWay {
 public:
  /// The step in which it lapses, then the id of its maker. 0 is none.
  using Claim = std::uint64_t;

  struct Standing {
    Claim claim = 0;
    Claim heard = 0;     ///< The longest that it knows of, whoever holds it.
    Vec2 back{};         ///< A unit vector, which those behind it take up.
    Vec2 retreat{};      ///< The same, turned out of the path.
    float yielding = 0;  ///< The time for which it will go on retreating.
    float stuck = 0;     ///< The time held up, less the time since.
    int lapses = 0;      ///< Of claims that have left it stuck.
  };

  /// One thread's changes, which are kept back so that all read the same standings in a step.
  using News = std::vector<std::pair<AgentId, Standing>>;

  struct Walker {
    AgentId id;
    Vec2 preferred;
    float frustration;
    const Surroundings& around;
    std::span<const AgentId> others;  ///< The first entries of `around`.
    Navigator& navigator;
  };

  /// A first claim lasts for `turn`; at 0, none is made. `beat` is what a second is to a person.
  RightOfWay(AgentId agents, float turn, float beat)
      : turn_(turn), beat_(beat), standings_(agents), involved_(agents) {}

  /// The velocity at which an agent steps back, if it must. Different agents may be served at once.
  std::optional<Vec2> retreat(const Simulation& simulation, const Walker& walker,
                              News& news) const {
    constexpr float kUntroubled = 0.2F;
    const bool untroubled = walker.frustration < kUntroubled && involved_[walker.id] == 0 &&
                            (walker.preferred != Vec2{} || !is_live(simulation, latest_));
    return turn_ == 0 || untroubled ? std::nullopt : negotiate(simulation, walker, news);
  }

  bool yields(AgentId id) const { return standings_[id].yielding > 0; }

  /// Empties `news`. Call it between steps.
  void take_in(News& news);

  void renew(AgentId id) { renew_entries(id, standings_, involved_); }

 private:
  static bool is_live(const Simulation& simulation, Claim claim) {
    return claim >> 32 > simulation.steps();
  }

  std::optional<Vec2> negotiate(const Simulation& simulation, const Walker& walker,
                                News& news) const;
  void listen(const Simulation& simulation, const Walker& walker, Standing& own) const;

  float turn_;
  float beat_;
  Claim latest_ = 0;
  std::vector<Standing> standings_;
  std::vector<std::uint8_t> involved_;  // 0 if the standing is blank
};

}  // namespace chase::agents
