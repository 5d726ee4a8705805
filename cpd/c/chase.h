/* Chase's C interface: shortest paths on grids and graphs, from a database that is built once, or
 * from a router whose map changes. It is C99, and links with the shared library chase_c.
 *
 * A call that can fail returns a chase_status, and gives its results through its last arguments.
 * "No path" is an answer and not a failure. A pointer may be null only where that is said, or for
 * an array of no items. File names are UTF-8 on Windows.
 *
 * Whoever gets a handle frees it, in any order, since no handle depends on another. After a failure
 * it is null, and freeing null does nothing. Calls that take a const handle may run on many threads
 * at once, but not during a call that changes it.
 */
#ifndef CHASE_H
#define CHASE_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming) */
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(CHASE_C_EXPORTS)
#define CHASE_API __declspec(dllexport)
#elif defined(_WIN32)
#define CHASE_API __declspec(dllimport)
#elif defined(__GNUC__)
#define CHASE_API __attribute__((visibility("default")))
#else
#define CHASE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors and settings ---- */

typedef int32_t chase_status;
enum {
  CHASE_OK = 0,
  CHASE_BAD_ARGUMENT = 1,
  CHASE_BAD_INPUT = 2, /* a file or bytes that are missing, malformed, damaged or too new */
  CHASE_IO_ERROR = 3,  /* the system refused a read or a write */
  CHASE_OUT_OF_MEMORY = 4,
  CHASE_SHORT_BUFFER = 5, /* see chase_database_path() */
  CHASE_NO_BUILDER = 6,   /* this library was compiled for queries only */
  CHASE_CANCELLED = 7,    /* by a build's progress function */
  CHASE_FAILED = 8        /* anything else */
};

/* Why this thread's last failed call failed. It is never null, and lasts until the next failure. */
CHASE_API const char* chase_error_message(void);

/* "MAJOR.MINOR.PATCH". */
CHASE_API const char* chase_version(void);

/* The vector instructions in use: "avx512", "avx2" or "portable", which all give the same answers.
 * They are the widest that the processor and the library have, unless the environment variable
 * CHASE_INSTRUCTION_SET or the second call names others, for all that is made or opened later. */
CHASE_API chase_status chase_instruction_set(const char** name);
CHASE_API chase_status chase_use_instruction_set(const char* name);

/* ---- Cells and moves ---- */

/* Column and row, from 0 at the top left. */
typedef struct chase_cell {
  int32_t x, y;
} chase_cell;

typedef struct chase_pair {
  chase_cell from, to;
} chase_pair;

/* North is toward row 0. A call that takes `moves` takes 4, or 8 with the diagonals, which cost the
 * square root of 2 and cut no corner. */
typedef uint8_t chase_move;
enum {
  CHASE_NORTH = 0,
  CHASE_EAST = 1,
  CHASE_SOUTH = 2,
  CHASE_WEST = 3,
  CHASE_NORTH_EAST = 4,
  CHASE_SOUTH_EAST = 5,
  CHASE_SOUTH_WEST = 6,
  CHASE_NORTH_WEST = 7,
  CHASE_NO_MOVE = 8
};

/* Where a move leads. Any other number stays. */
CHASE_API chase_cell chase_step(chase_cell from, chase_move move);

/* ---- Maps ---- */

/* Cells that are passable or not. Each costs from 0.01 to 655, in hundredths, and a step costs its
 * length times the mean of its two cells' costs. */
typedef struct chase_map chase_map;

/* Copies two arrays of width * height cells, row by row. A cell is passable unless its byte is 0.
 * Only the costs of passable cells are read, and with null they are all 1. */
CHASE_API chase_status chase_map_create(int32_t width, int32_t height, const uint8_t* passable,
                                        const double* costs, chase_map** map);

/* From a movingai .map file, or its bytes. `letters` are the passable characters, or null for the
 * usual ones. `costs` has a cost for each of those letters, or is null. */
CHASE_API chase_status chase_map_read(const char* file, const char* letters, const double* costs,
                                      chase_map** map);
CHASE_API chase_status chase_map_parse(const void* bytes, size_t size, const char* letters,
                                       const double* costs, chase_map** map);

CHASE_API void chase_map_free(chase_map* map);

CHASE_API chase_status chase_map_size(const chase_map* map, int32_t* width, int32_t* height);

/* INFINITY for a blocked cell, and off the map. */
CHASE_API chase_status chase_map_cost(const chase_map* map, chase_cell cell, double* cost);

