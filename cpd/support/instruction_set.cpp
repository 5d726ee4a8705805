#include "cpd/support/instruction_set.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <stdexcept>

#include "cpd/support/compiler.h"
#include "cpd/support/text.h"

namespace chase {
namespace {

struct KnownSet {
  const char* name;
  bool in_build;
  bool in_processor;
};

std::array<KnownSet, 3> known_sets() {
  KnownSet avx512{"avx512", false, false};
  KnownSet avx2{"avx2", false, false};
#ifdef CHASE_HAS_X86_TARGETS
  __builtin_cpu_init();  // a static initializer may get here first
  avx2.in_build = true;
  avx2.in_processor = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                      __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("pclmul") && __builtin_cpu_supports("popcnt");
#ifdef CHASE_AVX512
  avx512.in_build = true;
#endif
  avx512.in_processor = avx2.in_processor && __builtin_cpu_supports("avx512f") &&
                        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#endif
  return {avx512, avx2, {"portable", true, true}};
}

// The name as a string that lasts. `source` starts the error.
const char* usable_set(std::string_view name, std::string_view source) {
  const std::string wanted = lower_case(trim(name));
  const auto sets = known_sets();
  const auto found =
      std::ranges::find_if(sets, [&](const KnownSet& set) { return set.name == wanted; });
  if (found != sets.end() && found->in_build && found->in_processor) return found->name;
  if (found == sets.end())
    throw std::invalid_argument(
        concat(source, unknown_name("instruction set", name, instruction_sets())));
  std::string choices;
  for (const std::string& set : instruction_sets()) choices += (choices.empty() ? "" : ", ") + set;
  throw std::invalid_argument(concat(source, found->in_build ? "this processor" : "this build",
                                     " lacks the instruction set ", quote(wanted), " (choose from ",
                                     choices, ")"));
}

std::atomic<const char*> chosen_set = nullptr;

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const KnownSet& set : known_sets()) {
    if (set.in_build && set.in_processor) names.emplace_back(set.name);
  }
  return names;
}

std::string_view instruction_set() {
  const char* chosen = chosen_set;
  if (chosen != nullptr) return chosen;
  const char* const asked = std::getenv("CHASE_INSTRUCTION_SET");
  const char* const first = asked != nullptr && *asked != '\0'
                                ? usable_set(asked, "CHASE_INSTRUCTION_SET: ")
                                : usable_set(instruction_sets().front(), "");
  return chosen_set.compare_exchange_strong(chosen, first) ? first : chosen;
}

void use_instruction_set(std::string_view name) { chosen_set = usable_set(name, ""); }

}  // namespace chase
