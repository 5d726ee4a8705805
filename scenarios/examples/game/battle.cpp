// A strategy game with no database: 500 units share one router while the map changes round them.
#include <algorithm>
#include <iostream>
#include <vector>

#include "cpd/search/router.h"

namespace {

// A ridge parts the units' camp from a plain with two mines.
chase::Map level() {
  chase::Map map(96, 64, true);
  for (int y = 0; y < 64; ++y) {
    for (int x = 40; x < 44; ++x) map.set_passable({x, y}, false);
  }
  return map;
}

}  // namespace

int main() try {
  chase::Router router(level(), chase::Moves::eight);
  router.set_cost({50, 20}, {70, 44}, 2.5);  // a swamp

  const std::vector<chase::Cell> mines{{90, 5}, {90, 58}};
  std::vector<chase::Cell> units;
  units.reserve(500);
  for (int i = 0; i < 500; ++i) units.push_back({i % 20, 20 + i / 20});

  // The mines are out of reach, so dig from as near to one as a unit can get.
  const chase::Cell face = router.nearest_reachable(units[0], mines[0]).value();
  std::cout << "digging from " << face << '\n';

  std::vector<chase::Move> moves(units.size());
  const auto at_a_mine = [&](chase::Cell unit) { return std::ranges::count(mines, unit) > 0; };
  for (int frame = 0; frame < 200; ++frame) {
    if (frame < 4) router.open({face.x + 1 + frame, face.y});
    if (frame == 20) router.close({60, 0}, {62, 12});  // a fort, across their way
    router.first_moves_to_nearest(units, mines, moves);
    for (std::size_t i = 0; i < units.size(); ++i) units[i] = chase::step(units[i], moves[i]);
  }
  std::cout << std::ranges::count_if(units, at_a_mine) << " units reached a mine\n";

  const auto cart_gets_through = [&] { return router.distance({0, 0}, mines[0], 2).has_value(); };
  std::cout << "a cart of 2 x 2 " << (cart_gets_through() ? "follows" : "is too wide") << '\n';
  router.open({face.x + 1, face.y + 1}, {face.x + 4, face.y + 1});
  std::cout << "in a wider tunnel it " << (cart_gets_through() ? "follows" : "is stuck") << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
