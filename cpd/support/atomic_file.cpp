#include "cpd/support/atomic_file.h"

#include <cerrno>
#include <system_error>
#include <utility>

#include "cpd/support/error.h"
#include "cpd/support/message.h"
#include "cpd/support/platform.h"
#include "cpd/support/text.h"

namespace chase {

namespace {

namespace fs = std::filesystem;

// Leaves the reason in errno.
bool failed(const std::error_code& error) {
  if (error) errno = error.default_error_condition().value();
  return static_cast<bool>(error);
}

}  // namespace

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
  std::error_code error;
  const fs::file_status old = fs::status(path_, error);
  if (failed(error) && (errno != ENOENT || path_.empty())) fail();
  if (exists(old) && !is_regular_file(old)) {
    file_ = Descriptor(platform::open(path_, platform::Access::write));
    if (!file_.is_open()) fail();
    return;
  }
  if (exists(old) && !platform::may_write(path_)) fail();
  target_ = follow_links(path_);
  if (!open_nameless()) take_temporary_name();
  if (exists(old)) platform::set_permissions(file_.number(), old.permissions());
}

AtomicFile::~AtomicFile() {
  if (file_.is_open()) file_.close();  // Windows removes no open file
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

bool AtomicFile::open_nameless() {
  file_ = Descriptor(platform::open_nameless(target_.parent_path() / "."));
  return file_.is_open();
}

// Names the open file, or opens a new one. False if the name is taken.
bool AtomicFile::take_name(const fs::path& name) {
  if (!file_.is_open()) {
    file_ = Descriptor(platform::open(name, platform::Access::create));
    if (file_.is_open()) return true;
  } else if (platform::give_name(file_.number(), name)) {
    return true;
  }
  if (errno != EEXIST) fail();
  return false;
}

void AtomicFile::take_temporary_name() {
  for (unsigned attempt = 0; temporary_.empty(); ++attempt) {
    fs::path name =
        target_.parent_path() / concat(".chase-", platform::process_id(), '-', attempt, ".tmp");
    if (take_name(name)) temporary_ = std::move(name);
  }
}

void AtomicFile::write(std::string_view bytes) {
  if (!file_.write(bytes)) fail();
}

void AtomicFile::commit() {
  if (!target_.empty()) {
    // Without the sync, a power cut could leave the new name on an empty file.
    if (!platform::sync(file_.number())) fail();
    // Only a rename can replace a file.
    if (temporary_.empty() && !take_name(target_)) take_temporary_name();
  }
  if (!file_.close()) fail();
  std::error_code error;
  if (!temporary_.empty()) fs::rename(temporary_, target_, error);
  if (failed(error)) fail();
  temporary_.clear();
}

bool AtomicFile::is_temporary(const fs::path& path) {
  return platform::text_of(path.filename()).starts_with(".chase-") && path.extension() == ".tmp";
}

void AtomicFile::fail() const {
  const std::string reason = std::generic_category().message(errno);
  throw IoError(at({platform::text_of(path_)}, "cannot write: " + reason));
}

fs::path follow_links(fs::path path) {
  constexpr int kMostLinks = 40;  // as in Linux
  for (int followed = 0; followed < kMostLinks; ++followed) {
    std::error_code no_link;
    const fs::path next = fs::read_symlink(path, no_link);
    if (no_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

void check_writable(const fs::path& path) {
  std::error_code ignored;
  // Opening and closing a named pipe would end its reader.
  if (fs::is_fifo(path, ignored)) return;
  AtomicFile probe(path);
  if (!fs::is_other(path, ignored)) probe.write("?");  // a full disk still takes an empty file
}

void write_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace chase
