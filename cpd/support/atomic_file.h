#pragma once

#include <filesystem>
#include <string_view>

#include "cpd/support/descriptor.h"

namespace chase {

/// A file that appears whole or not at all: bytes go to a file with no name, which commit() puts in
/// place. Without a commit, whatever stood at the path stays. A link is followed, a device or a
/// pipe is written directly, and a write-protected file is refused. Every failure is an IoError.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::string_view bytes);
  void commit();

  /// Whether a file is one that a killed writer has left behind, on a file system where every file
  /// must have a name.
  static bool is_temporary(const std::filesystem::path& path);

 private:
  bool open_nameless();
  bool take_name(const std::filesystem::path& name);
  void take_temporary_name();
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path target_;     // `path_` with its links followed; empty for a device
  std::filesystem::path temporary_;  // empty when there is nothing to rename or remove
  Descriptor file_;
};

/// The file that a write to `path` makes or replaces, which is another if `path` is a link.
std::filesystem::path follow_links(std::filesystem::path path);

/// Throws the IoError that starting to write `path` would, and leaves nothing behind. For use
/// before a long computation.
void check_writable(const std::filesystem::path& path);

/// Writes a whole file through an AtomicFile.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace chase
