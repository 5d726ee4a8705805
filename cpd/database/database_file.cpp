#include "cpd/database/database_file.h"

#include <cstring>
#include <stdexcept>
#include <utility>

#include "cpd/database/database_input.h"
#include "cpd/database/tables_access.h"
#include "cpd/database/tables_file.h"
#include "cpd/support/error.h"
#include "cpd/support/mapped_file.h"
#include "cpd/support/message.h"
#include "cpd/support/platform.h"

namespace chase {
namespace {

AnyDatabase read_whole(const std::string& name, const Container& file) {
  if (file.has(kBlocksTag)) {
    throw InputError({name},
                     "this is a part of a database; join a build's shards with 'chase merge'");
  }
  return as_database(read_tables(file));
}

template <class Kind>
Kind of_kind(const std::string& name, const AnyDatabase& database) {
  if (const Kind* wanted = std::get_if<Kind>(&database)) return *wanted;
  throw InputError({name}, std::holds_alternative<Database>(database)
                               ? "this is the database of a map, not of a graph"
                               : "this is the database of a graph, not of a map");
}

// A file of another kind or version is refused by its head, and a pipe is read no further than the
// header says.
SharedArray<char> container_bytes(Input input) {
  const std::string_view head = input.head();
  FileHeader header{};
  if (head.size() < sizeof header || !head.starts_with(kMagic)) return std::string(head);
  std::memcpy(&header, head.data(), sizeof header);
  if (header.version > kFormatVersion) return std::string(head);
  FileFormat format{"a database with this header"};
  if (!input.is_on_disk()) format.most_bytes = header.file_bytes;
  return map_input(std::move(input), format);
}

}  // namespace

Container open_container(const std::filesystem::path& path, bool check_all) {
  return open_container(Input::open(path), check_all);
}

Container open_container(Input input, bool check_all) {
  const std::string name = input.name();
  Container file(name, container_bytes(std::move(input)));
  if (check_all || file.compressed()) file.check_all_checksums();
  return file;
}

AnyDatabase as_database(Tables tables) {
  if (tables.grid) return database_of<Database>(std::move(tables));
  return database_of<GraphDatabase>(std::move(tables));
}

Database read_database(const std::filesystem::path& path, const ReadOptions& options) {
  return of_kind<Database>(platform::text_of(path), read_any_database(path, options));
}

GraphDatabase read_graph_database(const std::filesystem::path& path, const ReadOptions& options) {
  return of_kind<GraphDatabase>(platform::text_of(path), read_any_database(path, options));
}

AnyDatabase read_any_database(const std::filesystem::path& path, const ReadOptions& options) {
  return read_whole(platform::text_of(path), open_container(path, options.check_all));
}

Database parse_database(const std::string& name, std::string_view bytes) {
  return of_kind<Database>(name, parse_any_database(name, bytes));
}

Database parse_database(Input input) {
  const std::string name = input.name();
  return of_kind<Database>(name, read_whole(name, open_container(std::move(input))));
}

GraphDatabase parse_graph_database(const std::string& name, std::string_view bytes) {
  return of_kind<GraphDatabase>(name, parse_any_database(name, bytes));
}

AnyDatabase parse_any_database(const std::string& name, std::string_view bytes) {
  const Container file(name, std::string(bytes));
  file.check_all_checksums();
  return read_whole(name, file);
}

Database view_database(const std::string& name, std::string_view bytes,
                       const ReadOptions& options) {
  return of_kind<Database>(name, view_any_database(name, bytes, options));
}

GraphDatabase view_graph_database(const std::string& name, std::string_view bytes,
                                  const ReadOptions& options) {
  return of_kind<GraphDatabase>(name, view_any_database(name, bytes, options));
}

AnyDatabase view_any_database(const std::string& name, std::string_view bytes,
                              const ReadOptions& options) {
  // No section holds a wider number.
  if (reinterpret_cast<std::uintptr_t>(bytes.data()) % sizeof(std::uint64_t) != 0) {
    throw std::invalid_argument(
        at({name}, "to be used in place, its bytes must start at a multiple of 8"));
  }
  const Container file(name, SharedArray<char>(nullptr, bytes));
  if (options.check_all || file.compressed()) file.check_all_checksums();
  return read_whole(name, file);
}

}  // namespace chase
