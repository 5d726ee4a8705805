#include "scenarios/sources/picture.h"

#include <png.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <new>
#include <span>
#include <utility>

#include "cpd/grid/map.h"
#include "cpd/support/error.h"
#include "cpd/support/mapped_file.h"
#include "cpd/support/text.h"

namespace chase::sources {
namespace {

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }
bool is_pgm(std::string_view bytes) { return bytes.starts_with("P5") || bytes.starts_with("P2"); }

// `most_pixels` is what the file's size could hold, so that a false header costs no memory.
void check_size(const std::string& name, std::int64_t width, std::int64_t height,
                std::size_t most_pixels) {
  if (!Map::size_allowed(width, height)) {
    throw InputError({name}, concat("a map cannot be ", width, " x ", height));
  }
  if (static_cast<std::size_t>(width * height) > most_pixels) {
    throw InputError({name}, concat("the file is too short for ", width, " x ", height, " pixels"));
  }
}

Picture blank(std::uint32_t width, std::uint32_t height) {
  return {static_cast<std::int32_t>(width), static_cast<std::int32_t>(height),
          std::vector<Picture::Pixel>(std::size_t{width} * height)};
}

// Takes the samples as they stand, as ROS does, and unpacks no chunk but the pixels.
class PngReader {
 public:
  PngReader(const std::string& name, std::string_view bytes)
      : name_(name), size_(bytes.size()), unread_(bytes) {}
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;

  /// Throws unless every row is there, and keeps none.
  void check() {
    read_header();
    guarded([&] {
      const int passes = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
      for (std::uint32_t row = 0; row < passes * height_; ++row) {
        png_read_row(png_, nullptr, nullptr);
      }
    });
  }

  Picture read() {
    read_header();
    Picture picture = blank(width_, height_);
    std::vector<Colour> colours(width_);
    guarded([&] {
      png_set_expand(png_);
      png_set_scale_16(png_);
      png_set_gray_to_rgb(png_);
      png_set_add_alpha(png_, 0xff, PNG_FILLER_AFTER);
      const int passes = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
      for (std::uint32_t row = 0; row < passes * height_; ++row) {
        read_row(std::span(picture.pixels).subspan(std::size_t{row % height_} * width_, width_),
                 colours);
      }
    });
    return picture;
  }

 private:
  using Colour = std::array<std::uint8_t, 4>;

  // libpng reports a fault by a long jump, so `work` may own nothing.
  template <class Work>
  void guarded(const Work& work) {
    if (setjmp(png_jmpbuf(png_)) != 0) {  // NOLINT(modernize-avoid-setjmp-longjmp)
      throw InputError({name_}, "this PNG is damaged: " + fault_);
    }
    work();
  }

  static void on_fault(png_structp png, const char* cause) {
    static_cast<PngReader*>(png_get_error_ptr(png))->fault_ = cause;
    png_longjmp(png, 1);
  }

  static void give(png_structp png, png_bytep out, std::size_t count) {
    std::string_view& unread = static_cast<PngReader*>(png_get_io_ptr(png))->unread_;
    if (count > unread.size()) png_error(png, "it is cut short");
    unread.remove_prefix(unread.copy(reinterpret_cast<char*>(out), count));
  }

  void read_header() {
    constexpr std::size_t kMostPixelsInAByte = std::size_t{8} * 1032;  // one bit each, then deflate
    png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_fault, [](auto, auto) {});
    info_ = png_create_info_struct(png_);
    if (info_ == nullptr) throw std::bad_alloc();
    guarded([&] {
      png_set_read_fn(png_, this, give);
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
      png_read_info(png_, info_);
    });
    width_ = png_get_image_width(png_, info_);
    height_ = png_get_image_height(png_, info_);
    check_size(name_, width_, height_, size_ * kMostPixelsInAByte);
  }

