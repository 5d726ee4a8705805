#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scenarios/report/table.h"
#include "scenarios/report/wrapping.h"

namespace chase::report {
namespace {

std::string latex_text(std::string_view text) {
  static constexpr auto kEscapes = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"\\", "\\textbackslash{}"},
      {"&", "\\&"},
      {"%", "\\%"},
      {"$", "\\$"},
      {"#", "\\#"},
      {"_", "\\_"},
      {"{", "\\{"},
      {"}", "\\}"},
      {"~", "\\textasciitilde{}"},
      {"^", "\\textasciicircum{}"},
      {"<", "\\textless{}"},
      {">", "\\textgreater{}"},
      {"|", "\\textbar{}"},
      {"\"", "\\texttt{\"}"},
      {"`", "\\textasciigrave{}"},
      {"[", "{[}"},  // after the \\ of the row above, [ and * would be its arguments
      {"*", "{*}"},
      {"--", "-{}-{}"},  // these three pairs would each become one sign
      {"''", "'{}'{}"},
      {",,", ",{},{}"},
      {"µ", "$\\mu$"},
      {"−", "$-$"},
      {"≥", "$\\geq$"},
      {"≤", "$\\leq$"},
      {"≈", "$\\approx$"},
      {"×", "$\\times$"},
      {"–", "--"},
      {"\n", " "},
      {"\r", " "},
      {"\t", " "},
      {"\x7f", " "},
  });
  std::string latex;
  while (!text.empty()) {
    const auto* match = std::ranges::find_if(
        kEscapes, [&](const auto& rule) { return text.starts_with(rule.first); });
    if (match != kEscapes.end()) {
      latex += match->second;
    } else if (static_cast<unsigned char>(text.front()) >= ' ') {
      latex += text.front();
    }
    text.remove_prefix(match == kEscapes.end() ? 1 : match->first.size());
  }
  return latex;
}

// Widths are in ems of \footnotesize, which is 8 pt in a default article.
constexpr double kTextWidth = 343 / 8.0;
constexpr double kPadding = 6 / 8.0;  // twice the \tabcolsep
constexpr double kKeysWidth = 200 / 8.0;
constexpr double kNarrowestTitle = 52 / 8.0;

// A page has room for 57, and a block's titles take some.
constexpr std::ptrdiff_t kMostLines = 44;

// `place` aligns several lines with their neighbours: at the top, or at the bottom.
std::string latex_lines(const Lines& lines, char alignment, char place) {
  if (lines.size() == 1) return latex_text(lines.front());
  std::string text;
  for (const std::string& line : lines) text += (text.empty() ? "" : "\\\\ ") + latex_text(line);
  return fmt::format("\\begin{{tabular}}[{}]{{@{{}}{}@{{}}}}{}\\end{{tabular}}", place, alignment,
                     text);
}

std::string latex_row(const std::vector<std::string>& cells) {
  return fmt::format("{} \\\\\n", fmt::join(cells, " & "));
}

/// A column, as it is set.
struct SetColumn {
  SetColumn(const Table& table, std::size_t index)
      : column(&table.columns[index]), alignment(is_text(column->format) ? 'l' : 'r') {
    for (const auto& row : table.rows) {
      const std::string interval = interval_text(row[index]);
      cells.push_back(cell_text(row[index], column->format) + (interval.empty() ? "" : " ") +
                      interval);
    }
    natural = widest_line(cells);
  }

  /// From now on, its text wraps so as to take at most `room`.
  void confine(double room) {
    most = room - kPadding;
    const double inner = std::min(natural, most);
    title = wrapped(column->title, std::min(most, std::max(inner, kNarrowestTitle)));
    width = std::max(inner, widest_line(title)) + kPadding;
  }

  const Column* column;
  char alignment;
  Lines cells{}, title{};
  double natural = 0, most = 0, width = 0;
};

/// Neighbours under one title, or a column that has none.
struct ColumnRun {
  double own_width() const {
    double sum = 0;
    for (const SetColumn* one : columns) sum += one->width;
    return sum;
  }
  const std::string& group() const { return columns.front()->column->group; }
  Lines title() const {
    return wrapped(group(), std::max(own_width() - kPadding, 1.5 * kNarrowestTitle));
  }
  double width() const { return std::max(own_width(), widest_line(title()) + kPadding); }

  std::vector<const SetColumn*> columns;
};

using Block = std::vector<ColumnRun>;

/// Sets a table as blocks of columns, one below another, each of which fits the text. The leading
/// columns of text are the keys, which every block repeats.
class Typesetter {
 public:
  explicit Typesetter(const Table& table) : rows_(table.rows.size()) {
    for (const std::size_t i : filled_columns(table)) {
      const Column& column = table.columns[i];
      const auto is_zero = [&](const auto& row) { return !(row[i].number.value > 0); };
      if (column.key == "setting") {
        settings_ = SetColumn(table, i).cells;
      } else if (column.format == Format::count && rows_ > 0 &&
                 std::ranges::all_of(table.rows, is_zero)) {
        zeros_.push_back(latex_text(column.key));
      } else {
        columns_.emplace_back(table, i);
      }
    }
    while (keys_ + 1 < columns_.size() && columns_[keys_].alignment == 'l') ++keys_;
    // The widest keys give way first.
    for (double most = kKeysWidth; room_ < kTextWidth - kKeysWidth; most *= 0.9) {
      room_ = kTextWidth;
      for (std::size_t i = 0; i < keys_; ++i) {
        columns_[i].confine(most);
        room_ -= columns_[i].width;
      }
    }
    for (std::size_t i = keys_; i < columns_.size(); ++i) columns_[i].confine(room_);
  }

