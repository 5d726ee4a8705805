#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

#include "cpd/harness/limit.h"
#include "cpd/support/descriptor.h"

namespace chase::sweep {

/// A function that runs in a copy of this process. The copy dies with this object, or with this
/// process.
class ChildProcess {
 public:
  explicit ChildProcess(const std::function<void()>& work);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  /// Becomes readable when the child ends.
  int end_signal() const { return messages_.number(); }

  /// Calls `meanwhile` now and then.
  bool ends_within(const Limit& time, const std::function<void()>& meanwhile) const;
  void kill() const;

  /// Waits for the end. Throws what the function threw, as the same kind of error. If it did not
  /// return either, gives the reason: "was killed by signal 11 (Segmentation fault)".
  std::optional<std::string> finish();

 private:
  int reap();

  pid_t id_ = 0;
  Descriptor messages_;
};

}  // namespace chase::sweep
