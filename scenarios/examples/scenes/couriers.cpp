// The chase program, with one more behaviour. Try:
//   couriers simulate depot.toml --set group.couriers.parcels=5
//   couriers sweep suite.toml -o results
#include <cmath>
#include <iostream>
#include <map>

#include "agents/live_behaviour.h"
#include "scenarios/program.h"

namespace {

using namespace chase;

// Each carries parcels, one at a time, from the depot to an address.
class Couriers final : public live::Behaviour {
 public:
  explicit Couriers(std::uint32_t parcels) : parcels_(parcels) {}

  void start(const live::View& /*view*/, std::size_t number) override { couriers_[number] = {}; }

  live::Vector decide(live::Turn& turn) override {
    Courier& courier = couriers_.at(turn.self());
    if (courier.trips == 2 * parcels_) return {};
    if (!courier.goal) courier.goal = turn.place_in(courier.trips % 2 == 0 ? "depot" : "addresses");
    return courier.goal ? turn.follow(*courier.goal).value_or(live::Vector{}) : live::Vector{};
  }

  // The count is shared, so arrivals are settled here, on one thread.
  void after_step(const live::View& view) override {
    for (const std::size_t number : view.members()) {
      Courier& courier = couriers_.at(number);
      if (!courier.goal) continue;
      const live::Agent agent = view.agent(number);
      const float left =
          std::hypot(courier.goal->x - agent.position.x, courier.goal->y - agent.position.y);
      if (left > 3 * agent.radius) continue;
      courier.goal.reset();
      if (++courier.trips % 2 == 0) ++delivered_;
    }
  }

  std::optional<bool> done(const live::View& view) const override {
    for (const std::size_t number : view.members()) {
      if (couriers_.at(number).trips < 2 * parcels_) return false;
    }
    return true;
  }

  double metric(const live::View& /*view*/, std::string_view /*name*/) const override {
    return delivered_;
  }

 private:
  struct Courier {
    std::optional<live::Vector> goal{};
    std::uint32_t trips = 0;
  };

  std::uint32_t parcels_;
  std::map<std::size_t, Courier> couriers_;
  double delivered_ = 0;
};

auto make_couriers(const live::View& /*view*/, const Arguments& arguments) {
  return std::make_unique<Couriers>(arguments.whole("parcels"));
}

}  // namespace

int main(int argc, char** argv) try {
  live::register_behaviour({
      .name = "deliver",
      .summary = "carries parcels from a depot",
      .parameters =
          {{.name = "parcels", .help = "for each", .fallback = 3, .least = 1, .most = 1000},
           live::region_parameter("depot", "where parcels are fetched"),
           live::region_parameter("addresses", "where they go")},
      .make = make_couriers,
      .metrics = {{"delivered", "parcels that have arrived"}},
  });
  return run_program(argc, argv);
} catch (const std::exception& error) {  // the name is taken
  std::cerr << error.what() << '\n';
  return 1;
}
