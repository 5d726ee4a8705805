#include "mts/files/records.h"

#include <algorithm>
#include <utility>

#include "cpd/support/format_version.h"

namespace chase::mts {

void read_records(
    Input input, std::string_view kind,
    const std::function<void(std::span<const std::string_view>, const LineReader&)>& read) {
  LineReader lines(std::move(input), {kind, 64 * kMiB});
  bool versioned = false;
  while (const auto line = lines.next()) {
    std::string text = lower_case(line->substr(0, line->find('#')));
    std::ranges::replace_if(
        text, [](char letter) { return letter == ',' || letter == ';'; }, ' ');
    const std::vector<std::string_view> fields = words(text);
    if (fields.empty()) continue;
    if (versioned) {
      read(fields, lines);
    } else if (fields.size() != 2 || fields[0] != "version") {
      lines.fail(concat(kind, " starts with 'version 1', not ", quote(*line)));
    } else if (const auto version = lines.number<double>(fields[1], "the version"); version != 1) {
      lines.fail(version > 1 ? newer_version(version, 1) : concat("there is no version ", version));
    }
    versioned = true;
  }
  if (!versioned) lines.fail(concat("it is empty, but ", kind, " starts with 'version 1'"));
}

}  // namespace chase::mts