/* ---- Making and opening databases ---- */

/* The first move of a shortest path for every pair of a map's cells, or of a graph's nodes. It
 * never changes. A query for the other kind is a CHASE_BAD_ARGUMENT. */
typedef struct chase_database chase_database;

/* Of a directed graph, whose nodes count from 0. */
typedef struct chase_arc {
  uint32_t tail, head, cost;
} chase_arc;

enum {
  CHASE_ROWS_ALL = 0,
  CHASE_ROWS_CELLS = 1,  /* a quicker build, and slower paths */
  CHASE_ROWS_CORNERS = 2 /* far smaller, with a slower first move; only for maps without costs */
};

/* All zeros, or a null pointer, gives the defaults. */
typedef struct chase_build_options {
  int32_t rows;
  int32_t distance_index; /* if not 0, distances need no walk */
  uint32_t threads;       /* 0 means one a core; the result does not depend on it */
  /* Called by one of the build's threads at a time. It cancels by returning other than 0. */
  int32_t (*progress)(void* context, size_t done, size_t total);
  void* context;
} chase_build_options;

enum {
  CHASE_COMPACT = 0, /* compressed, and unpacked when it is opened */
  CHASE_MAPPED = 1   /* larger, and used in place */
};

/* These four need the builder. A file is written whole or not at all. The bytes are those of the
 * file, suit chase_database_view(), and are freed by chase_bytes_free(). */
CHASE_API chase_status chase_database_build(const chase_map* map, int32_t moves,
                                            const chase_build_options* options,
                                            chase_database** database);
CHASE_API chase_status chase_database_build_graph(uint32_t node_count, const chase_arc* arcs,
                                                  size_t arc_count,
                                                  const chase_build_options* options,
                                                  chase_database** database);
CHASE_API chase_status chase_database_write(const chase_database* database, int32_t form,
                                            const char* file);
CHASE_API chase_status chase_database_to_bytes(const chase_database* database, int32_t form,
                                               void** bytes, size_t* size);
CHASE_API void chase_bytes_free(void* bytes);

/* From a .cpd file of either form, or from a copy of its bytes. All checksums are checked. */
CHASE_API chase_status chase_database_read(const char* file, chase_database** database);
CHASE_API chase_status chase_database_parse(const void* bytes, size_t size,
                                            chase_database** database);

/* The same without a copy: the rows of the mapped form are used where they lie, so the bytes must
 * stay as they are until the database is freed. They must start at a multiple of 8, as malloc()'s
 * do; lookups are fastest at a multiple of 64. */
CHASE_API chase_status chase_database_view(const void* bytes, size_t size,
                                           chase_database** database);

CHASE_API void chase_database_free(chase_database* database);

/* How many nodes or passable cells it has, and its moves: 4, 8, or 0 for a graph. */
CHASE_API chase_status chase_database_info(const chase_database* database, uint32_t* node_count,
                                           int32_t* moves);

/* A copy of its map. */
CHASE_API chase_status chase_database_map(const chase_database* database, chase_map** map);

/* ---- Asking a map's database ---- */

/* None of these allocates. A blocked cell and a cell off the map have no path to anything. */

/* CHASE_NO_MOVE for equal cells, and if there is no path. */
CHASE_API chase_status chase_database_first_move(const chase_database* database, chase_cell from,
                                                 chase_cell to, chase_move* move);

/* A move for each pair, faster than by single calls. */
CHASE_API chase_status chase_database_first_moves(const chase_database* database,
                                                  const chase_pair* pairs, size_t count,
                                                  chase_move* moves);

/* The cells of a shortest path, with both ends. `count` becomes their number, which is 0 if there
 * is no path. If that is over `capacity`, the first cells are still written, and the status is
 * CHASE_SHORT_BUFFER. To ask only for the number, pass null and 0, which is no failure. */
CHASE_API chase_status chase_database_path(const chase_database* database, chase_cell from,
                                           chase_cell to, chase_cell* cells, size_t capacity,
                                           size_t* count);

/* In the same way, that path's two ends and the cells at which it turns. */
CHASE_API chase_status chase_database_waypoints(const chase_database* database, chase_cell from,
                                                chase_cell to, chase_cell* cells, size_t capacity,
                                                size_t* count);

/* INFINITY if there is no path. */
CHASE_API chase_status chase_database_distance(const chase_database* database, chase_cell from,
                                               chase_cell to, double* distance);

