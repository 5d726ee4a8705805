#pragma once

#include <string>
#include <string_view>

// Users' text enters HTML and SVG only through here.
namespace chase::experiments {

/// Text for HTML or SVG, between tags or in double quotes. What XML forbids becomes U+FFFD.
std::string escaped(std::string_view text);

/// The characters in UTF-8 text.
std::size_t length_of(std::string_view text);

/// At most `most` characters: the middle of longer text gives way to an ellipsis.
std::string shortened(std::string_view text, std::size_t most);

// Of what these two take, `text` and `title` are plain text, and the rest is markup.

/// A <text> element; nothing for no text.
std::string svg_text(double x, double y, std::string_view text, std::string_view attributes = "");

/// A whole file on white, which also stands inside HTML. `attributes` are the root's.
std::string svg_file(double width, double height, std::string_view title,
                     std::string_view attributes, std::string_view body);

}  // namespace chase::experiments
