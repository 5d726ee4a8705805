// A program of its own, since it must not be linked with the builder.
#include <array>
#include <string_view>

#include "cpd/c/chase.h"

int main() {
  const std::array<uint8_t, 3> passable{1, 1, 1};
  chase_map* map = nullptr;
  chase_database* database = nullptr;
  chase_router* router = nullptr;
  double distance = 0;
  const bool right = chase_map_create(3, 1, passable.data(), nullptr, &map) == CHASE_OK &&
                     chase_database_build(map, 4, nullptr, &database) == CHASE_NO_BUILDER &&
                     std::string_view(chase_error_message()).ends_with("without the builder") &&
                     chase_router_create(map, 4, &router) == CHASE_OK &&
                     chase_router_distance(router, 1, {0, 0}, {2, 0}, &distance) == CHASE_OK &&
                     distance == 2;
  chase_router_free(router);
  chase_map_free(map);
  return right ? 0 : 1;
}
