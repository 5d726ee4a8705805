#include "cpd/support/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "cpd/support/descriptor.h"

namespace chase {

SharedArray<char> map_file(const std::filesystem::path& path) {
  std::error_code ignored;
  const Descriptor file(is_regular_file(path, ignored) ? ::open(path.c_str(), O_RDONLY | O_CLOEXEC)
                                                       : -1);
  if (!file.is_open()) return read_file(path);
  struct stat status {};
  const std::size_t size = ::fstat(file.number(), &status) == 0 ? status.st_size : 0;
  void* const memory = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.number(), 0);
  if (memory == MAP_FAILED) return read_file(path);  // NOLINT(performance-no-int-to-ptr)
  return {std::shared_ptr<void>(memory, [size](void* start) { ::munmap(start, size); }),
          {static_cast<const char*>(memory), size}};
}

SharedArray<char> map_input(Input input, const FileFormat& format) {
  input.limit_to(format);
  return input.is_on_disk() ? map_file(input.name()) : input.rest();
}

}  // namespace chase
