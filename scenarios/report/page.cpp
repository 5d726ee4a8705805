#include <zlib.h>

#include <algorithm>
#include <functional>
#include <new>

#include <fmt/format.h>

#include "cpd/support/text.h"
#include "report_files.h"
#include "scenarios/drawing/base64.h"
#include "scenarios/drawing/markup.h"
#include "scenarios/report/document.h"

namespace chase::report {
namespace {

using drawing::escaped;

constexpr std::size_t kPageBytes = 4'900'000;
constexpr std::size_t kPlainBytes = 1'200'000;   // what comes after them is packed
constexpr std::size_t kTableBytes = 12'000'000;  // unpacked, which a browser still takes

std::string warning_html(const std::string& text) {
  return fmt::format("<p class=warning>{}</p>\n", escaped(text));
}

// The script unpacks it when it is first shown.
std::string packed(const std::string& html) {
  uLongf size = compressBound(html.size());
  std::string bytes(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(bytes.data()), &size,
                reinterpret_cast<const Bytef*>(html.data()), html.size(), 4) != Z_OK) {
    throw std::bad_alloc();
  }
  bytes.resize(size);
  return fmt::format("<div class=packed data-bytes=\"{}\"></div>\n", drawing::base64(bytes));
}

/// A piece of the page. Only its body may be packed.
struct Markup {
  std::string head, body, tail;
};

Markup paragraphs_markup(const std::vector<Paragraph>& paragraphs, bool shown_at_first) {
  std::string html;
  for (const auto& [text, scope, verdict, subject] : paragraphs) {
    if (scope.shown_at_first() != shown_at_first) continue;
    html += fmt::format("<p{}{}>", verdict.empty() ? "" : " class=verdict", scope.attributes());
    if (!subject.empty()) html += fmt::format("<small>{}</small>", escaped(subject));
    if (!verdict.empty()) html += fmt::format("<strong>{}.</strong> ", escaped(verdict));
    html += escaped(text) + "</p>\n";
  }
  return {"", html, ""};
}

// Files are named and not linked, since the page may be passed on without them.
std::string file_html(const std::string& file) { return fmt::format(" <code>{}</code>", file); }

Markup figure_markup(const Figure& figure) {
  return {
      fmt::format("<figure{}{}><h3>{}</h3>\n", has_file(figure) ? " id=figure-" + figure.name : "",
                  figure.scope.attributes(), escaped(figure.title)),
      figure_html(figure),
      fmt::format("<figcaption class=caption>{}{}</figcaption></figure>\n", escaped(figure.caption),
                  has_file(figure) ? file_html(file_of(figure)) : "")};
}

Markup table_markup(const Table& table, std::size_t most_bytes) {
  TableHtml shown(table, most_bytes);
  const std::string cut =
      shown.rows == table.rows.size()
          ? ""
          : warning_html(concat("The page holds the first ", shown.rows, " of ", table.rows.size(),
                                " rows; the CSV has them all."));
  return {fmt::format("<details id=table-{}{}{}{}><summary>{}</summary>\n", table.name,
                      table.scope.attributes(), table.shown == Table::Shown::open ? " open" : "",
                      table.unfolded_by.empty() ? "" : concat(" data-opens=", table.unfolded_by),
                      escaped(table.title)),
          std::move(shown.html),
          fmt::format("{}<p class=caption>{}{}{}</p></details>\n", cut, escaped(table.caption),
                      file_html(file_of(table, ".csv")), file_html(file_of(table, ".tex")))};
}

bool on_page(const Table& table) {
  return table.shown != Table::Shown::file_only && !table.rows.empty();
}

// The bytes that each table may take: the small ones all they need, the large ones equal shares.
std::size_t table_allowance(const Document& document) {
  std::vector<std::size_t> sizes;
  for (const Section& section : document.sections) {
    for (const Table& table : section.tables) {
      if (on_page(table)) sizes.push_back(TableHtml(table, kTableBytes).html.size());
    }
  }
  std::ranges::sort(sizes);
  std::size_t left = kTableBytes;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const std::size_t share = left / (sizes.size() - i);
    if (sizes[i] > share) return share;
    left -= sizes[i];
  }
  return kTableBytes;
}

/// The sections, in so many bytes. These go first to what is seen before any choice, and within
/// that to words, then tables, then figures.
class Page {
 public:
  Page(const Document& document, std::size_t bytes) : left_(bytes) {
    const std::size_t table_bytes = table_allowance(document);
    for (const Section& section : document.sections) list_parts(section, table_bytes);
    for (const bool at_first : {true, false}) {
      for (const Kind kind : {Kind::words, Kind::table, Kind::figure}) fit_all(at_first, kind);
    }
    for (const Section& section : document.sections) add(section);
  }

  std::string contents;
  std::string body;
  std::size_t left_out = 0;

 private:
  enum class Kind : std::uint8_t { words, table, figure };

