#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "scenarios/drawing/markup.h"

// The page's reader chooses a value of any *facet*, such as "map" or "limit". The page computes
// nothing: it holds what each choice needs, and shows the parts whose scope fits.
namespace chase::report {

struct Menu {
  std::string_view facet;
  std::vector<std::string> values;
  std::string kept{};  ///< A value that no choice hides.
};

/// The choices under which something is shown.
struct Scope {
  /// Hidden while another value is chosen.
  Scope of(std::string_view facet, const std::string& value) const {
    Scope scope = *this;
    scope.values[facet] = value;
    return scope;
  }

  /// Hidden while any value is chosen.
  Scope pooling(std::string_view facet) const { return of(facet, ""); }

  /// Hidden until some value is chosen.
  Scope needing(std::string_view facet) const {
    Scope scope = *this;
    scope.needs.append(needs.empty() ? "" : " ").append(facet);
    return scope;
  }

  Scope only_for(std::string_view facet, const std::string& value) const {
    return of(facet, value).needing(facet);
  }

  bool shown_at_first() const { return needs.empty(); }

  /// For an element of HTML or SVG; page.js reads them.
  std::string attributes() const {
    std::string text = needs.empty() ? "" : " hidden data-needs=\"" + needs + '"';
    for (const auto& [facet, value] : values)
      text.append(" data-").append(facet).append("=\"").append(drawing::escaped(value)) += '"';
    return text;
  }

  bool operator==(const Scope&) const = default;

  std::map<std::string_view, std::string> values{};
  std::string needs{};
};

}  // namespace chase::report
