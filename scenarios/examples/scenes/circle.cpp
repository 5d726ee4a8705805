// 250 agents on a circle each cross to the opposite point, with the sizes and speeds of RVO2's
// circle example. It prints a line for each step: the time, and then each agent's x and y.
#include <cmath>
#include <iostream>
#include <numbers>
#include <vector>

#include "agents/live_scene.h"

using chase::LiveScene;

int main() {
  constexpr std::size_t kAgents = 250;
  LiveScene scene = LiveScene::make({
      .step = 0.25,
      .world = {.boundary = {{-250, -250}, {250, -250}, {250, 250}, {-250, 250}}},
      .groups = {{.name = "discs", .count = 0, .radius = 1.5, .speed = 1, .max_speed = 2}},
      .avoidance = {.method = "orca", .neighbours = 10, .range = 15, .horizon = 10},
  });

  std::vector<LiveScene::Vector> goals;
  for (std::size_t i = 0; i < kAgents; ++i) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(i) / kAgents;
    const LiveScene::Vector start{200 * std::cos(angle), 200 * std::sin(angle)};
    scene.add_agent("discs", start);
    goals.push_back({-start.x, -start.y});
  }

  for (bool under_way = true; under_way; scene.step()) {
    under_way = false;
    std::cout << scene.time();
    for (std::size_t i = 0; i < kAgents; ++i) {
      const LiveScene::Agent agent = scene.agent(i);
      std::cout << ' ' << agent.position.x << ' ' << agent.position.y;
      const float x = goals[i].x - agent.position.x;
      const float y = goals[i].y - agent.position.y;
      const float left = std::hypot(x, y);
      under_way = under_way || left > agent.radius;
      // At a speed of 1, and slower over the last unit. scene.send(i, goals[i]) would do it all.
      scene.steer(i, {x / std::fmax(left, 1.0F), y / std::fmax(left, 1.0F)});
    }
    std::cout << '\n';
  }
}
