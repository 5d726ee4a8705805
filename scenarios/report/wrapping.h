#pragma once

#include <string>
#include <string_view>
#include <vector>

// Fitting text into a width, with no font at hand.
namespace chase::report {

/// How wide the character is that starts with a byte.
using LetterWidth = double (*)(char first_byte);

/// In ems, and never below that of LaTeX's default font at 8 pt.
double em_width(char first_byte);

using Lines = std::vector<std::string>;

/// At least one line. It breaks at a space if it can, else after punctuation, else anywhere.
Lines wrapped(std::string_view text, double width, LetterWidth letter = em_width);

// Both are in ems.
double text_width(std::string_view text);
double widest_line(const Lines& lines);

}  // namespace chase::report
