#include "cpd/support/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "cpd/support/error.h"
#include "cpd/support/message.h"
#include "cpd/support/text.h"

namespace chase {

namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;

std::string path_in_proc(const Descriptor& file) { return concat("/proc/self/fd/", file.number()); }

}  // namespace

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
  struct stat old {};
  const bool exists = ::stat(path_.c_str(), &old) == 0;
  if (!exists && (errno != ENOENT || path_.empty())) fail();
  if (exists && !S_ISREG(old.st_mode)) {
    file_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file_.is_open()) fail();
    return;
  }
  if (exists && ::faccessat(AT_FDCWD, path_.c_str(), W_OK, AT_EACCESS) != 0) fail();
  target_ = follow_links(path_);
  if (!open_nameless()) take_temporary_name();
  if (exists) ::fchmod(file_.number(), old.st_mode & ACCESSPERMS);
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

// Such a file goes with its process, however that ends. Only /proc can give it a name later.
bool AtomicFile::open_nameless() {
#ifdef O_TMPFILE
  const fs::path folder = target_.parent_path() / ".";
  file_ = Descriptor(::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode));
  if (file_.is_open() && ::access(path_in_proc(file_).c_str(), F_OK) != 0) file_.close();
#endif
  return file_.is_open();
}

// Names the open file, or opens a new one. False if the name is taken.
bool AtomicFile::take_name(const fs::path& name) {
  if (!file_.is_open()) {
    file_ = Descriptor(::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kNewFileMode));
    if (file_.is_open()) return true;
  } else if (const std::string file = path_in_proc(file_);
             ::linkat(AT_FDCWD, file.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0) {
    return true;
  }
  if (errno != EEXIST) fail();
  return false;
}

void AtomicFile::take_temporary_name() {
  for (unsigned attempt = 0; temporary_.empty(); ++attempt) {
    fs::path name = target_.parent_path() / concat(".chase-", ::getpid(), '-', attempt, ".tmp");
    if (take_name(name)) temporary_ = std::move(name);
  }
}

void AtomicFile::write(std::string_view bytes) {
  if (!file_.write(bytes)) fail();
}

void AtomicFile::commit() {
  if (!target_.empty()) {
    // Without the sync, a power cut could leave the new name on an empty file.
    if (::fsync(file_.number()) != 0) fail();
    // Only a rename can replace a file.
    if (temporary_.empty() && !take_name(target_)) take_temporary_name();
  }
  if (!file_.close()) fail();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

bool AtomicFile::is_temporary(const fs::path& path) {
  return path.filename().string().starts_with(".chase-") && path.extension() == ".tmp";
}

void AtomicFile::fail() const {
  const std::string reason = std::generic_category().message(errno);
  throw IoError(at({path_.string()}, "cannot write: " + reason));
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
