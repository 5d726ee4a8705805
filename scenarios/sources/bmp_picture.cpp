#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <vector>

#include "cpd/support/error.h"
#include "cpd/support/text.h"
#include "scenarios/sources/picture_formats.h"

namespace chase::sources {
namespace {

// A bitmap of Windows. ROS's saver writes one with a palette and runs, or with masks.
class BmpReader {
 public:
  BmpReader(const std::string& name, std::string_view bytes) : name_(name), bytes_(bytes) {
    constexpr std::array<std::uint32_t, 6> kDepths{1, 4, 8, 16, 24, 32};
    const bool known = packing_ == kPlain   ? std::ranges::count(kDepths, bits_) > 0
                       : packing_ == kMasks ? bits_ == 16 || bits_ == 32
                                            : has_runs();
    if (header_ < kShortestHeader || !known) {
      fail("Chase does not read this kind of BMP; convert it to a PNG");
    }
    if (bits_ <= 8) {
      read_palette();
    } else if (packing_ == kMasks) {
      masks_ = {field(54, 4), field(58, 4), field(62, 4), header_ >= 56 ? field(66, 4) : 0};
    } else if (bits_ == 16) {
      masks_ = {0x7c00, 0x3e0, 0x1f, 0};
    }
  }

  Picture read() const {
    constexpr std::size_t kMostPixelsInAByte = 128;  // of runs
    const std::size_t size = bytes_.size() - std::min(start_, bytes_.size());
    check_size(name_, width_, height_, has_runs() ? size * kMostPixelsInAByte : size * 8 / bits_);
    for_each_value([](std::int64_t, std::int64_t, std::uint32_t) {});  // are they all there?
    Picture picture = blank(width_, height_);
    if (has_runs()) std::ranges::fill(picture.pixels, pixel(0));  // they may skip some
    for_each_value([&](std::int64_t x, std::int64_t row, std::uint32_t value) {
      if (x >= width_ || row >= height_) return;  // runs may cover a row's padding
      picture.pixels[(top_first_ ? row : height_ - 1 - row) * width_ + x] = pixel(value);
    });
    return picture;
  }

 private:
  static constexpr std::uint32_t kShortestHeader = 40;
  static constexpr std::uint32_t kPlain = 0, kRunsOf8 = 1, kRunsOf4 = 2, kMasks = 3;

  [[noreturn]] void fail(const std::string& cause) const { throw InputError({name_}, cause); }

  bool has_runs() const {
    return (packing_ == kRunsOf8 && bits_ == 8) || (packing_ == kRunsOf4 && bits_ == 4);
  }

  std::uint32_t field(std::size_t offset, std::size_t size) const {
    if (offset + size > bytes_.size()) fail("this BMP is damaged: it is cut short");
    std::uint32_t value = 0;
    while (size-- > 0) value = value << 8 | static_cast<std::uint8_t>(bytes_[offset + size]);
    return value;
  }

  std::int64_t signed_field(std::size_t offset) const {
    return static_cast<std::int32_t>(field(offset, 4));
  }

  // Of those that are packed from `offset` on.
  std::uint32_t nth_value(std::size_t offset, std::size_t index) const {
    const std::size_t bit = index * bits_;
    if (bits_ >= 8) return field(offset + bit / 8, bits_ / 8);
    return field(offset + bit / 8, 1) >> (8 - bits_ - bit % 8) & ((1U << bits_) - 1);
  }

  void read_palette() {
    const std::uint32_t stated = field(46, 4);
    palette_.resize(stated == 0 ? 1U << bits_ : std::min(stated, 1U << bits_));
    for (std::size_t i = 0; i < palette_.size(); ++i) {
      palette_[i] = unmasked(field(14 + header_ + 4 * i, 3));
    }
  }

  Picture::Pixel unmasked(std::uint32_t value) const {
    const auto sample = [&](std::uint32_t mask) {
      return mask == 0 ? std::uint8_t{255} : in_a_byte(value & mask, mask);
    };
    return pixel_of(sample(masks_[0]), sample(masks_[1]), sample(masks_[2]), sample(masks_[3]));
  }

  Picture::Pixel pixel(std::uint32_t value) const {
    if (palette_.empty()) return unmasked(value);
    if (value >= palette_.size()) fail(concat("this BMP is damaged: it has no colour ", value));
    return palette_[value];
  }

  template <class Visit>
  void for_each_value(const Visit& visit) const {
    if (has_runs()) return unpack_runs(visit);
    const std::size_t stride = (width_ * bits_ + 31) / 32 * 4;
    for (std::int64_t row = 0; row < height_; ++row) {
      for (std::int64_t x = 0; x < width_; ++x) visit(x, row, nth_value(start_ + row * stride, x));
    }
  }

  template <class Visit>
  void unpack_runs(const Visit& visit) const {
    constexpr std::uint32_t kEndOfRow = 0, kEndOfPicture = 1, kSkip = 2;
    std::size_t offset = start_;
    for (std::int64_t x = 0, row = 0; row < height_;) {
      const std::uint32_t count = field(offset, 1);
      const std::uint32_t code = field(offset + 1, 1);
      offset += 2;
      if (count > 0) {
        for (std::size_t i = 0; i < count; ++i)
          visit(x++, row, nth_value(offset - 1, i % (8 / bits_)));
      } else if (code == kEndOfRow) {
        x = 0;
        ++row;
      } else if (code == kEndOfPicture) {
        return;
      } else if (code == kSkip) {
        x += field(offset++, 1);
        row += field(offset++, 1);
      } else {
        for (std::size_t i = 0; i < code; ++i) visit(x++, row, nth_value(offset, i));
        offset += (std::size_t{code} * bits_ + 15) / 16 * 2;
      }
    }
  }

  const std::string& name_;
  std::string_view bytes_;
  std::size_t start_ = field(10, 4);
  std::size_t header_ = field(14, 4);
  std::int64_t width_ = signed_field(18);
  std::int64_t height_ = std::abs(signed_field(22));
  bool top_first_ = signed_field(22) < 0;
  std::uint32_t bits_ = field(28, 2);
  std::uint32_t packing_ = field(30, 4);
  std::array<std::uint32_t, 4> masks_{0xff0000, 0xff00, 0xff, 0};  // red, green, blue, opacity
  std::vector<Picture::Pixel> palette_;
};

}  // namespace

Picture parse_bmp(const std::string& name, std::string_view bytes) {
  return BmpReader(name, bytes).read();
}

}  // namespace chase::sources
