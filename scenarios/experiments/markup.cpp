#include "scenarios/experiments/markup.h"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/core.h>

namespace chase::experiments {
namespace {

bool continues(char byte) { return (byte & 0xc0) == 0x80; }

// The bytes of the first character; 0 if it is not UTF-8, or not allowed in XML.
std::size_t character_size(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return lead >= ' ' || lead == '\t' || lead == '\n' ? 1 : 0;
  const std::size_t size = std::countl_one(lead);
  if (size < 2 || size > 4 || size > text.size()) return 0;
  char32_t code = lead & (0x7fU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if (!continues(byte)) return 0;
    code = code << 6 | (byte & 0x3f);
  }
  constexpr std::array<char32_t, 5> kLeast{0, 0, 0x80, 0x800, 0x10000};
  const bool forbidden = code >> 11 == 0x1b || code >> 1 == 0x7fff || code > 0x10ffff;
  return code < kLeast[size] || forbidden ? 0 : size;
}

std::string_view spelling(std::string_view character) {
  if (character.empty()) return "\xef\xbf\xbd";
  if (character == "&") return "&amp;";
  if (character == "<") return "&lt;";
  if (character == ">") return "&gt;";
  return character == "\"" ? "&quot;" : character;
}

std::size_t offset_of(std::string_view text, std::size_t character) {
  std::size_t offset = 0;
  for (; offset < text.size(); ++offset) {
    if (!continues(text[offset]) && character-- == 0) break;
  }
  return offset;
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string markup;
  while (!text.empty()) {
    const std::size_t size = character_size(text);
    markup += spelling(text.substr(0, size));
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return markup;
}

std::size_t length_of(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continues);
}

std::string shortened(std::string_view text, std::size_t most) {
  const std::size_t length = length_of(text);
  if (length <= most) return std::string(text);
  return std::string(text.substr(0, offset_of(text, most / 2)))
      .append("…")
      .append(text.substr(offset_of(text, length - (most - 1) / 2)));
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
      "<title>{3}</title>\n<rect width=\"{0:.0f}\" height=\"{1:.0f}\" fill=\"#fff\"/>\n{4}</svg>\n",
      width, height, attributes, escaped(title), body);
}

}  // namespace chase::experiments
