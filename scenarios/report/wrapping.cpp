#include "scenarios/report/wrapping.h"

#include <algorithm>
#include <array>
#include <utility>

namespace chase::report {
namespace {

bool continues_a_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

// The bytes that fit, and those of one character at least.
std::size_t fitting_bytes(std::string_view text, double width, LetterWidth letter) {
  double used = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (continues_a_character(text[i])) continue;
    used += letter(text[i]);
    if (used > width && i > 0) return i;
  }
  return text.size();
}

}  // namespace

double em_width(char first_byte) {
  static const auto widths = [] {
    std::array<double, 256> all{};
    all.fill(1);
    std::ranges::fill_n(all.begin(), 128, 0.84);
    for (const auto& [letters, width] : {std::pair<std::string_view, double>{".,:;'!il[]", 0.3},
                                         {" -", 0.36},
                                         {"fjrst()I", 0.42},
                                         {"0123456789acegoz/*", 0.54},
                                         {"bdhknpquvxy", 0.6},
                                         {"m%#", 0.89},
                                         {"MW", 1.1}}) {
      for (const char one : letters) all[static_cast<unsigned char>(one)] = width;
    }
    return all;
  }();
  return widths[static_cast<unsigned char>(first_byte)];
}

double text_width(std::string_view text) {
  double width = 0;
  for (const char byte : text) width += continues_a_character(byte) ? 0 : em_width(byte);
  return width;
}

Lines wrapped(std::string_view text, double width, LetterWidth letter) {
  Lines lines;
  for (std::size_t end = 0; (end = fitting_bytes(text, width, letter)) < text.size();) {
    const std::size_t space = text.rfind(' ', end);
    const std::size_t sign = text.find_last_of("_/=.,;:-", end - 1);
    const bool at_space = space != std::string_view::npos && space > 0;
    if (!at_space && sign != std::string_view::npos) end = sign + 1;
    lines.emplace_back(text.substr(0, at_space ? space : end));
    text.remove_prefix(at_space ? space + 1 : end);
  }
  lines.emplace_back(text);
  return lines;
}

double widest_line(const Lines& lines) {
  double widest = 0;
  for (const std::string& line : lines) widest = std::max(widest, text_width(line));
  return widest;
}

}  // namespace chase::report
