#include "cpd/support/input_file.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include "cpd/support/error.h"
#include "cpd/support/message.h"
#include "cpd/support/platform.h"
#include "cpd/support/text.h"

namespace chase {
namespace {

std::string system_reason() { return std::generic_category().message(errno); }

std::string read_block(std::FILE* stream, const std::string& name) {
  if (std::feof(stream) != 0) return {};  // a terminal would wait for another end
  std::string block(Input::kBlockBytes, '\0');
  block.resize(std::fread(block.data(), 1, block.size(), stream));
  if (std::ferror(stream) != 0) throw IoError(at({name}, "cannot read: " + system_reason()));
  return block;
}

}  // namespace

std::string size_text(std::uint64_t bytes) {
  for (const auto& [unit, name] : {std::pair{kGiB, " GiB"}, {kMiB, " MiB"}, {kKiB, " KiB"}}) {
    if (bytes % unit == 0) return concat(bytes / unit, name);
  }
  return counted(bytes, "byte");
}

Input::Input(std::string name, Source source)
    : name_(std::move(name)), source_(std::move(source)), head_(source_()) {}

Input::Input(std::string name, std::string bytes)
    : name_(std::move(name)), head_(bytes, 0, kBlockBytes), size_(bytes.size()) {
  source_ = [all = std::move(bytes), offset = head_.size()]() mutable {
    std::string block = all.substr(offset, kBlockBytes);
    offset += block.size();
    return block;
  };
}

Input Input::open(const std::filesystem::path& path) {
  const std::string name = platform::text_of(path);
  std::error_code error;
  if (std::filesystem::is_directory(path, error))
    throw InputError({name}, "this is a folder, not a file");
  std::FILE* const stream = platform::open_stream(path);
  if (stream == nullptr) throw InputError({name}, "cannot open: " + system_reason());
  const std::shared_ptr<std::FILE> file(stream, [](std::FILE* done) { std::fclose(done); });
  Input input(name, [file, name] { return read_block(file.get(), name); });
  const std::uint64_t size = std::filesystem::file_size(path, error);
  input.on_disk_ = !error;
  if (!error) input.size_ = size;
  return input;
}

Input Input::standard_input() {
  const std::string name = "standard input";
  return {name, [name, stream = platform::standard_input()] { return read_block(stream, name); }};
}

void Input::limit_to(const FileFormat& format) {
  format_ = format;
  check_size(size_.value_or(given_));
}

void Input::check_size(std::uint64_t bytes) const {
  if (bytes <= format_.most_bytes) return;
  throw InputError({name_}, concat("this file is over ", size_text(format_.most_bytes),
                                   ", the limit for ", format_.name));
}

std::string_view Input::next_block() {
  block_ = given_ == 0 ? head_ : source_();
  given_ += block_.size();
  check_size(given_);
  return block_;
}

std::string Input::rest() {
  std::string bytes;
  bytes.reserve(size_.value_or(0));
  for (std::string_view block = next_block(); !block.empty(); block = next_block()) bytes += block;
  return bytes;
}

std::string read_file(const std::filesystem::path& path) { return Input::open(path).rest(); }

}  // namespace chase
