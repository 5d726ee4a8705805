#include "scenarios/report/own_files.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>

#include <fmt/core.h>

#include "cpd/support/crc32.h"
#include "cpd/support/text.h"
#include "scenarios/report/file_names.h"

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

bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string between(std::string_view text, std::string_view opening, std::string_view closing) {
  const std::size_t start = text.find(opening);
  if (start == std::string_view::npos) return "";
  text.remove_prefix(start + opening.size());
  return std::string(text.substr(0, text.find(closing)));
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size()) {
    text.replace(at, old.size(), with);
  }
  return text;
}

bool is_page(std::string_view html) {
  return html.starts_with("<!DOCTYPE html>\n") && holds(html, "</nav>\n<form id=\"choices\">");
}

// The name follows from the title, so a copy that somebody keeps under another name is told apart.
// The ink is that of the figures that were written without a list, whatever the palette has now.
bool is_figure(const std::string& stem, std::string_view svg, bool linked) {
  if (!svg.starts_with("<svg ") || !holds(between(svg, "<svg ", ">"), "color=\"#1c2128\" fill=")) {
    return false;
  }
  std::string name = between(svg, "<title>", "</title>");
  for (const auto& [words, part] : {std::pair("Thinking time: ", "time-"),
                                    {"Distribution of time per move", "move-times"},
                                    {"Means in ", "scene-"},
                                    {" against ", "-vs-"}}) {
    name = replaced(name, words, part);
  }
  return linked || stem == file_stem(name);
}

bool is_table(const std::string& stem, std::string_view latex, bool linked) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"summary", "captures", "ratios", "move-times", "outcomes", "failures", "databases",
       "overruns", "skipped", "provenance", "inputs"});
  if (!latex.starts_with("% ") || !between(latex, "\n", "\n").starts_with("\\begin{tabular}")) {
    return false;
  }
  const std::string scene = replaced(between(latex, "% Metrics of ", ". Means "), "\\", "");
  return linked || (!scene.empty() && stem == file_stem("scene-" + scene)) ||
         std::ranges::any_of(kNames, [&](std::string_view name) {
           return stem == name || stem == concat(name, "-by-domain") ||
                  stem == concat(name, "-by-map");
         });
}

std::set<std::string> recognised_files(const fs::path& folder) {
  std::set<std::string> own;
  std::string page = bytes_of(folder / kPageFile);
  if (is_page(page)) {
    own.insert(kPageFile);
  } else {
    page.clear();
  }
  for (const std::string& name : names_in(folder)) {
    const std::string stem = fs::path(name).stem().string();
    const auto linked = [&] { return holds(page, concat("<a href=\"", name, "\">")); };
    if (name == concat("figures/", stem, ".svg")) {
      if (is_figure(stem, bytes_of(folder / name), linked())) own.insert(name);
    } else if (name == concat("tables/", stem, ".tex")) {
      if (!is_table(stem, bytes_of(folder / name), linked())) continue;
      own.insert({name, concat("tables/", stem, ".csv")});
    }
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
  if (!listed.contains(kPageFile)) return recognised_files(folder);
  std::set<std::string> own{kListFile};
  for (const std::string& name : names_in(folder)) {
    if (listed.contains(name) && entries.contains(list_entry(name, bytes_of(folder / name)))) {
      own.insert(name);
    }
  }
  return own;
}

}  // namespace chase::report
