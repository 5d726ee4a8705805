#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <variant>

#include "cpd/database/database.h"
#include "cpd/database/graph_database.h"

// Reading .cpd files. Each function throws InputError for a file that is damaged, of a newer
// version or of another kind.
namespace chase {

enum class FileForm : std::uint8_t {
  compact,  ///< Compressed with zstd, and unpacked when it is opened.
  mapped,   ///< Used in place: nothing is unpacked, and processes share its memory.
};

struct ReadOptions {
  /// If false, a mapped file's rows are not read on opening, and damage to them can give wrong
  /// answers, though never a crash or an endless path. A compact file is always checked.
  bool check_all = true;
};

using AnyDatabase = std::variant<Database, GraphDatabase>;

Database read_database(const std::filesystem::path& path, const ReadOptions& options = {});
GraphDatabase read_graph_database(const std::filesystem::path& path,
                                  const ReadOptions& options = {});
AnyDatabase read_any_database(const std::filesystem::path& path, const ReadOptions& options = {});

// The same from a file's bytes, which they copy and check whole; `name` stands in the errors.
Database parse_database(const std::string& name, std::string_view bytes);
GraphDatabase parse_graph_database(const std::string& name, std::string_view bytes);
AnyDatabase parse_any_database(const std::string& name, std::string_view bytes);

// The same without a copy: the rows of the mapped form are used where they lie, so the bytes must
// stay as they are while the database or a copy of it lives. They must start at a multiple of 8, or
// these throw std::invalid_argument; lookups are fastest at a multiple of 64.
Database view_database(const std::string& name, std::string_view bytes,
                       const ReadOptions& options = {});
GraphDatabase view_graph_database(const std::string& name, std::string_view bytes,
                                  const ReadOptions& options = {});
AnyDatabase view_any_database(const std::string& name, std::string_view bytes,
                              const ReadOptions& options = {});

// A temporary string would be gone before the first query.
void view_database(const std::string&, std::same_as<std::string> auto&&, ReadOptions = {}) = delete;
void view_graph_database(const std::string&, std::same_as<std::string> auto&&,
                         ReadOptions = {}) = delete;
void view_any_database(const std::string&, std::same_as<std::string> auto&&,
                       ReadOptions = {}) = delete;

}  // namespace chase
