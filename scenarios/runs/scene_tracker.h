#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "cpd/harness/setting.h"

namespace chase::experiments {

/// A run whose robots are real: lines of JSON bring their poses, and take their commands away.
/// docs/formats.md has the protocol.
class TrackedRun {
 public:
  static constexpr int kVersion = 1;

  /// `source` names the poses' stream in errors. Fails for a scene without [robots].
  TrackedRun(const Setting& scene, std::uint64_t seed, unsigned threads, std::string source);
  ~TrackedRun();

  /// The first line: the robots, and where the scene would start them.
  std::string greeting() const;

  /// Takes one step. Empty for a blank line. Throws InputError for a bad one.
  std::string answer(std::string_view line);

  bool over() const;

  /// The last line: the metrics.
  std::string farewell() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace chase::experiments
