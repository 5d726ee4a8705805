#include "cpd/database/container_writer.h"

#include <zstd.h>

#include <algorithm>
#include <stdexcept>

#include "cpd/database/container.h"
#include "cpd/support/atomic_file.h"
#include "cpd/support/crc32.h"
#include "cpd/support/parallel.h"
#include "cpd/support/text.h"

namespace chase {
namespace {

constexpr std::size_t kPieceBytes = 1 << 19;
constexpr int kLevel = 3;

struct StoredPiece {
  std::size_t section;
  std::size_t index;
  std::size_t unpacked_size = 0;
  SharedArray<char> bytes{};
};

std::string zstd_frame(std::string_view bytes) {
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size =
      ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), kLevel);
  if (ZSTD_isError(size) != 0) throw std::runtime_error(concat("zstd: ", ZSTD_getErrorName(size)));
  return frame.substr(0, size);
}

std::vector<StoredPiece> store_pieces(const std::vector<Section>& sections, bool compressed,
                                      unsigned threads) {
  std::vector<StoredPiece> pieces;
  for (std::size_t section = 0; section < sections.size(); ++section) {
    for (std::size_t i = 0; i < sections[section].piece_count; ++i) pieces.push_back({section, i});
  }
  parallel_for(pieces.size(), threads, [&](std::size_t i) {
    StoredPiece& piece = pieces[i];
    piece.bytes = sections[piece.section].piece(piece.index);
    piece.unpacked_size = piece.bytes.size();
    if (compressed) piece.bytes = zstd_frame(piece.bytes.bytes());
  });
  return pieces;
}

// Calls `take` with the parts of a file in order, and the sum of their sizes.
template <class Take>
auto with_parts(const std::vector<Section>& sections, bool compressed, unsigned threads,
                std::uint32_t version, Take take) {
  const std::vector<StoredPiece> pieces = store_pieces(sections, compressed, threads);
  const std::string zeros(kSectionAlignment, '\0');
  const std::string empty_frame = zstd_frame("");
  std::vector<SectionEntry> entries(sections.size());
  const std::string_view table(reinterpret_cast<const char*>(entries.data()),
                               entries.size() * sizeof(SectionEntry));
  std::vector<std::string_view> body;
  std::uint64_t size = sizeof(FileHeader) + table.size();
  auto piece = pieces.begin();
  for (std::size_t i = 0; i < sections.size(); ++i) {
    SectionEntry& entry = entries[i];
    const auto append = [&](std::string_view bytes) {
      body.push_back(bytes);
      entry.checksum = crc32(bytes, entry.checksum);
      size += bytes.size();
    };
    std::ranges::copy_n(sections[i].tag.begin(), std::ssize(entry.tag), entry.tag.begin());
    if (!compressed) append({zeros.data(), -size % kSectionAlignment});
    entry.offset = size;
    for (; piece != pieces.end() && piece->section == i; ++piece) {
      append(piece->bytes.bytes());
      entry.bytes += piece->unpacked_size;
    }
    entry.stored_bytes = size - entry.offset;
    // A vast section of one value, such as the index of a million lone cells, packs too well.
    for (; !is_in_proportion(entry); entry.stored_bytes += empty_frame.size()) append(empty_frame);
  }
  FileHeader header{
      {}, version, static_cast<std::uint32_t>(entries.size()), size, compressed ? 1U : 0U, 0};
  std::ranges::copy(kMagic, header.magic.begin());
  header.checksum = header_checksum(header, table);
  body.insert(body.begin(), {{reinterpret_cast<const char*>(&header), sizeof header}, table});
  return take(body, size);
}

}  // namespace

Section::Section(std::string_view name, const SharedArray<char>& bytes)
    : Section(name, (bytes.size() + kPieceBytes - 1) / kPieceBytes, [bytes](std::size_t index) {
        return SharedArray<char>(bytes.owner(),
                                 bytes.bytes().substr(index * kPieceBytes, kPieceBytes));
      }) {}

std::uint64_t write_container(const std::filesystem::path& path,
                              const std::vector<Section>& sections, bool compressed,
                              unsigned threads, std::uint32_t version) {
  return with_parts(sections, compressed, threads, version,
                    [&](const std::vector<std::string_view>& parts, std::uint64_t size) {
                      AtomicFile file(path);
                      for (const std::string_view part : parts) file.write(part);
                      file.commit();
                      return size;
                    });
}

std::string format_container(const std::vector<Section>& sections, bool compressed,
                             unsigned threads, std::uint32_t version) {
  return with_parts(sections, compressed, threads, version,
                    [](const std::vector<std::string_view>& parts, std::uint64_t size) {
                      std::string bytes;
                      bytes.reserve(size);
                      for (const std::string_view part : parts) bytes += part;
                      return bytes;
                    });
}

}  // namespace chase
