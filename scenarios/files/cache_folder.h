#pragma once

#include <filesystem>

namespace chase::experiments {

/// Where fetched maps and built databases are kept: `given`, else $CHASE_CACHE, else chase/ in
/// $XDG_CACHE_HOME or in ~/.cache. Throws std::invalid_argument if none of these is set.
std::filesystem::path cache_folder(const std::filesystem::path& given);

/// Makes a folder and its parents. Throws IoError.
void make_folder(const std::filesystem::path& folder);

}  // namespace chase::experiments
