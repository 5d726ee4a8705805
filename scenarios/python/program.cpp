#include "scenarios/cli/program.h"

#include <poll.h>
#include <pthread.h>

#include <optional>

#include "scenarios/cli/output.h"
#include "scenarios/python/binding.h"
#include "scenarios/sweep/child_process.h"
#include "scenarios/sweep/cluster.h"

// The sub-commands, whose forks must leave the interpreter sound.
namespace chase::python {
namespace {

thread_local bool in_command = false;
thread_local std::optional<PyGILState_STATE> taken_for_fork;

template <class Command>
auto run_released(Command command) {
  struct Mark {
    Mark() { in_command = true; }
    ~Mark() { in_command = false; }
  };
  const Mark mark;
  return released(command);
}

// A sweep calls fork() without the GIL. These three do round it what os.fork() does. A thread
// that has the GIL is forking from Python, which runs the interpreter's hooks itself.
void before_fork() {
  if (!in_command || PyGILState_Check() != 0) return;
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

template <cli::ExitCode (*Command)(const cli::Words&)>
int run_command(const cli::Words& words) {
  return run_released([&] {
    const cli::ExitCode code = Command(words);
    cli::finish_output();
    return static_cast<int>(code);
  });
}

// An exception from a signal's handler ends the wait, and with it the child.
void run_in_child(const py::function& work) {
  constexpr int kPollMilliseconds = 100;
  const std::optional<std::string> death = run_released([&] {
    sweep::ChildProcess child([&] {
      const py::gil_scoped_acquire python;
      work();
      sweep::end_mpi();
    });
    pollfd end{child.end_signal(), POLLIN, 0};
    for (bool ended = false; !ended;) {
      ended = ::poll(&end, 1, kPollMilliseconds) > 0;
      const py::gil_scoped_acquire python;
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    }
    return child.finish();
  });
  if (death) throw std::runtime_error("the process that did the work " + *death);
}

}  // namespace

void bind_program(py::module_& module) {
  pthread_atfork(before_fork, after_fork<PyOS_AfterFork_Parent>, after_fork<PyOS_AfterFork_Child>);
  module.def(
      "run_program",
      [](const cli::Words& words) { return run_released([&] { return cli::run_program(words); }); },
      "words"_a);
  // Unlike the program, these raise what goes wrong.
  module.def("sweep_command", &run_command<cli::sweep_command>, "words"_a);
  module.def("report_command", &run_command<cli::report_command>, "words"_a);
  module.def("run_in_child", &run_in_child, "work"_a);
}

}  // namespace chase::python
