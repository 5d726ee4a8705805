#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace chase::report {

/// The names in one column. Those that differ only in letter case are one name, unless two of them
/// have the same run, and so must be rivals.
class Spellings {
 public:
  /// `context` tells apart the runs that have the same key.
  template <class Trial>
  void add(const std::string& name, const std::string& context, const std::vector<Trial>& trials) {
    std::vector<std::size_t>& runs = runs_[name];
    const std::size_t salt = std::hash<std::string>{}(context);
    for (const Trial& trial : trials) runs.push_back(trial.key + salt);
  }

  /// What to call each name: its spelling in `known`, or else the one with the latest capitals.
  std::map<std::string, std::string> unified(const std::vector<std::string>& known) const;

 private:
  std::map<std::string, std::vector<std::size_t>> runs_;
};

/// In lower case, but for a path after "file=".
std::string folded(const std::string& name);

/// The place of `name` in `names`, in whatever case if it is not there as spelt; else their count.
std::size_t place_in_any_case(const std::vector<std::string>& names, const std::string& name);

}  // namespace chase::report
