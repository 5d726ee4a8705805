// Gives libFuzzer one target: chase_fuzz --TARGET CORPUS [OPTIONS]. Alone, it names the targets.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "cpd/support/atomic_file.h"
#include "cpd/support/text.h"
#include "tests/fuzz/targets.h"

namespace {

const chase::fuzz::Target* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(const int* count, char*** words) {
  for (const auto& target : chase::fuzz::all_targets()) {
    if (*count < 3) std::cout << target.name << '\n';
    if (*count >= 3 && (*words)[1] == chase::concat("--", target.name)) chosen = &target;
  }
  if (chosen == nullptr) std::exit(*count == 1 ? 0 : 2);
  if (const std::filesystem::path corpus = (*words)[2]; is_directory(corpus)) {
    for (std::size_t i = 0; i < chosen->seeds.size(); ++i) {
      chase::write_file(corpus / chase::concat("seed-", i), chosen->seeds[i]);
    }
  }
  return 0;
}

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  accepts(*chosen, {data, size});
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room, unsigned draw) {
  const chase::fuzz::Damage damage = [&](std::string& bytes) {
    const std::size_t used = bytes.size();
    bytes.resize(std::max(used, room));
    bytes.resize(
        LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), used, bytes.size()));
  };
  std::string file(data, size);
  if (chosen->damage_within) {
    chosen->damage_within(file, draw, damage);
  } else {
    damage(file);
  }
  return file.copy(data, room);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