  std::string latex() const {
    std::vector<std::string> parts;
    for (const Block& block : blocks()) add_tabulars(block, parts);
    return fmt::format("{}\\noindent{{\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}%\n{}}}\n",
                       zeros_.empty()
                           ? ""
                           : fmt::format("% Left out, being all 0: {}.\n", fmt::join(zeros_, ", ")),
                       fmt::join(parts, "\\par\\vspace{3ex}\\noindent\n"));
  }

 private:
  std::vector<ColumnRun> column_runs() const {
    std::vector<ColumnRun> runs;
    for (std::size_t i = keys_; i < columns_.size(); ++i) {
      const std::string& group = columns_[i].column->group;
      const bool joins = !runs.empty() && !group.empty() && runs.back().group() == group &&
                         runs.back().own_width() + columns_[i].width <= room_;
      if (!joins) runs.emplace_back();
      runs.back().columns.push_back(&columns_[i]);
    }
    return runs;
  }

  std::vector<Block> blocks() const {
    Block keys;
    for (std::size_t i = 0; i < keys_; ++i) keys.push_back({{&columns_[i]}});
    std::vector<Block> all;
    double left = 0;
    for (const ColumnRun& run : column_runs()) {
      if (run.width() > left) {
        all.push_back(keys);
        left = room_;
      }
      all.back().push_back(run);
      left -= run.width();
    }
    return all;
  }

  static std::string groups_latex(const Block& block) {
    std::vector<std::string> titles;
    std::string rules;
    std::size_t passed = 0;
    for (const ColumnRun& run : block) {
      const std::size_t first = std::exchange(passed, passed + run.columns.size()) + 1;
      titles.emplace_back();
      if (run.group().empty()) continue;
      titles.back() = fmt::format("\\multicolumn{{{}}}{{c}}{{{}}}", run.columns.size(),
                                  latex_lines(run.title(), 'c', 'b'));
      rules += fmt::format("\\cmidrule(lr){{{}-{}}}", first, passed);
    }
    return rules.empty() ? "" : latex_row(titles) + rules + '\n';
  }

  // A setting's name is long, so it heads its rows.
  std::string setting_latex(std::size_t row, bool first, std::size_t span) const {
    if (settings_.empty() || (!first && settings_[row] == settings_[row - 1])) return "";
    return fmt::format("{}\\multicolumn{{{}}}{{l}}{{{}}} \\\\\n", first ? "" : "\\midrule\n", span,
                       latex_lines(wrapped(settings_[row], kTextWidth - kPadding), 'l', 't'));
  }

  // Several if it is long, since a page cannot break within one.
  void add_tabulars(const Block& block, std::vector<std::string>& parts) const {
    std::vector<const SetColumn*> columns;
    for (const ColumnRun& run : block)
      columns.insert(columns.end(), run.columns.begin(), run.columns.end());
    std::string alignments;
    std::vector<std::string> cells;
    for (const SetColumn* one : columns) {
      alignments += one->alignment;
      cells.push_back(latex_lines(one->title, one->alignment, 'b'));
    }
    const std::string head = fmt::format("\\begin{{tabular}}{{{}}}\n\\toprule\n{}{}\\midrule\n",
                                         alignments, groups_latex(block), latex_row(cells));
    std::size_t row = 0;
    do {
      std::string text = head;
      for (std::ptrdiff_t lines = 0; row < rows_ && lines < kMostLines; ++row) {
        std::ptrdiff_t tallest = 1;
        std::ranges::transform(columns, cells.begin(), [&](const SetColumn* one) {
          const Lines cell = wrapped(one->cells[row], one->most);
          tallest = std::max(tallest, std::ssize(cell));
          return latex_lines(cell, one->alignment, 't');
        });
        const std::string setting = setting_latex(row, lines == 0, columns.size());
        text += setting + latex_row(cells);
        lines +=
            tallest + (setting.empty() ? 0 : 1 + std::ssize(wrapped(settings_[row], kTextWidth)));
      }
      parts.push_back(text + "\\bottomrule\n\\end{tabular}");
    } while (row < rows_);
  }

  std::size_t rows_;
  std::vector<SetColumn> columns_;
  Lines settings_, zeros_;
  std::size_t keys_ = 0;
  double room_ = 0;  // beside the keys
};

}  // namespace

std::string table_latex(const Table& table) {
  return fmt::format("% {}. {}\n{}", latex_text(table.title), latex_text(table.caption),
                     Typesetter(table).latex());
}

}  // namespace chase::report
