#include "scenarios/report/spellings.h"

#include <algorithm>

#include "cpd/support/text.h"

namespace chase::report {

std::string folded(const std::string& name) {
  constexpr std::string_view kFile = "file=";
  std::string lower = lower_case(name);
  const std::size_t file = lower.find(kFile);
  if (file == std::string::npos) return lower;
  return lower.substr(0, file + kFile.size()) + name.substr(file + kFile.size());
}

std::size_t place_in_any_case(const std::vector<std::string>& names, const std::string& name) {
  const auto exact = std::ranges::find(names, name);
  return (exact != names.end() ? exact : std::ranges::find(names, folded(name), folded)) -
         names.begin();
}

std::map<std::string, std::string> Spellings::unified(const std::vector<std::string>& known) const {
  std::map<std::string, std::vector<std::string>> alike;
  for (const auto& [name, runs] : runs_) alike[folded(name)].push_back(name);
  const auto share_a_run = [&](const std::vector<std::string>& names) {
    std::vector<std::size_t> all;
    for (const std::string& name : names) {
      all.insert(all.end(), runs_.at(name).begin(), runs_.at(name).end());
    }
    std::ranges::sort(all);
    return std::ranges::adjacent_find(all) != all.end();
  };
  std::map<std::string, std::string> result;
  for (const auto& [key, names] : alike) {
    const bool rivals = names.size() > 1 && share_a_run(names);
    for (const std::string& name : names) {
      const std::size_t place = place_in_any_case(known, name);
      result[name] = rivals ? name : place < known.size() ? known[place] : names.back();
    }
  }
  return result;
}

}  // namespace chase::report
