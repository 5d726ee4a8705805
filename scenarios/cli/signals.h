#pragma once

#include <string_view>
#include <vector>

namespace chase::cli {

/// While it lives, a closed pipe and a file past its size limit are errors of the write, and a
/// signal that ends the program gets a message first. A signal that the host handles or ignores is
/// left so.
class SignalGuard {
 public:
  SignalGuard();
  ~SignalGuard();
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;

 private:
  void take_over(int signal, void (*handler)(int));

  std::vector<int> taken_;
};

/// What the message of a signal goes on to say, such as "; the same command resumes".
void set_last_words(std::string_view words);

}  // namespace chase::cli
