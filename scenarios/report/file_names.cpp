#include "scenarios/report/file_names.h"

#include <set>

#include "cpd/support/text.h"

namespace chase::report {

std::string file_stem(std::string_view wish) {
  constexpr std::size_t kLongest = 100;
  std::string stem;
  for (const char letter : lower_case(wish.substr(0, kLongest))) {
    const bool plain =
        (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '_';
    if (plain || (!stem.empty() && stem.back() != '-')) stem += plain ? letter : '-';
  }
  if (stem.ends_with('-')) stem.pop_back();
  return stem.empty() ? "unnamed" : stem;
}

void name_files(Document& document) {
  const auto rename = [](std::string& name, std::set<std::string>& taken) {
    const std::string stem = name = file_stem(name);
    for (int copy = 2; !taken.insert(name).second; ++copy) name = concat(stem, '-', copy);
  };
  std::set<std::string> tables;
  std::set<std::string> figures;
  for (Section& section : document.sections) {
    for (Table& table : section.tables) rename(table.name, tables);
    for (Figure& figure : section.figures) rename(figure.name, figures);
  }
}

}  // namespace chase::report
