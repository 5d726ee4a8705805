#include "cpd/build/checkpoint.h"

#include <utility>

#include "cpd/database/tables_file.h"
#include "cpd/support/atomic_file.h"
#include "cpd/support/error.h"
#include "cpd/support/text.h"

namespace chase {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtension = ".cpd-rows";

fs::path file_of_save(const fs::path& folder, std::size_t last_block) {
  return folder / concat(last_block, kExtension);
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent))
    files.push_back(entry.path());
  return files;
}

}  // namespace

Checkpoint::Checkpoint(const Tables& frame, const BuildOptions& options)
    : frame_(frame), options_(options), unsaved_(block_count(frame)) {
  std::error_code absent;
  if (fs::exists(options.checkpoint, absent)) check_writable(file_of_save(options.checkpoint, 0));
}

Blocks Checkpoint::load() const {
  Blocks blocks(block_count(frame_));
  for (const fs::path& file : files_in(options_.checkpoint)) {
    if (file.extension() != kExtension) continue;
    try {
      Part part = read_part(open_container(file));
      if (!same_frame(part.frame, frame_)) continue;
      for (std::size_t i = 0; i < blocks.size(); ++i) {
        if (part.blocks[i]) blocks[i] = std::move(part.blocks[i]);
      }
    } catch (const InputError&) {
      continue;
    }
  }
  return blocks;
}

void Checkpoint::add(std::size_t block, const Rows& rows) {
  if (options_.checkpoint.empty()) return;
  std::unique_lock lock(mutex_);
  unsaved_[block] = rows;
  if (Clock::now() - last_save_ < options_.checkpoint_interval) return;
  last_save_ = Clock::now();
  Blocks blocks = std::exchange(unsaved_, Blocks(unsaved_.size()));
  lock.unlock();
  std::error_code error;  // if this fails, so does the write, with the better message
  fs::create_directories(options_.checkpoint, error);
  write_container(file_of_save(options_.checkpoint, block),
                  sections_of({frame_, std::move(blocks)}), true, 1);
}

void remove_checkpoint(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::path& file : files_in(folder)) {
    if (file.extension() == kExtension || AtomicFile::is_temporary(file)) fs::remove(file, ignored);
  }
  if (fs::is_directory(fs::symlink_status(folder, ignored))) fs::remove(folder, ignored);
}

}  // namespace chase
