// In a library for queries only, these take the builder's place. It then has every function of
// chase.h, so a program links with either library.
#include "cpd/build/build.h"
#include "cpd/c/boundary.h"
#include "cpd/database/database_writer.h"

namespace chase {
namespace {

[[noreturn]] void lack_builder() {
  throw c::Failure(CHASE_NO_BUILDER, "this library was compiled without the builder");
}

}  // namespace

Database build_database(const Map& /*map*/, const BuildOptions& /*options*/) { lack_builder(); }

GraphDatabase build_database(const Graph& /*graph*/, const BuildOptions& /*options*/) {
  lack_builder();
}

std::uint64_t write_database(const DatabaseBase& /*database*/,
                             const std::filesystem::path& /*path*/,
                             const WriteOptions& /*options*/) {
  lack_builder();
}

std::string database_bytes(const DatabaseBase& /*database*/, const WriteOptions& /*options*/) {
  lack_builder();
}

}  // namespace chase
