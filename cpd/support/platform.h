#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "cpd/support/shared_array.h"

// All that the queries ask of the operating system beyond standard C++, for POSIX and for Windows.
// A file is a descriptor's number, negative if it did not open. After a failure errno says why.
namespace chase::platform {

/// A path as UTF-8 on Windows, whose own narrow strings cannot hold every name; elsewhere as it is.
std::string text_of(const std::filesystem::path& path);
std::filesystem::path path_of(std::string_view text);

enum class Access : std::uint8_t {
  read,
  write,   ///< It must exist.
  create,  ///< It must not exist.
  append,  ///< It is made if it is missing.
  folder,  ///< Only for its lock. Windows has none.
};

/// Its bytes are never translated as text, and no other program inherits it.
int open(const std::filesystem::path& path, Access access);
bool close(int file);

/// The same for reading through a buffer; null on failure.
std::FILE* open_stream(const std::filesystem::path& path);
std::FILE* standard_input();

/// These give the number of bytes, which may be fewer than were asked for, or -1.
std::ptrdiff_t read(int file, std::span<char> bytes);
std::ptrdiff_t write(int file, std::string_view bytes);

/// Waits until the bytes are on the disk.
bool sync(int file);

/// False only if another holds the file's lock. It does not wait.
bool lock(int file, bool shared);

bool may_write(const std::filesystem::path& path);
void set_permissions(int file, std::filesystem::perms permissions);

/// A file that goes with its process, however that ends, unless it is given a name. Only Linux has
/// them, and not on every file system.
int open_nameless(const std::filesystem::path& folder);
bool give_name(int nameless_file, const std::filesystem::path& name);

/// A whole file, read-only. The memory outlives the descriptor.
std::optional<SharedArray<char>> map(int file);

/// For memory that is not yet in use. A read at random in a large table otherwise waits longer for
/// the page tables than for its item.
void prefer_huge_pages(void* start, std::size_t bytes);

int process_id();

#ifdef __MINGW32__
void at_thread_exit(void (*destroy)(void*), void* item);
#endif

/// One for each thread, which ends with it.
template <class Item>
Item& of_this_thread() {
#ifdef __MINGW32__
  // MinGW frees a thread_local's memory before it calls its destructor.
  thread_local Item* own = nullptr;
  if (own == nullptr) {
    own = new Item;
    at_thread_exit([](void* item) { delete static_cast<Item*>(item); }, own);
  }
  return *own;
#else
  thread_local Item own;
  return own;
#endif
}

}  // namespace chase::platform