  // A pass of an interlaced picture sets only some pixels, and leaves the others as they were.
  void read_row(std::span<Picture::Pixel> row, std::vector<Colour>& colours) {
    std::ranges::transform(row, colours.begin(), [](Picture::Pixel pixel) {
      return Colour{pixel.grey, pixel.grey, pixel.grey, pixel.opacity};
    });
    png_read_row(png_, reinterpret_cast<png_bytep>(colours.data()), nullptr);
    std::ranges::transform(colours, row.begin(), [](const Colour& colour) {
      return Picture::Pixel{static_cast<std::uint8_t>((colour[0] + colour[1] + colour[2]) / 3),
                            colour[3]};
    });
  }

  const std::string& name_;
  std::size_t size_;
  std::string_view unread_;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
  std::uint32_t width_ = 0;
  std::uint32_t height_ = 0;
  std::string fault_;
};

Picture parse_png(const std::string& name, std::string_view bytes) {
  PngReader(name, bytes).check();
  return PngReader(name, bytes).read();
}

class PgmReader {
 public:
  PgmReader(const std::string& name, std::string_view bytes)
      : name_(name), bytes_(bytes), binary_(bytes[1] == '5') {}

  Picture read() {
    const unsigned width = number("the width");
    const unsigned height = number("the height");
    const unsigned white = number("the greatest value");
    if (white == 0 || white > 0xffff) fail("the greatest value must be from 1 to 65535");
    const std::size_t least_bytes_a_pixel = binary_ && white <= 0xff ? 1 : 2;
    check_size(name_, width, height, (bytes_.size() - offset_) / least_bytes_a_pixel);
    Picture picture = blank(width, height);
    ++offset_;
    for (Picture::Pixel& pixel : picture.pixels) {
      unsigned value = binary_ ? byte() : number("a pixel");
      if (binary_ && white > 0xff) value = value << 8 | byte();
      if (value > white) fail(concat("a pixel is ", value, ", above the greatest value ", white));
      pixel = {static_cast<std::uint8_t>((value * 255 + white / 2) / white), 255};
    }
    return picture;
  }

 private:
  static constexpr std::string_view kBlanks = " \t\r\n";

  [[noreturn]] void fail(const std::string& cause) const {
    const std::size_t line = std::ranges::count(bytes_.substr(0, offset_), '\n') + 1;
    throw InputError({name_, binary_ ? 0 : line}, cause);
  }

  unsigned byte() {
    if (offset_ >= bytes_.size()) fail("the file ends before its last pixel");
    return static_cast<unsigned char>(bytes_[offset_++]);
  }

  unsigned number(std::string_view what) {
    offset_ = bytes_.find_first_not_of(kBlanks, offset_);
    while (offset_ < bytes_.size() && bytes_[offset_] == '#') {
      offset_ = bytes_.find_first_not_of(kBlanks, bytes_.find_first_of("\r\n", offset_));
    }
    if (offset_ >= bytes_.size()) fail(concat("the file ends where ", what, " should be"));
    constexpr std::size_t kLongestWord = 64;
    std::string_view word = bytes_.substr(offset_, kLongestWord);
    word = word.substr(0, word.find_first_of(kBlanks));
    const auto value = parse_number<unsigned>(word);
    if (!value) fail(concat(what, " must be a whole number, not ", quote(word)));
    offset_ += word.size();
    return *value;
  }

  const std::string& name_;
  std::string_view bytes_;
  bool binary_;
  std::size_t offset_ = 2;
};

}  // namespace

bool is_picture(std::string_view bytes) { return is_png(bytes) || is_pgm(bytes); }

Picture read_picture(Input input) {
  const std::string name = input.name();
  if (!is_picture(input.head())) return parse_picture(name, input.head());
  return parse_picture(name, map_input(std::move(input), {"a picture", kGiB}).bytes());
}

Picture parse_picture(const std::string& name, std::string_view bytes) {
  if (is_png(bytes)) return parse_png(name, bytes);
  if (is_pgm(bytes)) return PgmReader(name, bytes).read();
  throw InputError({name}, "expected a PNG or a PGM picture; convert it to one of those");
}

}  // namespace chase::sources
