#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "cpd/database/database_file.h"

namespace chase {

struct WriteOptions {
  FileForm form = FileForm::compact;
  unsigned threads = 0;  ///< 0 means one a core. The file does not depend on it.
};

/// Writes a .cpd file atomically, and returns its size. Throws IoError.
std::uint64_t write_database(const DatabaseBase& database, const std::filesystem::path& path,
                             const WriteOptions& options = {});

/// The bytes of that file, for parse_database() or view_database().
std::string database_bytes(const DatabaseBase& database, const WriteOptions& options = {});

}  // namespace chase
