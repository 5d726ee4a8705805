#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "mts/world.h"

namespace chase::mts {

/// Working memory that an agent needs only within one decision, so that a whole team needs it but
/// once. `Memory` is made from the world's count of cells. Chases on several threads
/// each get their own.
template <class Memory>
class Scratch {
 public:
  explicit Scratch(const World& world) : cell_count_(world.grid().cell_count()) {
    idle_.push_back(make());
  }

  /// Returns `work(memory)`.
  template <class Work>
  auto use(Work work) {
    const auto give_back = [this](Memory* memory) {
      const std::scoped_lock lock(mutex_);
      idle_.emplace_back(memory);
    };
    const std::unique_ptr<Memory, decltype(give_back)> memory(take().release(), give_back);
    return work(*memory);
  }

 private:
  std::unique_ptr<Memory> make() const { return std::make_unique<Memory>(cell_count_); }

  std::unique_ptr<Memory> take() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return make();
    std::unique_ptr<Memory> memory = std::move(idle_.back());
    idle_.pop_back();
    return memory;
  }

  std::size_t cell_count_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Memory>> idle_;
};

}  // namespace chase::mts
