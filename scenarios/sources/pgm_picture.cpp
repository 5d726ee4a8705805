#include <algorithm>

#include "cpd/support/error.h"
#include "cpd/support/text.h"
#include "scenarios/sources/picture_formats.h"

namespace chase::sources {
namespace {

// General libraries of pictures misread a small greatest value, or refuse some comments.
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
    skip_comment();
    ++offset_;
    for (Picture::Pixel& pixel : picture.pixels) {
      unsigned value = binary_ ? byte() : number("a pixel");
      if (binary_ && white > 0xff) value = value << 8 | byte();
      if (value > white) fail(concat("a pixel is ", value, ", above the greatest value ", white));
      pixel = {in_a_byte(value, white), 255};
    }
    return picture;
  }

 private:
  static constexpr std::string_view kBlanks = " \t\r\n\v\f";
  static constexpr std::string_view kWordEnds = " \t\r\n\v\f#";

  [[noreturn]] void fail(const std::string& cause) const {
    const std::size_t line = std::ranges::count(bytes_.substr(0, offset_), '\n') + 1;
    throw InputError({name_, binary_ ? 0 : line}, cause);
  }

  unsigned byte() {
    if (offset_ >= bytes_.size()) fail("the file ends before its last pixel");
    return static_cast<unsigned char>(bytes_[offset_++]);
  }

  // Stops at the line's end. A comment may touch the number before it.
  bool skip_comment() {
    if (offset_ >= bytes_.size() || bytes_[offset_] != '#') return false;
    offset_ = std::min(bytes_.find_first_of("\r\n", offset_), bytes_.size());
    return true;
  }

  unsigned number(std::string_view what) {
    do {
      offset_ = bytes_.find_first_not_of(kBlanks, offset_);
    } while (skip_comment());
    if (offset_ >= bytes_.size()) fail(concat("the file ends where ", what, " should be"));
    constexpr std::size_t kLongestWord = 64;
    std::string_view word = bytes_.substr(offset_, kLongestWord);
    word = word.substr(0, word.find_first_of(kWordEnds));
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

Picture parse_pgm(const std::string& name, std::string_view bytes) {
  return PgmReader(name, bytes).read();
}

}  // namespace chase::sources
