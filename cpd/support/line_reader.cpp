#include "cpd/support/line_reader.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace chase {
namespace {

void append_utf8(char32_t code, std::string& out) {
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  const int tail = code < 0x800 ? 1 : (code < 0x10000 ? 2 : 3);
  out += static_cast<char>((0xff80U >> tail) | (code >> (6 * tail)));
  for (int i = tail - 1; i >= 0; --i) out += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3f));
}

// Returns how many bytes it used: all, unless they end within a character.
std::size_t append_utf16(std::string_view bytes, bool big_endian, std::string& out) {
  const auto unit = [&](std::size_t offset) {
    const char32_t first = static_cast<unsigned char>(bytes[offset]);
    const char32_t second = static_cast<unsigned char>(bytes[offset + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  std::size_t used = 0;
  for (; used + 1 < bytes.size(); used += 2) {
    char32_t code = unit(used);
    const bool starts_pair = code >> 10 == 0x36;
    if (starts_pair && used + 3 >= bytes.size()) break;
    if (starts_pair && unit(used + 2) >> 10 == 0x37) {
      used += 2;
      code = 0x10000 + ((code & 0x3ff) << 10 | (unit(used) & 0x3ff));
    }
    append_utf8(code, out);
  }
  return used;
}

}  // namespace

LineReader::LineReader(Input input, const FileFormat& format)
    : input_(std::move(input)), format_(format), encoding_(encoding_of(input_.head())) {
  if (input_.head().starts_with("\x1f\x8b") || input_.head().starts_with("PK\x03\x04")) {
    refuse("a compressed archive; unpack it first");
  }
  decode_block();
  if (text_.starts_with("\xef\xbb\xbf")) offset_ = 3;
  input_.limit_to(format);
}

// Our formats start with ASCII, so UTF-16 without a mark shows as a zero in every other byte.
LineReader::Encoding LineReader::encoding_of(std::string_view head) {
  const auto has_high_byte_at = [&](std::size_t high) {
    const bool marked = head[high] == '\xfe' && head[1 - high] == '\xff';
    return marked || (head[high] == 0 && head[high + 2] == 0 && head[1 - high] != 0);
  };
  if (head.size() < 4) return Encoding::utf8;
  if (has_high_byte_at(0)) return Encoding::utf16_big;
  return has_high_byte_at(1) ? Encoding::utf16_little : Encoding::utf8;
}

void LineReader::refuse(std::string_view found) const {
  throw InputError({input_.name()}, concat("expected ", format_.name, ", but found ", found));
}

// The string's own doubling could take twice the longest line.
void LineReader::make_room() {
  constexpr std::size_t kMostFromABlock = 2 * Input::kBlockBytes;
  text_.erase(0, std::exchange(offset_, 0));
  if (text_.size() + kMostFromABlock <= text_.capacity()) return;
  std::string larger;
  larger.reserve(std::min<std::uint64_t>(2 * text_.size(), format_.longest_line) +
                 2 * kMostFromABlock);
  text_ = std::move(larger.append(text_));
}

bool LineReader::decode_block() {
  const std::string_view block = input_.next_block();
  if (block.empty()) return false;
  make_room();
  const std::size_t start = text_.size();
  if (encoding_ == Encoding::utf8) {
    text_ += block;
  } else {
    undecoded_ += block;
    undecoded_.erase(0, append_utf16(undecoded_, encoding_ == Encoding::utf16_big, text_));
  }
  if (text_.find('\0', start) != std::string::npos) {
    refuse(concat("a binary file that starts with ", quote(input_.head().substr(0, 8)),
                  "; text has no zero bytes"));
  }
  return true;
}

void LineReader::check_length(std::size_t length) const {
  if (length <= format_.longest_line) return;
  throw InputError({input_.name(), lines_passed_ + 1},
                   concat("this line is over ", size_text(format_.longest_line), ", the limit for ",
                          format_.name));
}

std::optional<std::string_view> LineReader::next_verbatim() {
  std::size_t length = 0;
  do {  // until the byte after the line's end is in hand too, since CR may come with LF
    const char* const unseen = text_.c_str() + offset_ + length;
    if (*unseen != '\n') length += std::strcspn(unseen, "\r\n");
    check_length(length);
  } while (offset_ + length + 2 > text_.size() && decode_block());
  const std::string_view unread = std::string_view(text_).substr(offset_);
  if (unread.empty()) return std::nullopt;
  offset_ += std::min(length + (unread.substr(length).starts_with("\r\n") ? 2 : 1), unread.size());
  line_ = ++lines_passed_;
  return unread.substr(0, length);
}

std::optional<std::string_view> LineReader::next() {
  const std::size_t last_given = line_;
  while (const auto line = next_verbatim()) {
    const auto last = std::find_if(line->rbegin(), line->rend(),
                                   [](char letter) { return letter != ' ' && letter != '\t'; });
    if (last != line->rend()) return std::string_view(line->begin(), last.base());
    for (; text_[offset_] == '\n'; ++offset_) ++lines_passed_;  // gzip can bring millions for free
  }
  line_ = last_given;
  return std::nullopt;
}

std::string LineReader::rest() {
  std::string text;
  text.reserve(input_.size().value_or(0) + 1);
  while (const auto line = next_verbatim()) text.append(*line).push_back('\n');
  if (!text.empty()) text.pop_back();  // or an error at the end would be on a line too many
  return text;
}

bool LineReader::cannot_hold(std::uint64_t bytes) const {
  const std::uint64_t size = input_.size().value_or(0);
  return size > kMiB && size < bytes;
}

}  // namespace chase
