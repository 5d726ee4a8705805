#include "scenarios/sweep/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <new>
#include <stdexcept>

#include "cpd/support/error.h"
#include "cpd/support/text.h"

namespace chase::sweep {
namespace {

// The first letter of a child's last message. An error's text follows it.
enum Ending : char {
  returned = 'r',
  bad_usage = 'u',
  bad_input = 'i',
  bad_output = 'o',
  other_error = 'e'
};

std::string run_to_message(const std::function<void()>& work) {
  const auto message = [](Ending ending, const char* text) {
    return concat(static_cast<char>(ending), text);
  };
  try {
    work();
    return message(returned, "");
  } catch (const std::invalid_argument& error) {
    return message(bad_usage, error.what());
  } catch (const InputError& error) {
    return message(bad_input, error.what());
  } catch (const IoError& error) {
    return message(bad_output, error.what());
  } catch (const std::bad_alloc&) {
    return message(other_error, "out of memory");
  } catch (const std::exception& error) {
    return message(other_error, error.what());
  } catch (...) {
    return message(other_error, "a worker threw something that is no std::exception");
  }
}

[[noreturn]] void be_the_child(pid_t parent, const std::function<void()>& work,
                               const Descriptor& messages) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(1);
  // A signal to the whole group must stop the parent, and not pass for a crash of this job.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_IGN);
  // MPI and Python install handlers that would report a crash as their own.
  for (const int signal : {SIGSEGV, SIGABRT, SIGBUS, SIGFPE}) std::signal(signal, SIG_DFL);
  const std::string message = run_to_message(work);
  std::fflush(nullptr);
  messages.write(message);
  ::_exit(0);
}

}  // namespace

ChildProcess::ChildProcess(const std::function<void()>& work) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_with_errno("cannot start a worker");
  messages_ = Descriptor(ends[0]);
  const Descriptor childs_end(ends[1]);
  std::fflush(nullptr);  // or the child would print it again
  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  if (child < 0) fail_with_errno("cannot start a worker");
  if (child == 0) be_the_child(parent, work, childs_end);
  id_ = child;
}

ChildProcess::~ChildProcess() {
  if (id_ == 0) return;
  kill();
  reap();
}

bool ChildProcess::ends_within(const Limit& time, const std::function<void()>& meanwhile) const {
  // In slices, so that a process that was suspended has lost only one of them.
  constexpr int kSliceMs = 100;
  pollfd end{end_signal(), POLLIN, 0};
  for (std::uint64_t ms = 0; time.unit == Limit::Unit::none || ms * 1'000'000 < time.amount;
       ms += kSliceMs) {
    if (::poll(&end, 1, kSliceMs) > 0) return true;
    meanwhile();
  }
  return false;
}

void ChildProcess::kill() const {
  if (id_ != 0) ::kill(id_, SIGKILL);
}

int ChildProcess::reap() {
  int status = 0;
  while (::waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = 0;
  return status;
}

std::optional<std::string> ChildProcess::finish() {
  const std::string message = messages_.read_to_end();
  const int status = reap();
  if (message.empty()) {
    if (!WIFSIGNALED(status)) return concat("exited with code ", WEXITSTATUS(status));
    return concat("was killed by signal ", WTERMSIG(status), " (", ::strsignal(WTERMSIG(status)),
                  ")");
  }
  const std::string text = message.substr(1);
  if (message.front() == returned) return std::nullopt;
  if (message.front() == bad_usage) throw std::invalid_argument(text);
  if (message.front() == bad_input) throw InputError({}, text);
  if (message.front() == bad_output) throw IoError(text);
  throw std::runtime_error(text);
}

}  // namespace chase::sweep
