#include "cpd/support/error.h"

#include "cpd/support/message.h"

namespace chase {

std::string at(const Location& where, const std::string& text) {
  std::string place = where.file;
  for (const std::size_t number : {where.line, where.column}) {
    if (number == 0) break;
    place.append(":").append(std::to_string(number));
  }
  return place.empty() ? text : place + ": " + text;
}

InputError::InputError(const Location& where, const std::string& cause)
    : std::runtime_error(at(where, cause)) {}

}  // namespace chase
