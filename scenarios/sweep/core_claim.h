#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "cpd/support/descriptor.h"
#include "scenarios/sweep/machine.h"

namespace chase::sweep {

/// The workers of this process: `asked`, or for 0 one a core, which the MPI ranks on a machine
/// share out. Throws std::invalid_argument if they are `timed` and would share a processor.
std::size_t worker_count(std::size_t asked, bool timed);

/// Cores that other sweeps on this machine keep off, whoever runs them. They are free again when
/// this object and the processes forked under it are gone, however those end. Meanwhile the calling
/// thread, and what it starts, keeps to them.
class CoreClaim {
 public:
  /// When no core is free, only work whose results do not depend on the clock shares one.
  enum class Use : std::uint8_t {
    timed,    ///< Waits for a free core, and never shares it.
    untimed,  ///< Gives a core a moment to come free, and then shares those that are not timed.
    sharing   ///< The same, at once.
  };

  /// Takes a core for each of `workers`, or as many as are free. Calls `on_wait` again and again if
  /// that takes a while.
  CoreClaim(std::size_t workers, Use use, const std::function<void()>& on_wait);
  ~CoreClaim();
  CoreClaim(const CoreClaim&) = delete;
  CoreClaim& operator=(const CoreClaim&) = delete;

  /// The processor of each worker that has room. They fill the cores before they share one.
  const std::vector<int>& slots() const { return slots_; }

  /// Whether no core was free.
  bool is_shared() const { return shared_; }

 private:
  std::vector<Core> take(std::size_t count, int lock_kind);

  std::vector<Core> allowed_ = available_cores();
  std::vector<Descriptor> locks_;
  std::vector<int> slots_;
  bool shared_ = false;
};

}  // namespace chase::sweep
