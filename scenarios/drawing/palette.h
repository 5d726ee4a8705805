#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/format.h>

// Every colour of the pages, the figures and the pictures. Only a page has a dark theme.
namespace chase::drawing {

using Colour = std::uint32_t;  ///< 0xRRGGBB.

struct Shade {
  std::string_view name;
  Colour light;
  Colour dark = light;
};

// clang-format off
inline constexpr auto kPalette = std::to_array<Shade>({
    // Pages
    {"page", 0xf3f4f6, 0x0d1117}, {"card", 0xffffff, 0x161b22}, {"side", 0xf5f6f8, 0x1b2027},
    {"ink", 0x1c2128, 0xe6eaf0}, {"quiet", 0x626c7c, 0x97a1b0}, {"line", 0xd9dde4, 0x2c333f},
    {"accent", 0x1f6feb, 0x58a6ff}, {"anchor", 0x0064a0, 0x6cbcee}, {"alarm", 0xd1242f, 0xff6b6b},
    {"warning", 0xfff5df, 0x33290f}, {"amber", 0xe69f00}, {"curve", 0x0072b2, 0x5b8ff9},
    // Worlds
    {"void", 0xe7eaef, 0x10141a}, {"floor", 0xfcfbf8, 0x1f2631}, {"wall", 0x566073, 0x66738a},
    {"closed", 0x8e2a4f, 0xd9628c}, {"costly", 0xd9a21b, 0xc9971c}, {"link", 0x7f93b2, 0x6f86ab},
    {"ramp", 0x8a6d3b, 0xc9a869}, {"lowland", 0xcfe3bd, 0x1f3329}, {"highland", 0xd9b98c, 0x6b5a3e},
    // Pictures of maps and first moves
    {"blocked", 0x394150}, {"unreachable", 0xdfe2e8},
    {"north", 0x6ea8f5}, {"east", 0xf7a35c}, {"south", 0x5fc9a0}, {"west", 0xc795e8},
    {"north-east", 0xf3dc6b}, {"south-east", 0xe8708f},
    {"south-west", 0xa6e3f2}, {"north-west", 0xb39b7d}});
// clang-format on

/// In the light theme. A name that is not in the palette does not compile.
consteval Colour shade(std::string_view name) {
  return std::ranges::find(kPalette, name, &Shade::name)->light;
}

/// Of groups of agents.
inline constexpr std::array<Colour, 8> kLightSeries{0x1f6feb, 0xe8590c, 0x12936a, 0xa347d1,
                                                    0xc99700, 0x0ea5c6, 0xd6336c, 0x74808f};
inline constexpr std::array<Colour, 8> kDarkSeries{0x58a6ff, 0xff922b, 0x3ddc97, 0xcf8bf3,
                                                   0xf2cc4d, 0x4dd4f0, 0xf783ac, 0xaab4c2};

/// Okabe and Ito's colours, which the colour-blind tell apart; a grey stands for their yellow.
inline constexpr std::array<Colour, 7> kCurves{shade("curve"), 0xd55e00, 0x009e73, 0xcc79a7,
                                               shade("amber"), 0x56b4e9, 0x8a8a8a};

inline Colour nth_colour(std::size_t index) { return kLightSeries[index % kLightSeries.size()]; }

inline std::string hex(Colour colour) { return fmt::format("#{:06x}", colour); }

/// A CSS variable for each name, and `--series`, in the theme that the root's `data-theme` names or
/// else the system prefers. Only the first of a figure's curves is too dim for a dark page.
inline std::string palette_css() {
  const auto theme = [](std::string css, Colour Shade::*colour, const auto& series) {
    for (const Shade& one : kPalette) css += fmt::format("; --{}: {}", one.name, hex(one.*colour));
    css += "; --series:";
    for (const Colour one : series) css.append(" ").append(hex(one));
    return css;
  };
  return fmt::format(R"(:root {{ {0} }}
@media screen {{ :root[data-theme="dark"] {{ {1} }} }}
@media screen and (prefers-color-scheme: dark) {{ :root:not([data-theme="light"]) {{ {1} }} }}
svg [fill="{2}"] {{ fill: var(--curve); }}
svg [stroke="{2}"] {{ stroke: var(--curve); }}
)",
                     theme("color-scheme: light", &Shade::light, kLightSeries),
                     theme("color-scheme: dark", &Shade::dark, kDarkSeries), hex(shade("curve")));
}

}  // namespace chase::drawing
