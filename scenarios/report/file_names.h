#pragma once

#include <string>
#include <string_view>

#include "scenarios/report/document.h"

namespace chase::report {

inline constexpr const char* kPageFile = "report.html";
inline constexpr const char* kListFile = "report.sfv";

/// A name that any file system and LaTeX take.
std::string file_stem(std::string_view wish);

/// Gives each table and each figure such a name, of its own.
void name_files(Document& document);

}  // namespace chase::report
