#include "cpd/harness/nesting.h"

#include <algorithm>
#include <utility>

#include "cpd/support/text.h"

namespace chase {
namespace {

// The place of the last character of the string that opens at `first`.
std::size_t end_of_string(std::string_view text, std::size_t first) {
  const char mark = text[first];
  const auto marks_at = [&](std::size_t place) {
    const std::string_view run = text.substr(place, 5);  // two may stand before the closing three
    return std::min(run.find_first_not_of(mark), run.size());
  };
  const bool spans_lines = marks_at(first) >= 3;
  for (std::size_t i = first + (spans_lines ? 3 : 1); i < text.size(); ++i) {
    if (text[i] == '\\' && mark == '"') {
      ++i;
    } else if (!spans_lines && (text[i] == mark || text[i] == '\n')) {
      return i;
    } else if (text[i] == mark && marks_at(i) >= 3) {
      return i + marks_at(i) - 1;
    }
  }
  return text.size();
}

// Of a dotted key without quotes. The parser may take any letter beyond ASCII.
bool may_stand_in_key(char character) {
  constexpr std::string_view kMarks = "_- \t";
  const auto within = [&](char first, char last) {
    return character >= first && character <= last;
  };
  return within('a', 'z') || within('A', 'Z') || within('0', '9') ||
         kMarks.find(character) != kMarks.npos || static_cast<unsigned char>(character) >= 0x80;
}

}  // namespace

Extent check_nesting(Location start, std::string_view text) {
  Extent extent;
  std::size_t depth = 0;
  std::size_t dots = 0;   // in the key or the number in hand
  bool assigned = false;  // whether the statement in hand has had its '='; a header never does
  for (std::size_t i = 0; i < text.size(); ++i) {
    switch (text[i]) {
      case '"':
      case '\'':
        i = end_of_string(text, i);
        break;
      case '#':
        i = std::min(text.find('\n', i), text.size()) - 1;
        break;
      case '.':
        dots = text.substr(i).starts_with("..") ? 0 : dots + 1;  // no part of a key is empty
        break;
      case '[':
      case '{':
        ++depth;
        ++extent.values;
        break;
      case ']':
      case '}':
        depth -= std::min<std::size_t>(depth, 1);
        if (depth == 0 && !assigned) extent.keys += 1 + dots;
        break;
      case ',':
        ++extent.values;
        dots = 0;
        break;
      case '=':
        extent.keys += 1 + std::exchange(dots, 0);
        assigned = true;
        break;
      case '\n':
        dots = 0;
        assigned = assigned && depth > 0;
        break;
      default:
        if (!may_stand_in_key(text[i])) dots = 0;
        break;
    }
    if (depth <= kDeepestNesting && dots < kDeepestNesting) continue;
    start.line += std::ranges::count(text.substr(0, i), '\n');
    throw InputError(start, concat("this is nested deeper than the limit of ", kDeepestNesting));
  }
  return extent;
}

}  // namespace chase
