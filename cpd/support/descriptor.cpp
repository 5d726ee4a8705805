#include "cpd/support/descriptor.h"

#include <array>
#include <cerrno>
#include <chrono>
#include <system_error>
#include <thread>

#include "cpd/support/error.h"
#include "cpd/support/platform.h"

namespace chase {

Descriptor::~Descriptor() {
  if (is_open()) close();
}

bool Descriptor::close() { return platform::close(std::exchange(number_, -1)); }

Descriptor Descriptor::append_to(const std::filesystem::path& path) {
  Descriptor file(platform::open(path, platform::Access::append));
  if (!file.is_open()) fail_with_errno(platform::text_of(path) + ": cannot write");
  return file;
}

Descriptor Descriptor::of_folder(const std::filesystem::path& path) {
  return Descriptor(platform::open(path / ".", platform::Access::folder));
}

bool Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const std::ptrdiff_t written = platform::write(number_, bytes);
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

std::string Descriptor::read_to_end() const {
  std::string bytes;
  std::array<char, 4096> buffer{};
  for (;;) {
    const std::ptrdiff_t count = platform::read(number_, buffer);
    if (count == 0 || (count < 0 && errno != EINTR)) return bytes;
    if (count > 0) bytes.append(buffer.data(), count);
  }
}

bool Descriptor::try_lock(Lock kind) const {
  for (int tries = 0; !platform::lock(number_, kind == Lock::shared); ++tries) {
    if (tries == 20) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return true;
}

void Descriptor::lock(const std::function<void(bool first)>& on_wait) const {
  for (bool first = true; !try_lock(); first = false) on_wait(first);
}

void fail_with_errno(const std::string& what) {
  const std::string reason = std::generic_category().message(errno);
  throw IoError(what + ": " + reason);
}

}  // namespace chase
