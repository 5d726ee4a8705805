#include "scenarios/drawing/markup.h"

#include <fmt/format.h>
#include <utf8.h>

#include <map>

namespace chase::drawing {
namespace {

std::u32string characters_of(std::string_view text) {
  return utf8::utf8to32(utf8::replace_invalid(text));
}

std::u32string_view spelling(const char32_t& character) {
  if (character == '&') return U"&amp;";
  if (character == '<') return U"&lt;";
  if (character == '>') return U"&gt;";
  if (character == '"') return U"&quot;";
  const bool control = character < ' ' && character != '\t' && character != '\n';
  if (control || character == 0xfffe || character == 0xffff) return U"\ufffd";
  return {&character, 1};
}

}  // namespace

std::string escaped(std::string_view text) {
  std::u32string markup;
  for (const char32_t& character : characters_of(text)) markup += spelling(character);
  return utf8::utf32to8(markup);
}

std::string shortened(std::string_view text, std::size_t most) {
  const std::u32string all = characters_of(text);
  if (all.size() <= most) return std::string(text);
  return utf8::utf32to8(all.substr(0, most / 2))
      .append("…")
      .append(utf8::utf32to8(all.substr(all.size() - (most - 1) / 2)));
}

std::string svg_text(double x, double y, std::string_view text, std::string_view attributes) {
  if (text.empty()) return "";
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\"{}{}>{}</text>\n", x, y,
                     attributes.empty() ? "" : " ", attributes, escaped(text));
}

std::string svg_file(double width, double height, std::string_view title, std::string_view body) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" )"
      R"(viewBox="0 0 {0:.0f} {1:.0f}" role="img" color="{4}" fill="currentColor" )"
      R"(font-family="Helvetica, Arial, sans-serif" font-size="12" stroke-linejoin="round">)"
      "\n<title>{2}</title>\n<rect width=\"{0:.0f}\" height=\"{1:.0f}\" "
      "fill=\"{5}\"/>\n{3}</svg>\n",
      width, height, escaped(title), body, hex(shade("ink")), hex(shade("card")));
}

double label_width(std::string_view text) {
  return 6.8 * static_cast<double>(std::min(characters_of(text).size(), kLongestLabel));
}

void SvgLegend::add(std::string_view name, double width,
                    const std::function<std::string(double, double)>& key) {
  const double whole = width + 6 + label_width(name);
  if (x + whole > right) {
    x = left;
    bottom += 20;
  }
  markup +=
      key(x, bottom - 6) + svg_text(x + width + 6, bottom - 2, shortened(name, kLongestLabel));
  x += whole + 20;
}

void SvgLegend::add(Colour dot, std::string_view name) {
  add(name, 10, [&](double start, double y) {
    return fmt::format(R"(<circle cx="{:.0f}" cy="{:.0f}" r="5" fill="{}"/>)", start + 5, y,
                       hex(dot));
  });
}

std::string cells_path(std::uint32_t width, std::uint32_t height,
                       const std::function<bool(std::uint32_t, std::uint32_t)>& covered) {
  // A run of cells grows downward for as long as each row has the same run.
  using Tops = std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t>;
  std::string path;
  Tops open;
  for (std::uint32_t y = 0; y <= height; ++y) {
    Tops going_on;
    for (std::uint32_t x = 0; y < height && x < width; ++x) {
      const std::uint32_t first = x;
      while (x < width && covered(x, y)) ++x;
      if (x == first) continue;
      const auto above = open.extract({first, x - first});
      going_on[{first, x - first}] = above ? above.mapped() : y;
    }
    for (const auto& [run, top] : open) {
      path += fmt::format("M{0} {1}h{2}v{3}h-{2}z", run.first, top, run.second, y - top);
    }
    open = std::move(going_on);
  }
  return path;
}

}  // namespace chase::drawing
