#pragma once

#include <functional>
#include <string>
#include <vector>

#include "scenarios/report/chase_groups.h"
#include "scenarios/report/table.h"

// The tables that have a row for each group of chases.
namespace chase::report {

using Cells = std::vector<Cell>;

template <class Item>
void append(std::vector<Item>& list, const std::vector<Item>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

/// A table's own columns. Those that say which group a row is about come before them.
struct Measures {
  Table table;
  std::function<Cells(const Group&)> cells;  ///< None for a group that gets no row.
};

Measures summary(const ChaseRuns& runs, const std::string& baseline);
Measures captures(const ChaseRuns& runs, const std::string& baseline);
Measures ratios(const ChaseRuns& runs, const std::string& baseline);
Measures move_times(const ChaseRuns& runs);
Measures outcomes(const ChaseRuns& runs);

Table table_of(const ChaseRuns& runs, const Groups& groups, const Measures& measures);

double overrun_percent(const ChaseRuns& runs, const Group& group);

}  // namespace chase::report
