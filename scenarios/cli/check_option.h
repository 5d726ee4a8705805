#pragma once

#include "scenarios/cli/command_line.h"

namespace chase::cli {

/// For the commands that only look into a database.
inline Option no_check_option() {
  return {"no-check", "", "skip a mapped database's checksums; damage may then give wrong answers"};
}

}  // namespace chase::cli
