#include "cpd/c/boundary.h"

#include <algorithm>
#include <array>
#include <new>
#include <string_view>
#include <variant>

#include "cpd/support/error.h"
#include "cpd/support/instruction_set.h"
#include "cpd/support/text.h"

namespace chase::c {
namespace {

// No string, since keeping a message must not fail when the memory has run out.
thread_local std::array<char, 4096> last_message{};

}  // namespace

chase_status fail(chase_status status, const char* message) noexcept {
  const std::string_view text = message;
  std::size_t size = std::min(text.size(), last_message.size() - 1);
  while (size > 0 && (message[size] & 0xc0) == 0x80) --size;  // not within a character of UTF-8
  *std::copy_n(message, size, last_message.begin()) = '\0';
  return status;
}

chase_status fail_with_exception() noexcept {
  try {
    throw;
  } catch (const Failure& error) {
    return fail(error.status, error.what());
  } catch (const std::invalid_argument& error) {
    return fail(CHASE_BAD_ARGUMENT, error.what());
  } catch (const InputError& error) {
    return fail(CHASE_BAD_INPUT, error.what());
  } catch (const IoError& error) {
    return fail(CHASE_IO_ERROR, error.what());
  } catch (const std::bad_alloc&) {
    return fail(CHASE_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return fail(CHASE_FAILED, error.what());
  } catch (...) {
    return fail(CHASE_FAILED, "something was thrown that is no std::exception");
  }
}

void refuse_null(const char* name) { throw std::invalid_argument(concat('`', name, "` is null")); }

Moves checked_moves(std::int32_t count) {
  if (count == 4 || count == 8) return static_cast<Moves>(count);
  throw std::invalid_argument(concat("there must be 4 or 8 moves, not ", count));
}

std::string_view bytes_of(const void* bytes, std::size_t size) {
  if (bytes == nullptr && size > 0) refuse_null("bytes");
  return {static_cast<const char*>(bytes), size};
}

const DatabaseBase& either_kind(const chase_database* database) {
  return *std::visit([](const auto& kind) -> const DatabaseBase* { return &kind; },
                     required(database, "database").value);
}

}  // namespace chase::c

using namespace chase::c;

const char* chase_error_message() { return last_message.data(); }

const char* chase_version() { return CHASE_VERSION; }

chase_status chase_instruction_set(const char** name) {
  return guarded([&] { required(name, "name") = chase::instruction_set().data(); });  // a literal
}

chase_status chase_use_instruction_set(const char* name) {
  return guarded([&] { chase::use_instruction_set(&required(name, "name")); });
}
