#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace chase {

/// A place in a user's file. Lines and columns count from 1; 0 means "not known".
struct Location {
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;
};

/// A file that is missing, malformed or at odds with another. A bad argument in a call is a
/// std::invalid_argument instead.
class InputError : public std::runtime_error {
 public:
  /// what() is "FILE:LINE:COLUMN: CAUSE", without the parts that are not known.
  InputError(const Location& where, const std::string& cause);
};

/// The system refused a read or a write.
class IoError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace chase
