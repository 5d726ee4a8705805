#include <png.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <new>
#include <span>

#include "cpd/support/error.h"
#include "scenarios/sources/picture_formats.h"

namespace chase::sources {
namespace {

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
      return pixel_of(colour[0], colour[1], colour[2], colour[3]);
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

}  // namespace

Picture parse_png(const std::string& name, std::string_view bytes) {
  PngReader(name, bytes).check();
  return PngReader(name, bytes).read();
}

}  // namespace chase::sources
