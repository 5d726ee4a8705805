#include "tests/fuzz/targets.h"

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "cpd/support/error.h"
#include "cpd/support/input_file.h"
#include "cpd/support/text.h"
#include "tests/support/samples.h"

namespace chase::fuzz {

namespace fs = std::filesystem;

const std::vector<Target>& all_targets() {
  static const std::vector<Target> targets = [] {
    std::vector<Target> all;
    for (const auto& some : {line_targets(), binary_targets(), document_targets()}) {
      all.insert(all.end(), some.begin(), some.end());
    }
    return all;
  }();
  return targets;
}

bool accepts(const Target& target, const std::string& bytes) {
  try {
    target.read(bytes);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

void insist(bool holds, std::string_view property) {
  if (!holds) throw std::logic_error(concat("it does not hold that ", property));
}

fs::path scratch_file(const std::string& name, std::string_view bytes) {
  static const testing::ScratchFolder folder;
  fs::path path = folder / name;
  fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

std::string shipped(const std::string& path) { return read_file(fs::path(CHASE_ROOT) / path); }

std::vector<std::string> all_shipped(const std::string& folder, std::string_view ending) {
  std::vector<std::string> files;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(fs::path(CHASE_ROOT) / folder, absent)) {
    if (entry.path().string().ends_with(ending)) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  for (std::string& file : files) file = read_file(file);
  return files;
}

}  // namespace chase::fuzz
