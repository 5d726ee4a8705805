#include "scenarios/files/cache_folder.h"

#include <cstdlib>
#include <stdexcept>

#include "cpd/support/error.h"
#include "cpd/support/message.h"

namespace chase::experiments {
namespace {

std::filesystem::path variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

std::filesystem::path cache_folder(const std::filesystem::path& given) {
  if (!given.empty()) return given;
  if (auto own = variable("CHASE_CACHE"); !own.empty()) return own;
  if (const auto caches = variable("XDG_CACHE_HOME"); !caches.empty()) return caches / "chase";
  if (const auto home = variable("HOME"); !home.empty()) return home / ".cache" / "chase";
  throw std::invalid_argument("there is no home folder for the cache; give one with --cache");
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw IoError(at({folder.string()}, "cannot make the folder: " + error.message()));
}

}  // namespace chase::experiments
