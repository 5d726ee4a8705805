#include "scenarios/sweep/machine.h"

#include <sched.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include <nlohmann/json.hpp>

#include "cpd/harness/clock.h"
#include "cpd/support/text.h"

namespace chase::sweep {
namespace {

// That of the core's first hardware thread.
std::string core_folder(int processor) {
  constexpr const char* kStem = "/sys/devices/system/cpu/cpu";
  std::ifstream siblings(concat(kStem, processor, "/topology/thread_siblings_list"));
  int first = 0;
  return concat(kStem, siblings >> first ? first : processor);
}

std::string processor_name(const utsname& system) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return std::string(trim(split(line, ':').back()));
  }
  return system.machine;
}

}  // namespace

std::vector<Core> available_cores() {
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
    return {{core_folder(::sched_getcpu()), {::sched_getcpu()}}};
  }
  std::vector<Core> cores;
  for (int processor = 0; processor < CPU_SETSIZE; ++processor) {
    if (!CPU_ISSET(processor, &allowed)) continue;
    const std::string folder = core_folder(processor);
    auto core = std::ranges::find(cores, folder, &Core::folder);
    if (core == cores.end()) core = cores.insert(core, {folder, {}});
    core->processors.push_back(processor);
  }
  return cores;
}

void stay_on(const std::vector<int>& processors) {
  cpu_set_t only;
  CPU_ZERO(&only);
  for (const int processor : processors) CPU_SET(processor, &only);
  ::sched_setaffinity(0, sizeof only, &only);
}

std::string describe_machine() {
  utsname system{};
  ::uname(&system);
  const Clock& clock = Clock::calibrated();
  const nlohmann::ordered_json machine{
      {"chase", CHASE_VERSION},
      {"compiler", CHASE_COMPILER},
      {"system", concat(system.sysname, ' ', system.machine)},
      {"cpu", processor_name(system)},
      {"clock", {{"name", clock.name()}, {"floor_ns", std::lround(clock.floor_ns())}}}};
  return machine.dump();
}

}  // namespace chase::sweep
