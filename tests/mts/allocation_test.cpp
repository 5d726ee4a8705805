#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include "tests/mts/fixtures.h"

namespace {
std::atomic<std::size_t> allocations;
}  // namespace

// Not inlined, or GCC would take free() for a mismatch with new.
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

namespace chase::testing {
namespace {

class Watched final : public mts::Hunter {
 public:
  explicit Watched(mts::Hunter& hunter) : hunter_(hunter) {}

  void start() override {
    const std::size_t before = allocations;
    hunter_.start();
    EXPECT_EQ(allocations, before);
  }

  void foresee(const mts::Foresight& foresight) override { hunter_.foresee(foresight); }

  Move decide(const mts::View& view, Budget& budget) override {
    const std::size_t before = allocations;
    const Move move = hunter_.decide(view, budget);
    EXPECT_EQ(allocations, before);
    return move;
  }

 private:
  mts::Hunter& hunter_;
};

TEST(Hunters, AllocateNothingInAChase) {
  for (const auto& entry : mts::hunter_registry().entries()) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      const mts::World world =
          world_of(seeded_map(seed, entry.name == "optimal" ? 12 : 40), moves_for(seed));
      const std::size_t before_making = allocations;
      const auto team = hunters(world, entry.name);
      ASSERT_GT(allocations, before_making);
      mts::Team<mts::Hunter> watched;
      watched.push_back(std::make_unique<Watched>(*team[0]));
      const auto cells = world.components().largest();
      SCOPED_TRACE(entry.name);
      EXPECT_EQ(
          run_chase(world, watched, prey(world), {{cells.front()}, {cells.back()}, seed}).outcome,
          mts::Outcome::captured);
    }
  }
}

}  // namespace
}  // namespace chase::testing
