#include "cpd/support/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <memory>
#include <new>
#include <utility>

#include "cpd/support/error.h"
#include "cpd/support/text.h"

namespace chase {
namespace {

class Inflater {
 public:
  Inflater(Input packed, std::uint64_t allowance)
      : packed_(std::move(packed)), allowance_(allowance) {
    constexpr int kGzipWindow = MAX_WBITS + 16;
    if (inflateInit2(&stream_, kGzipWindow) != Z_OK) throw std::bad_alloc();
  }
  ~Inflater() { inflateEnd(&stream_); }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;

  std::string next_block() {
    std::string block(Input::kBlockBytes, '\0');
    stream_.next_out = reinterpret_cast<Bytef*>(block.data());
    stream_.avail_out = static_cast<uInt>(block.size());
    while (stream_.avail_out > 0 && (in_member_ || start_member())) inflate_some();
    block.resize(block.size() - stream_.avail_out);
    unpacked_bytes_ += block.size();
    if (unpacked_bytes_ > allowance_ + kBestGzipRatio * packed_bytes_) {
      fail(concat("unpacks to over ", kBestGzipRatio,
                  " times its size; if that is meant, unpack it first"));
    }
    return block;
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError({packed_.name()}, concat("this gzip file ", cause));
  }

  bool has_input() {
    if (stream_.avail_in > 0) return true;
    const std::string_view block = packed_.next_block();
    packed_bytes_ += block.size();
    stream_.next_in = reinterpret_cast<const Bytef*>(block.data());
    stream_.avail_in = static_cast<uInt>(block.size());
    return !block.empty();
  }

  // A file may be several, joined end to end, and a tape's block may be padded with zeros.
  bool start_member() {
    for (std::uint64_t zeros = 0; has_input() && *stream_.next_in == 0; ++zeros) {
      if (zeros == kMiB) fail("is damaged");
      ++stream_.next_in;
      --stream_.avail_in;
    }
    inflateReset(&stream_);
    in_member_ = stream_.avail_in > 0;
    return in_member_;
  }

  void inflate_some() {
    has_input();
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR) fail("is cut short");
    if (status != Z_OK && status != Z_STREAM_END) fail("is damaged");
    in_member_ = status == Z_OK;
  }

  Input packed_;
  std::uint64_t allowance_;
  z_stream stream_{};
  bool in_member_ = false;
  std::uint64_t packed_bytes_ = 0;
  std::uint64_t unpacked_bytes_ = 0;
};

}  // namespace

Input gunzip(Input input, std::uint64_t allowance) {
  if (!input.head().starts_with("\x1f\x8b")) return input;
  std::string name = input.name();
  const auto inflater = std::make_shared<Inflater>(std::move(input), allowance);
  return {std::move(name), [inflater] { return inflater->next_block(); }};
}

}  // namespace chase
