#include <cstdlib>
#include <new>
#include <string>

#include "cpd/build/build.h"
#include "cpd/c/boundary.h"
#include "cpd/database/database_writer.h"
#include "cpd/support/platform.h"
#include "cpd/support/text.h"

using namespace chase;
using namespace chase::c;

namespace {

BuildOptions build_options(const chase_build_options* given) {
  const chase_build_options own = given != nullptr ? *given : chase_build_options{};
  if (own.rows < CHASE_ROWS_ALL || own.rows > CHASE_ROWS_CORNERS)
    throw std::invalid_argument(concat("`rows` must be a CHASE_ROWS value, not ", own.rows));
  static_assert(CHASE_ROWS_CELLS == static_cast<int>(RowSet::cells) &&
                CHASE_ROWS_CORNERS == static_cast<int>(RowSet::corners));
  BuildOptions options{.threads = own.threads,
                       .distance_index = own.distance_index != 0,
                       .rows = static_cast<RowSet>(own.rows)};
  if (own.progress == nullptr) return options;
  options.progress = [own](std::size_t done, std::size_t total) {
    if (own.progress(own.context, done, total) != 0)
      throw Failure(CHASE_CANCELLED, "the build was cancelled");
  };
  return options;
}

WriteOptions write_options(std::int32_t form) {
  if (form != CHASE_COMPACT && form != CHASE_MAPPED)
    throw std::invalid_argument(concat("`form` must be CHASE_COMPACT or CHASE_MAPPED, not ", form));
  return {.form = form == CHASE_MAPPED ? FileForm::mapped : FileForm::compact};
}

}  // namespace

chase_status chase_database_build(const chase_map* map, int32_t moves,
                                  const chase_build_options* options, chase_database** database) {
  return hand_over(database, "database", [&] {
    BuildOptions own = build_options(options);
    own.moves = checked_moves(moves);
    return build_database(required(map, "map").value, own);
  });
}

chase_status chase_database_build_graph(uint32_t node_count, const chase_arc* arcs,
                                        size_t arc_count, const chase_build_options* options,
                                        chase_database** database) {
  return hand_over(database, "database", [&] {
    return build_database(Graph(node_count, array_of<const Arc>(arcs, arc_count, "arcs")),
                          build_options(options));
  });
}

chase_status chase_database_write(const chase_database* database, int32_t form, const char* file) {
  return guarded([&] {
    write_database(either_kind(database), platform::path_of(&required(file, "file")),
                   write_options(form));
  });
}

chase_status chase_database_to_bytes(const chase_database* database, int32_t form, void** bytes,
                                     size_t* size) {
  return guarded([&] {
    required(bytes, "bytes") = nullptr;
    required(size, "size") = 0;
    const std::string file = database_bytes(either_kind(database), write_options(form));
    *bytes = std::malloc(file.size());
    if (*bytes == nullptr) throw std::bad_alloc();
    *size = file.copy(static_cast<char*>(*bytes), file.size());
  });
}

void chase_bytes_free(void* bytes) { std::free(bytes); }
