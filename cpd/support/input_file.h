#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace chase {

inline constexpr std::uint64_t kKiB = 1 << 10;
inline constexpr std::uint64_t kMiB = 1 << 20;
inline constexpr std::uint64_t kGiB = 1 << 30;

/// "64 MiB": in the largest unit that divides it.
std::string size_text(std::uint64_t bytes);

/// What a reader expects, and how much of it. docs/formats.md lists the limits.
struct FileFormat {
  std::string_view name;  ///< For errors: "a movingai map".
  std::uint64_t most_bytes = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t longest_line = 4 * kMiB;
};

/// A user's bytes, a block at a time, so that a huge or endless file of the wrong kind is refused
/// by its start.
class Input {
 public:
  static constexpr std::size_t kBlockBytes = 64 * kKiB;

  /// Each call gives kBlockBytes, or fewer at the end.
  using Source = std::function<std::string()>;

  /// `name` stands in the errors.
  Input(std::string name, Source source);
  Input(std::string name, std::string bytes);

  /// Throws InputError if the file cannot be opened.
  static Input open(const std::filesystem::path& path);
  static Input standard_input();

  const std::string& name() const { return name_; }

  /// Whether it is a regular file, which name() opens again.
  bool is_on_disk() const { return on_disk_; }

  /// A pipe has none.
  std::optional<std::uint64_t> size() const { return size_; }

  /// The first block, whatever has been read since.
  std::string_view head() const { return head_; }

  /// Throws InputError for more bytes than the format allows: at once if the size is known, and
  /// otherwise when they come.
  void limit_to(const FileFormat& format);

  /// Empty at the end. It lives until the next call.
  std::string_view next_block();

  /// All the blocks that are left.
  std::string rest();

 private:
  void check_size(std::uint64_t bytes) const;

  std::string name_;
  Source source_;
  std::string head_;
  std::string block_;
  std::uint64_t given_ = 0;
  std::optional<std::uint64_t> size_;
  bool on_disk_ = false;
  FileFormat format_;
};

/// All the bytes of a file that Chase has written or checked. Throws as Input::open() does.
std::string read_file(const std::filesystem::path& path);

}  // namespace chase
