#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include "cpd/c/chase.h"
#include "cpd/database/database_file.h"
#include "cpd/search/router.h"

// What every function of chase.h needs between C and C++.

// NOLINTBEGIN(readability-identifier-naming)
struct chase_map {
  chase::Map value;
};
struct chase_database {
  chase::AnyDatabase value;
};
struct chase_router {
  chase::Router value;
};
// NOLINTEND(readability-identifier-naming)

namespace chase::c {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// A failure for which C++ has no exception.
struct Failure : std::runtime_error {
  Failure(chase_status code, const std::string& message)
      : std::runtime_error(message), status(code) {}

  chase_status status;
};

/// Keeps a message for chase_error_message(), and returns `status`.
chase_status fail(chase_status status, const char* message) noexcept;

/// The same for the exception that is being handled.
chase_status fail_with_exception() noexcept;

/// `work` may return a status of its own.
template <class Work>
chase_status guarded(Work work) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      return CHASE_OK;
    } else {
      return work();
    }
  } catch (...) {
    return fail_with_exception();
  }
}

[[noreturn]] void refuse_null(const char* name);

/// `name` is the argument's in chase.h.
template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) refuse_null(name);
  return *pointer;
}

/// The caller's array, as that of a C++ type with the same layout.
template <class Own, class T>
std::span<Own> array_of(T* items, std::size_t count, const char* name) {
  static_assert(sizeof(Own) == sizeof(T) && alignof(Own) == alignof(T));
  if (items == nullptr && count > 0) refuse_null(name);
  return {reinterpret_cast<Own*>(items), count};
}

/// Gives the caller a handle to what `make` returns, or else null.
template <class Handle, class Make>
chase_status hand_over(Handle** out, const char* name, Make make) noexcept {
  return guarded([&] {
    required(out, name) = nullptr;
    *out = new Handle{make()};  // NOLINT(bugprone-unhandled-exception-at-new): guarded() catches it
  });
}

/// Copies a path as chase_database_path() says. `find` returns it.
template <class Own, class T, class Find>
chase_status copy_path(T* buffer, const char* name, std::size_t capacity, std::size_t* count,
                       Find find) noexcept {
  return guarded([&]() -> chase_status {
    required(count, "count") = 0;
    const std::span<Own> room = array_of<Own>(buffer, capacity, name);
    std::size_t length = 0;
    for (const Own item : find()) {
      if (length < capacity) room[length] = item;
      ++length;
    }
    *count = length;
    if (length <= capacity || buffer == nullptr) return CHASE_OK;
    return fail(CHASE_SHORT_BUFFER, "the path is longer than `capacity`; `count` has its length");
  });
}

inline Cell cell_of(chase_cell cell) { return {cell.x, cell.y}; }

/// Throws unless there are 4 or 8.
Moves checked_moves(std::int32_t count);

std::string_view bytes_of(const void* bytes, std::size_t size);

const DatabaseBase& either_kind(const chase_database* database);

}  // namespace chase::c
