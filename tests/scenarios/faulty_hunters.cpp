// The chase program with hunters that go wrong: each in its own way, whenever it starts on an odd
// row or, with ":made=1", as it is made. With CHASE_HOLD=N, it also halts in its Nth write.
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>

#include "cpd/support/parallel.h"
#include "mts/registry.h"
#include "scenarios/program.h"

namespace {

using namespace chase;

class Faulty final : public mts::Hunter {
 public:
  Faulty(const Database& paths, std::function<Move()> fault)
      : paths_(paths), fault_(std::move(fault)) {}

  Move decide(const mts::View& view, Budget& /*budget*/) override {
    if (view.round == 1 && view.self.y % 2 == 1) return fault_();
    return paths_.first_move(view.self, view.target);
  }

 private:
  const Database& paths_;
  std::function<Move()> fault_;
};

void add(const std::string& name, const std::function<Move()>& fault) {
  const auto make = [fault](const mts::World& world, const Arguments& arguments) {
    if (arguments.flag("made")) fault();
    return std::make_unique<Faulty>(world.database(), fault);
  };
  mts::hunter_registry().add(
      {name, "goes wrong", {{"made", "1: in its constructor", 0, 0, 1}}, make});
}

}  // namespace

// Replaces the C library's. Every file is synced when it is whole but not yet in place, which is
// the worst moment for a fault. The hold lasts until standard input ends.
extern "C" int fsync(int fd) {
  static std::atomic<int> writes = 0;
  const char* const hold = std::getenv("CHASE_HOLD");
  if (hold != nullptr && std::to_string(++writes) == hold) {
    std::fputs("held\n", stderr);
    std::getchar();
  }
  return static_cast<int>(::syscall(SYS_fsync, fd));
}

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape): only for a bad name
  add("crashes", [] { return static_cast<Move>(std::raise(SIGKILL)); });
  add("aborts", []() -> Move { std::abort(); });
  add("exits", []() -> Move { std::_Exit(0); });
  add("quits", []() -> Move { std::exit(0); });
  add("throws", []() -> Move { throw std::runtime_error("no \"idea\",\nnone\\n"); });
  add("flings", []() -> Move { throw 7; });  // NOLINT(bugprone-std-exception-baseclass)
  add("refuses", []() -> Move { throw std::invalid_argument("not on this map"); });
  add("cheats", [] { return static_cast<Move>(77); });
  add("hangs", []() -> Move {
    std::fputs("held\n", stderr);
    for (;;) ::pause();
  });
  // Sound, and it counts how often it is made.
  add("counts", [] {
    std::fputs("made\n", stderr);
    return Move::none;
  });
  // Sound, but it needs threads in a worker.
  add("spreads", [] {
    parallel_for(2, 2, [](std::size_t) {});
    return Move::none;
  });
  // Waits for a file, so that a test can stop a sweep at a known row.
  add("waits", [] {
    while (::access("go", F_OK) != 0) ::usleep(1000);
    return Move::none;
  });
  // Each takes over 0.3 s for a move: by the system's doing, and then by its own.
  add("stops", [] {
    std::raise(SIGSTOP);
    return Move::none;
  });
  add("yields", [] {
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(350);
    while (std::chrono::steady_clock::now() < end) std::this_thread::yield();
    return Move::none;
  });
  add("sleeps", [] {
    std::this_thread::sleep_for(std::chrono::milliseconds(350));
    return Move::none;
  });
  add("computes", [] {
    for (const auto begun = std::clock(); std::clock() - begun < CLOCKS_PER_SEC / 3;) continue;
    return Move::none;
  });
  // A prey that is the program's, and not Chase's.
  mts::PreyRegistry::Entry prey = mts::prey_registry().find("still");
  prey.name = "sits";
  mts::prey_registry().add(prey);
  return run_program(count, words);
}
