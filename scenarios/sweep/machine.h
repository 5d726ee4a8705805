#pragma once

#include <string>
#include <vector>

namespace chase::sweep {

struct Core {
  std::string folder;           ///< In /sys, and the same whichever of its threads is asked.
  std::vector<int> processors;  ///< Those of its hardware threads that this thread may use.
};

std::vector<Core> available_cores();

/// Keeps this thread, and the threads and processes that it starts, on these processors.
void stay_on(const std::vector<int>& processors);

/// A JSON object: Chase's version, the compiler, the processor and the clock.
std::string describe_machine();

}  // namespace chase::sweep
