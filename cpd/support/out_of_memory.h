#pragma once

#include <new>
#include <stdexcept>
#include <string>

namespace chase {

/// A std::bad_alloc that says what the memory was for.
class OutOfMemory : public std::bad_alloc {
 public:
  explicit OutOfMemory(const std::string& cause) : message_("out of memory: " + cause) {}

  const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // a string whose copy cannot throw
};

}  // namespace chase
