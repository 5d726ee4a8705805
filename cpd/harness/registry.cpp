#include "cpd/harness/registry.h"

#include <algorithm>
#include <stdexcept>

#include "cpd/harness/argument_readers.h"
#include "cpd/support/text.h"

namespace chase::detail {

void check_new_entry(std::string_view kind, std::string_view name,
                     std::span<const Parameter> parameters, const std::vector<std::string>& names) {
  if (name.empty() || name.find_first_of(":,= ") != std::string_view::npos ||
      std::ranges::count(names, name) > 0) {
    throw std::invalid_argument(concat("a new ", kind, " cannot be named ", quote(name)));
  }
  for (const Parameter& parameter : parameters) check_default(name, parameter);
}

std::size_t place_of_name(std::string_view kind, std::string_view name,
                          const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw std::invalid_argument(unknown_name(kind, name, names));
  return found - names.begin();
}

Arguments arguments_after_name(std::string_view text, std::span<const Parameter> parameters) {
  const std::vector<std::string_view> parts = split(text, ':');
  return parse_arguments(parts.front(), parameters, std::span(parts).subspan(1));
}

std::recursive_mutex& registry_mutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

}  // namespace chase::detail
