#pragma once

#include <cstdint>
#include <string>

namespace chase::sweep {

/// What the environment says of how this process was started.
struct Launch {
  enum class Kind : std::uint8_t {
    alone,
    bystander,  ///< It has only inherited the variable, as in the shell of `srun --pty`.
    task,       ///< One of several that srun has started with no means to reach each other.
    rank
  };

  Kind kind = Kind::alone;
  std::uint32_t size = 1;
  std::string evidence{};  ///< "PMI_SIZE=2"

  /// Throws the std::invalid_argument that says why the processes cannot work together, and how
  /// they can work apart.
  [[noreturn]] void refuse(const std::string& cause) const;
};

Launch read_launch();

/// Refuses a rank's second command, in which MPI would fail to start.
void claim_rank(const Launch& launch);

}  // namespace chase::sweep
