#include "scenarios/files/output_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <exception>
#include <map>
#include <thread>

#include "cpd/support/atomic_file.h"
#include "cpd/support/crc32.h"
#include "cpd/support/error.h"
#include "cpd/support/message.h"

namespace chase::experiments {
namespace {

// Terminals and /dev/null aside: nothing is kept there.
bool is_standard_output(const std::string& path) {
  struct stat file {};
  struct stat output {};
  return ::stat(path.c_str(), &file) == 0 && ::fstat(STDOUT_FILENO, &output) == 0 &&
         !S_ISCHR(file.st_mode) && file.st_dev == output.st_dev && file.st_ino == output.st_ino;
}

// A name stands for one byte of its folder. A lock there needs no file, and goes with its process.
// A folder takes only shared locks, so this takes one and then looks for another's.
bool lock_name(const Descriptor& folder, const std::string& name) {
  const auto ask = [&](int command, short type) {
    struct flock byte {};
    byte.l_type = type;
    byte.l_start = crc32(name);
    byte.l_len = 1;
    return ::fcntl(folder.number(), command, &byte) == 0 ? byte.l_type : short{F_UNLCK};
  };
  for (int tries = 1; tries <= 3; ++tries) {
    ask(F_OFD_SETLK, F_RDLCK);
    if (ask(F_OFD_GETLK, F_WRLCK) == F_UNLCK) return true;
    // Two that start at once see each other. Both step back, for different times.
    ask(F_OFD_SETLK, F_UNLCK);
    std::this_thread::sleep_for(std::chrono::milliseconds(1 + ::getpid() * tries % 13));
  }
  return false;
}

}  // namespace

OutputClaim::OutputClaim(const std::filesystem::path& file) {
  check_writable(file);
  if (is_other(file)) return;
  const std::filesystem::path target = follow_links(file);
  folder_ = Descriptor::of_folder(target.parent_path());
  if (!lock_name(folder_, target.filename())) {
    throw IoError(at({file.string()}, "another chase is writing this file"));
  }
}

std::vector<OutputClaim> claim_outputs(const options::Table& table,
                                       std::vector<std::filesystem::path> inputs) {
  using Kind = options::Option::Kind;
  for (const options::Option& option : table) {
    if (option.kind == Kind::file) inputs.emplace_back(option.text());
  }
  std::vector<OutputClaim> claims;
  std::map<std::filesystem::path, std::string> owners;
  for (const options::Option& option : table) {
    const std::string path = option.text();
    if (option.kind != Kind::output || path.empty()) continue;
    const auto refuse = [&](const std::string& cause) {
      throw options::OptionError(option.name, cause);
    };
    std::error_code unusable;  // which the claim then says
    const auto file = weakly_canonical(absolute(follow_links(path)), unusable);
    if (const auto [owner, fresh] = owners.emplace(file, option.name);
        !fresh && !is_other(file, unusable)) {
      refuse("it would overwrite the file of --" + owner->second);
    }
    for (const std::filesystem::path& input : inputs) {
      if (equivalent(input, path, unusable))
        refuse("it would overwrite the input " + input.string());
    }
    if (is_standard_output(path))
      refuse("the file would be mixed with the figures on standard output");
    claims.emplace_back(path);
  }
  return claims;
}

void deliver_all(const std::vector<std::function<void()>>& steps) {
  std::exception_ptr first;
  for (const auto& step : steps) {
    try {
      step();
    } catch (const IoError&) {
      if (!first) first = std::current_exception();
    }
  }
  if (first) std::rethrow_exception(first);
}

}  // namespace chase::experiments