  struct Part {
    const Section* section;
    Kind kind;
    bool at_first;
    std::function<Markup()> make;
    std::string html{};
  };

  void list_parts(const Section& section, std::size_t table_bytes) {
    for (const bool at_first : {true, false}) {
      parts_.push_back({&section, Kind::words, at_first, [&section, at_first] {
                          return paragraphs_markup(section.paragraphs, at_first);
                        }});
    }
    for (const Figure& figure : section.figures) {
      if (figure.file_only) continue;
      parts_.push_back({&section, Kind::figure, figure.scope.shown_at_first(),
                        [&figure] { return figure_markup(figure); }});
    }
    for (const Table& table : section.tables) {
      if (!on_page(table)) continue;
      parts_.push_back({&section, Kind::table,
                        table.scope.shown_at_first() && table.shown == Table::Shown::open,
                        [&table, table_bytes] { return table_markup(table, table_bytes); }});
    }
  }

  void fit_all(bool at_first, Kind kind) {
    bool full = false;
    for (Part& part : parts_) {
      if (part.at_first != at_first || part.kind != kind) continue;
      // Figures are many and alike, so none is drawn after one that had no room.
      full = (full && kind == Kind::figure) || !fit(part);
      left_out += full ? 1 : 0;
    }
  }

  bool fit(Part& part) {
    const auto [head, inner, tail] = part.make();
    if (inner.empty()) return true;
    const bool plain = inner.size() <= plain_left_;
    std::string html = head + (plain ? inner : packed(inner)) + tail;
    // Any part may be the one for which its section's heading and link are written.
    const std::size_t bytes = html.size() + 2 * heading(*part.section).size() + 60;
    if (bytes > left_) return false;
    left_ -= bytes;
    plain_left_ -= plain ? inner.size() : 0;
    part.html = std::move(html);
    return true;
  }

  static std::string heading(const Section& section) {
    return fmt::format("{}><h2>{}</h2>\n", section.scope.attributes(), escaped(section.title));
  }

  void add(const Section& section) {
    std::string html;
    for (; added_ < parts_.size() && parts_[added_].section == &section; ++added_)
      html += parts_[added_].html;
    if (html.empty()) return;
    body +=
        fmt::format("<section id=section-{}{}{}</section>\n", ++sections_, heading(section), html);
    contents += fmt::format("<a href=\"#section-{}\">{}</a>\n", sections_, escaped(section.title));
  }

  std::vector<Part> parts_;  // in the order of reading
  std::size_t left_;
  std::size_t plain_left_ = kPlainBytes;
  std::size_t added_ = 0;
  std::size_t sections_ = 0;
};

std::string menu_html(const Menu& menu, std::string_view none) {
  constexpr std::size_t kMostValues = 5000;
  if (menu.values.size() < 2 || menu.values.size() > kMostValues) return "";
  std::string html = fmt::format(
      "<label>{0}<select name={0} autocomplete=off{1}><option value=\"\">{2}", menu.facet,
      menu.kept.empty() ? "" : fmt::format(" data-kept=\"{}\"", escaped(menu.kept)), none);
  for (const std::string& value : menu.values)
    html += fmt::format("<option value=\"{0}\">{0}", escaped(value));
  return html + "</select></label>\n";
}

std::string warnings_html(const std::vector<std::string>& warnings) {
  constexpr std::size_t kMostWarnings = 20;
  std::string html;
  for (std::size_t i = 0; i < std::min(warnings.size(), kMostWarnings); ++i)
    html += warning_html(warnings[i]);
  if (warnings.size() <= kMostWarnings) return html;
  const std::string more = counted(warnings.size() - kMostWarnings, "more warning");
  return html + warning_html(concat("'chase report' prints ", more, '.'));
}

}  // namespace

std::string page_html(const Document& document) {
  std::string menus;
  for (const Menu& menu : document.menus) menus += menu_html(menu, "all");
  menus += menu_html({"theme", {"light", "dark"}}, "automatic");
  std::string warnings = warnings_html(document.warnings);
  const Page page(document, kPageBytes - std::min(kPageBytes, menus.size() + warnings.size()));
  if (page.left_out > 0) {
    warnings += warning_html(concat("The page has no room for ", counted(page.left_out, "part"),
                                    ", so a choice may lack a figure or a table. The files in "
                                    "tables/ and figures/ are whole."));
  }
  return fmt::format(
      R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{0}</title>
<style>{1}</style>
<aside>
<nav aria-label="Contents">{2}</nav>
<form id="choices">{3}</form>
</aside>
<main>
<header><h1>{0}</h1><p class=subtitle>{4}</p>
<p id=choice role=status hidden></p>
{5}</header>
{6}</main>
<script>{7}</script>
</html>
)",
      escaped(document.title), drawing::palette_css().append(kPageCss), page.contents, menus,
      escaped(document.subtitle), warnings, page.body, kPageJs);
}

}  // namespace chase::report
