#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "scenarios/report/table.h"

namespace chase::report {

/// Failed runs, counted by where and why they failed.
class Failures {
 public:
  /// `words` are those of the table's leading columns, and last the cause.
  void add(std::vector<std::string> words, std::size_t line) {
    Entry& entry = entries_.try_emplace(std::move(words), Entry{0, line}).first->second;
    entry = {entry.count + 1, std::min(entry.line, line)};
    ++count_;
  }

  std::size_t count() const { return count_; }

  Table table(std::vector<Column> leading) const {
    Table table{"failures", "Failures", "The line is that of the first such run in the CSV file.",
                std::move(leading)};
    table.columns.insert(table.columns.end(), {{"runs", "Runs", Format::count},
                                               {"line", "Line", Format::count},
                                               {"failure", "Cause", Format::text}});
    for (const auto& [words, entry] : entries_) {
      auto& row = table.rows.emplace_back(words.begin(), words.end() - 1);
      row.insert(row.end(), {entry.count, entry.line, words.back()});
    }
    return table;
  }

 private:
  struct Entry {
    std::size_t count;
    std::size_t line;
  };

  std::map<std::vector<std::string>, Entry> entries_;
  std::size_t count_ = 0;
};

}  // namespace chase::report
