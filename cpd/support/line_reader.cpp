#include "cpd/support/line_reader.h"

#include <algorithm>
#include <cstring>
#include <locale>
#include <utility>

namespace chase {
namespace {

constexpr std::string_view kLittleEndianMark = "\xff\xfe";
constexpr std::string_view kBigEndianMark = "\xfe\xff";

}  // namespace

LineReader::LineReader(Input input, const FileFormat& format)
    : input_(std::move(input)), format_(format) {
  if (input_.head().starts_with("\x1f\x8b") || input_.head().starts_with("PK\x03\x04")) {
    refuse("a compressed archive; unpack it first");
  }
  decode_block();
  if (text_.starts_with("\xef\xbb\xbf")) offset_ = 3;
  input_.limit_to(format);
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

// The standard library converts, so that a program which only queries needs no other.
void LineReader::append_utf16(std::string_view block) {
  const std::size_t high = input_.head().starts_with(kBigEndianMark) ? 0 : 1;
  for (; block.size() >= 2; block.remove_prefix(2)) {
    undecoded_ += static_cast<char16_t>(static_cast<std::uint8_t>(block[high]) << 8 |
                                        static_cast<std::uint8_t>(block[1 - high]));
  }
  std::u8string utf8(3 * undecoded_.size(), 0);
  std::mbstate_t state{};
  const char16_t* used = nullptr;
  char8_t* end = nullptr;
  const auto result =
      std::use_facet<std::codecvt<char16_t, char8_t, std::mbstate_t>>(std::locale::classic())
          .out(state, undecoded_.data(), undecoded_.data() + undecoded_.size(), used, utf8.data(),
               utf8.data() + utf8.size(), end);
  if (result == std::codecvt_base::error) refuse("damaged UTF-16, with half of a character");
  text_.append(reinterpret_cast<const char*>(utf8.data()), end - utf8.data());
  undecoded_.erase(0, used - undecoded_.data());
}

bool LineReader::decode_block() {
  const std::string_view block = input_.next_block();
  if (block.empty()) return false;
  make_room();
  const std::size_t start = text_.size();
  bytes_read_ += block.size();
  if (input_.head().starts_with(kLittleEndianMark) || input_.head().starts_with(kBigEndianMark)) {
    append_utf16(block);
  } else {
    text_ += block;
  }
  if (text_.find('\0', start) != std::string::npos) {
    refuse(concat("a binary file that starts with ", quote(input_.head().substr(0, 8)),
                  ", or UTF-16 without its byte-order mark; if it is text, save it as UTF-8"));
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
