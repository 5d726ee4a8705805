#include "cpd/support/platform.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <memory>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <process.h>
#include <windows.h>
#ifdef __MINGW32__
#include <cxxabi.h>
#endif
#else
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace chase::platform {
namespace {

// Windows knows these names too.
int flags_for(Access access) {
  if (access == Access::write) return O_WRONLY;
  if (access == Access::create) return O_WRONLY | O_CREAT | O_EXCL;
  return access == Access::append ? O_WRONLY | O_CREAT | O_APPEND : O_RDONLY;
}

}  // namespace

#ifdef _WIN32

namespace {

HANDLE handle_of(int file) { return reinterpret_cast<HANDLE>(::_get_osfhandle(file)); }

// One call takes a count of 31 bits.
unsigned helping(std::size_t bytes) {
  return static_cast<unsigned>(std::min<std::size_t>(bytes, 1 << 30));
}

}  // namespace

std::string text_of(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::filesystem::path path_of(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

int open(const std::filesystem::path& path, Access access) {
  return ::_wopen(path.c_str(), flags_for(access) | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
}

// Microsoft's runtime ends the program at a negative number.
bool close(int file) { return file >= 0 && ::_close(file) == 0; }

std::FILE* open_stream(const std::filesystem::path& path) {
  const int file = open(path, Access::read);
  std::FILE* const stream = file < 0 ? nullptr : ::_fdopen(file, "rb");
  if (stream == nullptr) close(file);
  return stream;
}

std::FILE* standard_input() {
  ::_setmode(::_fileno(stdin), _O_BINARY);
  return stdin;
}

std::ptrdiff_t read(int file, std::span<char> bytes) {
  return ::_read(file, bytes.data(), helping(bytes.size()));
}

std::ptrdiff_t write(int file, std::string_view bytes) {
  return ::_write(file, bytes.data(), helping(bytes.size()));
}

bool sync(int file) { return ::_commit(file) == 0; }

bool lock(int file, bool shared) {
  OVERLAPPED place{};
  place.OffsetHigh = 1 << 30;  // a lock bars others from its bytes, so it lies past them all
  const DWORD kind = LOCKFILE_FAIL_IMMEDIATELY | (shared ? 0 : LOCKFILE_EXCLUSIVE_LOCK);
  return file < 0 || ::LockFileEx(handle_of(file), kind, 0, 1, 0, &place) != 0 ||
         ::GetLastError() != ERROR_LOCK_VIOLATION;
}

bool may_write(const std::filesystem::path& path) {
  constexpr int kWriting = 2;
  return ::_waccess(path.c_str(), kWriting) == 0;
}

// A new file has its folder's.
void set_permissions(int /*file*/, std::filesystem::perms /*permissions*/) {}

int open_nameless(const std::filesystem::path& /*folder*/) { return -1; }
bool give_name(int /*nameless_file*/, const std::filesystem::path& /*name*/) { return false; }

std::optional<SharedArray<char>> map(int file) {
  LARGE_INTEGER size{};
  if (::GetFileSizeEx(handle_of(file), &size) == 0) return std::nullopt;
  HANDLE mapping = ::CreateFileMappingW(handle_of(file), nullptr, PAGE_READONLY, 0, 0, nullptr);
  if (mapping == nullptr) return std::nullopt;
  void* const memory = ::MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0);
  ::CloseHandle(mapping);
  if (memory == nullptr) return std::nullopt;
  return SharedArray<char>(
      std::shared_ptr<void>(memory, [](void* start) { ::UnmapViewOfFile(start); }),
      {static_cast<const char*>(memory), static_cast<std::size_t>(size.QuadPart)});
}

// They need a privilege that programs seldom have.
void prefer_huge_pages(void* /*start*/, std::size_t /*bytes*/) {}

int process_id() { return ::_getpid(); }

#ifdef __MINGW32__
void at_thread_exit(void (*destroy)(void*), void* item) {
  abi::__cxa_thread_atexit(destroy, item, nullptr);
}
#endif

#else

namespace {

constexpr mode_t kNewFileMode = 0666;

// Only this can give a nameless file a name.
std::string path_in_proc(int file) { return "/proc/self/fd/" + std::to_string(file); }

}  // namespace

std::string text_of(const std::filesystem::path& path) { return path.native(); }
std::filesystem::path path_of(std::string_view text) { return text; }

int open(const std::filesystem::path& path, Access access) {
  const int kind = access == Access::folder ? O_DIRECTORY : 0;
  return ::open(path.c_str(), flags_for(access) | kind | O_CLOEXEC, kNewFileMode);
}

bool close(int file) { return ::close(file) == 0; }

std::FILE* open_stream(const std::filesystem::path& path) {
  return std::fopen(path.c_str(), "rbe");
}

std::FILE* standard_input() { return stdin; }

std::ptrdiff_t read(int file, std::span<char> bytes) {
  return ::read(file, bytes.data(), bytes.size());
}

std::ptrdiff_t write(int file, std::string_view bytes) {
  return ::write(file, bytes.data(), bytes.size());
}

bool sync(int file) { return ::fsync(file) == 0; }

bool lock(int file, bool shared) {
  return ::flock(file, (shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool may_write(const std::filesystem::path& path) {
  return ::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0;
}

void set_permissions(int file, std::filesystem::perms permissions) {
  ::fchmod(file, static_cast<mode_t>(permissions & std::filesystem::perms::all));
}

int open_nameless([[maybe_unused]] const std::filesystem::path& folder) {
#ifdef O_TMPFILE
  const int file = ::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode);
  if (file < 0 || ::access(path_in_proc(file).c_str(), F_OK) == 0) return file;
  close(file);
#endif
  return -1;
}

bool give_name(int nameless_file, const std::filesystem::path& name) {
  return ::linkat(AT_FDCWD, path_in_proc(nameless_file).c_str(), AT_FDCWD, name.c_str(),
                  AT_SYMLINK_FOLLOW) == 0;
}

std::optional<SharedArray<char>> map(int file) {
  struct stat status {};
  const std::size_t size = ::fstat(file, &status) == 0 ? status.st_size : 0;
  void* const memory = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED) return std::nullopt;  // NOLINT(performance-no-int-to-ptr)
  return SharedArray<char>(
      std::shared_ptr<void>(memory, [size](void* start) { ::munmap(start, size); }),
      {static_cast<const char*>(memory), size});
}

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = 2 << 20;
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    ::madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
}

int process_id() { return ::getpid(); }

#endif

}  // namespace chase::platform
