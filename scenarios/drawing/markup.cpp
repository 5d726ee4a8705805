#include "scenarios/drawing/markup.h"

#include <fmt/core.h>
#include <utf8.h>

#include "scenarios/drawing/palette.h"

namespace chase::experiments {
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

std::size_t length_of(std::string_view text) { return characters_of(text).size(); }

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

std::string svg_file(double width, double height, std::string_view title,
                     std::string_view attributes, std::string_view body) {
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:.0f}\" height=\"{1:.0f}\" "
      "viewBox=\"0 0 {0:.0f} {1:.0f}\" role=\"img\" {2} stroke-linejoin=\"round\">\n"
      "<title>{3}</title>\n<rect width=\"{0:.0f}\" height=\"{1:.0f}\" fill=\"{5}\"/>\n{4}</svg>\n",
      width, height, attributes, escaped(title), body, drawing::hex(drawing::shade("card")));
}

}  // namespace chase::experiments
