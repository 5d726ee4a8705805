#include "scenarios/report/own_files.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>

#include <fmt/format.h>

#include "cpd/support/crc32.h"
#include "cpd/support/text.h"

namespace chase::report {
namespace {

namespace fs = std::filesystem;

// Empty if the file cannot be read, which makes it somebody else's.
std::string bytes_of(const fs::path& path) {
  std::error_code absent;
  std::ostringstream bytes;
  if (fs::is_regular_file(path, absent)) bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

// The page names its figures, and all its tables but some that have fixed names.
std::set<std::string> named_files(const fs::path& folder) {
  constexpr std::array kTables{"summary",          "captures",   "ratios",    "move-times",
                               "outcomes",         "failures",   "databases", "overruns",
                               "skipped",          "provenance", "inputs",    "ranking",
                               "failures-by-limit"};
  const std::string page = bytes_of(folder / kPageFile);
  const auto holds = [&](const std::string& text) { return page.find(text) != std::string::npos; };
  if (!holds("</nav>\n<form id=\"choices\">")) return {};
  std::set<std::string> own{kPageFile};
  for (const char* table : kTables) {
    for (const char* level : {"", "-by-domain", "-by-map"})
      own.insert(
          {concat("tables/", table, level, ".csv"), concat("tables/", table, level, ".tex")});
  }
  for (const std::string& name : names_in(folder)) {
    if (holds(concat("<code>", name, "</code>")) || holds(concat("<a href=\"", name, "\">")))
      own.insert(name);
  }
  return own;
}

}  // namespace

std::string list_entry(std::string_view name, std::string_view bytes) {
  return fmt::format("{} {:08X}\n", name, crc32(bytes));
}

std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  for (const std::string part : {"", "tables/", "figures/"}) {
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(folder / part / ".", absent)) {
      if (entry.is_regular_file(absent)) names.push_back(part + entry.path().filename().string());
    }
  }
  return names;
}

std::set<std::string> own_files(const fs::path& folder) {
  std::istringstream list(bytes_of(folder / kListFile));
  std::set<std::string> entries;
  std::set<std::string> listed;
  for (std::string name, sum; list >> name >> sum; listed.insert(name)) {
    entries.insert(concat(name, ' ', sum, '\n'));
  }
  if (!listed.contains(kPageFile)) return named_files(folder);
  std::set<std::string> own{kListFile};
  for (const std::string& name : names_in(folder)) {
    if (listed.contains(name) && entries.contains(list_entry(name, bytes_of(folder / name)))) {
      own.insert(name);
    }
  }
  return own;
}

}  // namespace chase::report
