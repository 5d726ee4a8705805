// The keys of [avoidance], and their reading.
#include "agents/crowds/avoidance.h"
#include "agents/crowds/physique.h"
#include "cpd/harness/setting.h"

namespace chase::agents {
namespace {

constexpr Dimension kPotential{.length = 2, .time = -2};

std::unique_ptr<Avoider> make_avoider(const Scene& scene, const Arguments& arguments) {
  const float step = scene.step;
  const Horizons horizons{step, std::max(arguments.real("horizon"), step),
                          std::max(arguments.real("wall_horizon"), step)};
  const std::string& method = arguments.choice("method");
  if (method == "orca")
    return make_orca(horizons, arguments.flag("guard"), arguments.real("comfort"));
  std::unique_ptr<Avoider> avoider =
      method == "rvo" ? make_rvo(horizons, arguments.whole("samples"), arguments.real("caution"))
                      : make_social_force(
                            horizons, {arguments.real("relaxation"), arguments.real("repulsion"),
                                       arguments.real("falloff"), arguments.real("wall_repulsion"),
                                       arguments.real("wall_falloff"),
                                       static_cast<float>(finest_physique(scene).radius)});
  return arguments.flag("guard") ? with_guard(std::move(avoider), step) : std::move(avoider);
}

void check_pairs(const Setting& pairs) {
  for (const Setting* pair : pairs.items()) {
    if (pair->type() != Setting::Type::list || pair->children().size() != 2) {
      pair->fail(R"(ignore is a list of pairs of groups, such as [["pursuers", "evaders"]])");
    }
    check_group_names(*pair);
  }
}

// For each group, whether a list of names has it.
std::vector<std::uint8_t> named_groups(const Scene& scene, const Setting* names) {
  std::vector<std::uint8_t> named(scene.groups.size());
  if (names == nullptr) return named;
  for (const Setting* name : names->items()) named[find_group(scene, *name)] = 1;
  return named;
}

ClusterOptions read_cluster_options(const Scene& scene, const Arguments& arguments) {
  return {named_groups(scene, arguments.given("cluster")),
          arguments.whole("cluster_size"),
          std::max(arguments.whole("neighbours"), arguments.whole("cluster_size")),
          arguments.real("cluster_width"),
          arguments.real("cluster_tolerance"),
          scene.step * arguments.real("cluster_steps")};
}

Attention read_attention(const Scene& scene, const Arguments& arguments) {
  Attention attention{arguments.whole("neighbours"), arguments.real("range"),
                      named_groups(scene, arguments.given("unyielding"))};
  if (const Setting* pairs = arguments.given("ignore")) {
    for (const Setting* pair : pairs->items()) {
      attention.ignored.emplace_back(std::minmax(
          {find_group(scene, pair->children()[0]), find_group(scene, pair->children()[1])}));
    }
  }
  return attention;
}

std::uint32_t count_beats(const Scene& scene, const Arguments& arguments) {
  const float steps_each = std::max(arguments.real("reaction") / scene.step, 1.0F);
  return static_cast<std::uint32_t>(
      std::max(std::round(arguments.real("coast_steps") / steps_each), 1.0F));
}

AvoidanceOptions read_avoidance(const Scene& scene, const Arguments& for_largest) {
  const Arguments arguments = for_largest.fitted_to(finest_physique(scene));
  return {[&scene, arguments] { return make_avoider(scene, arguments); },
          read_attention(scene, for_largest),
          {arguments.real("jitter"), radians(arguments.real("sidestep")),
           radians(arguments.real("whim"))},
          arguments.real("haste"),
          arguments.real("right_of_way"),
          fitted(1, kTime, finest_physique(scene)),
          arguments.real("time_gap"),
          Proxies(scene, arguments.given("proxy")),
          read_cluster_options(scene, arguments),
          arguments.whole("cluster_steps"),
          arguments.whole("coast_steps"),
          count_beats(scene, arguments),
          arguments.flag("guard")};
}

}  // namespace

StageRegistry::Entry avoidance_stage() {
  return {
      "avoidance",
      "keeps agents clear of one another, of movers and of walls",
      {Parameter::choice("method", "how a preferred velocity is made safe",
                         {"orca", "rvo", "social-force"}),
       {"neighbours", "how many of the nearest agents count", 10, 1, kMostNeighbours},
       Parameter::real("range", "no farther agent counts", 5, 0.01, 1e5).scaled(kLength),
       Parameter::real("horizon", "the time that an agent looks ahead", 2, 0, 1e5).scaled(kTime),
       Parameter::real("wall_horizon", "the same for walls; orca and rvo", 0.3, 0, 1e5)
           .scaled(kTime),
       Parameter::real("time_gap", "the time kept behind whoever walks ahead", 0, 0, 1000),
       Parameter::real("jitter", "radians of noise on a preferred velocity", 0.02, 0, 1),
       Parameter::real("sidestep", "degrees that an opposed agent turns right", 60, -180, 180),
       Parameter::real("whim", "the most degrees that a stuck one turns at random", 120, 0, 180),
       Parameter::real("right_of_way", "the time for which one of two jammed flows has the way", 30,
                       0, 1e6)
           .scaled(kTime),
       Parameter::value("unyielding", "groups that give way to nobody", "[GROUP, ...]",
                        check_group_names, false),
       Parameter::value("ignore", "pairs of groups that do not avoid each other",
                        "[[GROUP, GROUP], ...]", check_pairs, false),
       Parameter::value("proxy", "tables, each with a kind and a group", "TABLES", Proxies::check,
                        false),
       Parameter::value("cluster", "groups that may move in clusters, as a level of detail",
                        "[GROUP, ...]", check_group_names, false),
       {"cluster_size", "the most agents in one", 32, 2, kMostNeighbours},
       Parameter::real("cluster_width", "the most that one spans", 10, 0.01, 1e5).scaled(kLength),
       Parameter::real("cluster_tolerance", "by which preferred velocities in one may differ", 0.3,
                       0.001, 1e4)
           .scaled(kSpeed),
       {"cluster_steps", "steps from one regrouping to the next", 20, 1, 10'000},
       {"coast_steps", "the most steps that one of those groups keeps a clear velocity", 10, 1,
        10'000},
       Parameter::real("reaction", "about the time for which it keeps any other", 0.2, 0, 1e5)
           .scaled(kTime),
       Parameter::real("haste", "orca: the share of its horizon that a blocked agent gives up", 0.9,
                       0, 1),
       Parameter::real("comfort", "orca: the gap that it keeps while it can", 0.05, 0, 1000)
           .scaled(kLength),
       Parameter::flag("guard", "rule out overlap even in a crush, in place of collisions", true),
       {"samples", "rvo: velocities tried", 128, 8, 10'000},
       Parameter::real("caution", "rvo: the weight of one over the time to collision", 1, 0, 1e4)
           .scaled(kLength),
       Parameter::real("relaxation", "social-force: the time to regain the preferred velocity", 0.5,
                       0.001, 1e3)
           .scaled(kTime),
       Parameter::real("repulsion", "social-force: an agent's potential", 2.1, 0, 1e9)
           .scaled(kPotential),
       Parameter::real("falloff", "social-force: its length of decay", 0.3, 0.01, 1e4)
           .scaled(kLength),
       Parameter::real("wall_repulsion", "social-force: a wall's potential", 10, 0, 1e9)
           .scaled(kPotential),
       Parameter::real("wall_falloff", "social-force: its length of decay", 0.2, 0.01, 1e4)
           .scaled(kLength)},
      [](const StageContext& context, const Arguments& arguments) {
        return make_avoidance(context.simulation,
                              read_avoidance(context.simulation.scene(), arguments));
      },
      {{"bumps", "times that two steps would have ended in overlap, and were changed"},
       {"clustered", "the share of agents' steps that were taken in clusters"},
       {"coasted", "the share taken alone and asleep"}}};
}

}  // namespace chase::agents
