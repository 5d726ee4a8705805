#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "scenarios/report/chase_groups.h"
#include "scenarios/report/document.h"

namespace chase::report {

/// `baseline` is a hunter, or empty for the default. An unknown one is a std::invalid_argument.
Document chase_document(const ChaseRuns& runs, const Manifest& manifest,
                        const std::string& baseline);

/// Who wins, for each choice that the page offers.
std::vector<Paragraph> chase_verdicts(const GroupedRuns& grouped);

/// How the page shows a table by domain or by map while none is chosen.
enum class Finer : std::uint8_t { folded, on_choice };

/// An empty table, named and scoped for a level.
Table table_for(Level level, const ChaseRuns& runs, Table table, Finer finer);

/// Adds a row, with the cells that say which group it is of.
void start_row(Table& table, const ChaseRuns& runs, Level level, const Group& group);

// These are a table for each level, with a row for each group.
std::vector<Table> summary_tables(const GroupedRuns& grouped);
std::vector<Table> capture_tables(const GroupedRuns& grouped);
std::vector<Table> ratio_tables(const GroupedRuns& grouped);
std::vector<Table> move_time_tables(const GroupedRuns& grouped);
std::vector<Table> outcome_tables(const GroupedRuns& grouped);

/// The hunters of each setting, place and limit by their rounds, and their Pareto front.
Section ranking_section(const GroupedRuns& grouped);

/// With more maps, the figures of each would not fit into the page.
inline constexpr std::size_t kMostDrawnMaps = 100;
bool is_drawn(const ChaseRuns& runs, Level level);

/// The last figure if it is of the group's setting and place, or else a new one that is like
/// `empty`. Only those of the overall level have files.
Figure& figure_for(std::vector<Figure>& figures, const Figure& empty, const ChaseRuns& runs,
                   Level level, const Group& group);

/// Each ratio against difficulty, as in the MtsCopa paper's Figures 1 and 2, for each setting and
/// each hunter but the baseline.
std::vector<Figure> ratio_figures(const GroupedRuns& grouped);

/// With more hunters, the page shows those figures only for a chosen one.
inline constexpr std::size_t kMostDrawnHunters = 4;

/// The distributions of time per move, for each setting and place.
std::vector<Figure> move_time_figures(const GroupedRuns& grouped, double clock_floor_ns);

}  // namespace chase::report
