#include "scenarios/program.h"

#include <pthread.h>

#include <optional>
#include <utility>

#include "scenarios/python/binding.h"

// The whole program, and the forks of sweeps, which must leave the interpreter sound.
namespace chase::python {
namespace {

thread_local int calls_that_fork = 0;
thread_local std::optional<PyGILState_STATE> taken_for_fork;

// A sweep calls fork() without the GIL. These three do round it what os.fork() does. A thread
// that has the GIL is forking from Python, which runs the interpreter's hooks itself.
void before_fork() {
  if (calls_that_fork == 0 || PyGILState_Check() != 0) return;
  taken_for_fork = PyGILState_Ensure();
  PyOS_BeforeFork();
}

template <void (*Hook)()>
void after_fork() {
  if (!taken_for_fork) return;
  const PyGILState_STATE state = *std::exchange(taken_for_fork, std::nullopt);
  Hook();
  PyGILState_Release(state);
}

int run_words(const std::vector<std::string>& words) {
  std::vector<const char*> argv{"chase"};
  for (const std::string& word : words) argv.push_back(word.c_str());
  const MayFork may_fork;
  return released([&] { return run_program(static_cast<int>(argv.size()), argv.data()); });
}

}  // namespace

MayFork::MayFork() { ++calls_that_fork; }
MayFork::~MayFork() { --calls_that_fork; }

void bind_program(py::module_& module) {
  pthread_atfork(before_fork, after_fork<PyOS_AfterFork_Parent>, after_fork<PyOS_AfterFork_Child>);
  module.def("run_program", &run_words, "words"_a);
}

}  // namespace chase::python
