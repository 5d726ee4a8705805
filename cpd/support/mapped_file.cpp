#include "cpd/support/mapped_file.h"

#include "cpd/support/descriptor.h"
#include "cpd/support/platform.h"

namespace chase {

SharedArray<char> map_file(const std::filesystem::path& path) {
  std::error_code ignored;
  const Descriptor file(
      is_regular_file(path, ignored) ? platform::open(path, platform::Access::read) : -1);
  const auto mapped = file.is_open() ? platform::map(file.number()) : std::nullopt;
  return mapped ? *mapped : read_file(path);
}

SharedArray<char> map_input(Input input, const FileFormat& format) {
  input.limit_to(format);
  return input.is_on_disk() ? map_file(platform::path_of(input.name())) : input.rest();
}

}  // namespace chase
