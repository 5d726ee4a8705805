/* A unit crosses a map, while rocks and mud fall in its way. Usage: walk MAP X Y GOAL_X GOAL_Y */
#include <chase.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void check(chase_status status) {
  if (status == CHASE_OK) return;
  fprintf(stderr, "%s\n", chase_error_message());
  exit(1);
}

/* A game would bake these bytes once, and keep them in its own archive. */
static void plan(const chase_map* map, chase_cell start, chase_cell goal) {
  chase_database* paths;
  void* bytes;
  size_t size, count;
  double distance;
  check(chase_database_build(map, 8, NULL, &paths));
  check(chase_database_to_bytes(paths, CHASE_MAPPED, &bytes, &size));
  chase_database_free(paths);

  check(chase_database_view(bytes, size, &paths));
  check(chase_database_distance(paths, start, goal, &distance));
  check(chase_database_waypoints(paths, start, goal, NULL, 0, &count));
  printf("planned %.6f by %d waypoints\n", distance, (int)count);
  chase_database_free(paths);
  chase_bytes_free(bytes);
}

/* Spoils the cell three steps ahead. */
static void hinder(chase_router* router, chase_cell at, chase_cell goal, int with_rock) {
  chase_cell ahead[4];
  size_t count;
  const chase_status status = chase_router_path(router, 1, at, goal, ahead, 4, &count);
  if (status != CHASE_SHORT_BUFFER) check(status); /* the start of the path will do */
  if (count <= 4) return;
  check(with_rock ? chase_router_close(router, ahead[3], ahead[3])
                  : chase_router_set_cost(router, ahead[3], ahead[3], 5));
  printf("%s %d %d\n", with_rock ? "rock" : "mud", ahead[3].x, ahead[3].y);
}

int main(int argc, char** argv) {
  if (argc != 6) return 2;
  chase_cell at = {atoi(argv[2]), atoi(argv[3])};
  const chase_cell goal = {atoi(argv[4]), atoi(argv[5])};
  chase_map* map;
  chase_router* router;
  check(chase_map_read(argv[1], NULL, NULL, &map));
  plan(map, at, goal);
  check(chase_router_create(map, 8, &router));
  chase_map_free(map);

  chase_move move;
  double left;
  for (int turn = 0;; ++turn, at = chase_step(at, move)) {
    if (turn % 5 == 0 && turn < 100) hinder(router, at, goal, turn % 10 == 0);
    check(chase_router_distance(router, 1, at, goal, &left));
    check(chase_router_first_move(router, 1, at, goal, &move));
    printf("at %d %d with %.6f to go\n", at.x, at.y, left);
    if (move == CHASE_NO_MOVE) break;
  }
  puts(isinf(left) ? "cut off" : "arrived");
  chase_router_free(router);
  return 0;
}
