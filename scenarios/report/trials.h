#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "cpd/support/error.h"
#include "cpd/support/text.h"

// A trial is one run. Its `key` is a hash of what its partner must share with it, the instance or
// the seed, and its `line` is its place in the file.
namespace chase::report {

/// Orders trials for pairing. A run that is there twice would be counted twice, so it is refused.
template <class Trial>
void sort_trials(std::vector<Trial>& trials, const std::string& file) {
  std::ranges::sort(trials, {}, [](const Trial& trial) { return std::tie(trial.key, trial.line); });
  const auto twice = std::ranges::adjacent_find(trials, {}, &Trial::key);
  if (twice == trials.end()) return;
  throw InputError({file, std::next(twice)->line},
                   concat("this row repeats the run of line ", twice->line,
                          "; remove one, or give repeats their own seeds"));
}

template <class Trial>
void join_trials(std::vector<Trial>& trials, std::vector<Trial> more) {
  if (trials.empty()) return trials.swap(more);
  trials.insert(trials.end(), more.begin(), more.end());
}

/// Calls `visit(subject, baseline)` for each key that both sorted lists have.
template <class Trial, class Visit>
void for_each_pair(const std::vector<Trial>& subjects, const std::vector<Trial>& baselines,
                   Visit visit) {
  auto baseline = baselines.begin();
  for (const Trial& subject : subjects) {
    while (baseline != baselines.end() && baseline->key < subject.key) ++baseline;
    if (baseline != baselines.end() && baseline->key == subject.key) visit(subject, *baseline);
  }
}

/// Failed runs: their count and their first line, by the words of where they failed and of why.
using Failures = std::map<std::vector<std::string>, std::pair<std::size_t, std::size_t>>;

inline void add_failure(Failures& failures, const std::vector<std::string>& words,
                        std::size_t line) {
  auto& [count, first] = failures[words];
  first = count++ == 0 ? line : std::min(first, line);
}

}  // namespace chase::report