/* ---- Asking a graph's database ---- */

#define CHASE_NO_NODE UINT32_MAX
#define CHASE_NO_DISTANCE UINT64_MAX

/* Its tail and head are CHASE_NO_NODE for equal nodes, and if there is no path. */
CHASE_API chase_status chase_graph_first_arc(const chase_database* database, uint32_t from,
                                             uint32_t to, chase_arc* arc);

/* As chase_database_path(). */
CHASE_API chase_status chase_graph_path(const chase_database* database, uint32_t from, uint32_t to,
                                        uint32_t* nodes, size_t capacity, size_t* count);

/* CHASE_NO_DISTANCE if there is no path. */
CHASE_API chase_status chase_graph_distance(const chase_database* database, uint32_t from,
                                            uint32_t to, uint64_t* distance);

/* ---- Routers ---- */

/* Exact shortest paths on a map whose cells close, open and change their costs. It needs neither a
 * database nor the builder. An answer depends only on the cells as they now are. */
typedef struct chase_router chase_router;

/* The map's blocked cells are walls. */
CHASE_API chase_status chase_router_create(const chase_map* map, int32_t moves,
                                           chase_router** router);

/* A copy is cheap: the two share all that neither has edited since. */
CHASE_API chase_status chase_router_copy(const chase_router* router, chase_router** copy);

CHASE_API void chase_router_free(chase_router* router);

/* An edit takes two opposite corners of a rectangle, which are equal for one cell. A bad argument,
 * such as a corner off the map, changes nothing. A closed cell cannot be entered, nor its corner
 * cut, but it can be left. Opening also opens walls. A cost stays through closing and opening. */
CHASE_API chase_status chase_router_close(chase_router* router, chase_cell corner,
                                          chase_cell opposite);
CHASE_API chase_status chase_router_open(chase_router* router, chase_cell corner,
                                         chase_cell opposite);
CHASE_API chase_status chase_router_set_cost(chase_router* router, chase_cell corner,
                                             chase_cell opposite, double cost);

/* INFINITY for a closed cell, a wall, and off the map. */
CHASE_API chase_status chase_router_cost(const chase_router* router, chase_cell cell, double* cost);

/* A copy of the map as it now is, with closed cells blocked. */
CHASE_API chase_status chase_router_map(const chase_router* router, chase_map** map);

/* The rest are for a unit that covers a square of `size` cells a side, from 1 to 16. Its place is
 * the top left one. */

/* Does now the work that edits, or a new size, leave for the next query. */
CHASE_API chase_status chase_router_update(const chase_router* router, int32_t size);

/* As those of a database. The pairs of one call that have the same goal share their work. */
CHASE_API chase_status chase_router_first_move(const chase_router* router, int32_t size,
                                               chase_cell from, chase_cell to, chase_move* move);
CHASE_API chase_status chase_router_first_moves(const chase_router* router, int32_t size,
                                                const chase_pair* pairs, size_t count,
                                                chase_move* moves);
CHASE_API chase_status chase_router_path(const chase_router* router, int32_t size, chase_cell from,
                                         chase_cell to, chase_cell* cells, size_t capacity,
                                         size_t* count);
CHASE_API chase_status chase_router_distance(const chase_router* router, int32_t size,
                                             chase_cell from, chase_cell to, double* distance);
CHASE_API chase_status chase_router_distances(const chase_router* router, int32_t size,
                                              const chase_pair* pairs, size_t count,
                                              double* distances);

/* The goal with the cheapest path, and of several such the first; {-1, -1} if none has a path. */
CHASE_API chase_status chase_router_nearest_goal(const chase_router* router, int32_t size,
                                                 chase_cell from, const chase_cell* goals,
                                                 size_t goal_count, chase_cell* goal);

/* For each start, the first move toward whichever goal is nearest. */
CHASE_API chase_status chase_router_first_moves_to_nearest(const chase_router* router, int32_t size,
                                                           const chase_cell* starts, size_t count,
                                                           const chase_cell* goals,
                                                           size_t goal_count, chase_move* moves);

/* Of the cells that `from` can reach, the nearest to `goal` as the crow flies; {-1, -1} if `from`
 * is a wall or off the map. */
CHASE_API chase_status chase_router_nearest_reachable(const chase_router* router, int32_t size,
                                                      chase_cell from, chase_cell goal,
                                                      chase_cell* nearest);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif
