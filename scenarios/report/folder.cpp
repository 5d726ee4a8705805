#include "scenarios/report/folder.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <set>
#include <system_error>

#include "cpd/support/atomic_file.h"
#include "cpd/support/error.h"
#include "cpd/support/message.h"
#include "cpd/support/text.h"
#include "scenarios/files/cache_folder.h"
#include "scenarios/report/own_files.h"

namespace chase::report {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDraftPrefix = ".chase-report-";

/// Files that are first written as drafts beside their places, and then take them all together.
class Replacement {
 public:
  explicit Replacement(fs::path folder) : folder_(std::move(folder)) {
    for (const std::string& name : names_in(folder_)) {
      const fs::path path = folder_ / name;
      if (path.filename().string().starts_with(kDraftPrefix)) ::unlink(path.c_str());
    }
    stale_ = own_files(folder_);
  }

  ~Replacement() {
    for (const auto& [draft, place] : drafts_) ::unlink(draft.c_str());
    for (const fs::path& subfolder : subfolders_) ::rmdir(subfolder.c_str());  // only if empty
  }

  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;

  void add(const std::string& name, std::string_view bytes) {
    const fs::path path = folder_ / name;
    stale_.erase(name);
    if (note_subfolder(name)) experiments::make_folder(path.parent_path());
    std::error_code absent;
    const fs::file_status old = fs::status(path, absent);
    if (fs::is_other(old)) return write_file(path, bytes);
    check_writable(path);
    const fs::path place = follow_links(path);
    const fs::path draft = place.parent_path() / concat(kDraftPrefix, drafts_.size(), ".tmp");
    try {
      write_file(draft, bytes);
    } catch (const IoError& error) {
      const std::string_view message = error.what();
      throw IoError(at({path.string()}, std::string(message.substr(message.rfind("cannot ")))));
    }
    drafts_.emplace_back(draft, place);
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), absent);
  }

  void commit() {
    for (const std::string& name : stale_) {
      note_subfolder(name);
      const fs::path& path = doomed_.emplace_back(folder_ / name);
      if (::access((path.parent_path() / ".").c_str(), W_OK) != 0) fail(path, "remove", errno);
    }
    if (doomed_.empty() && drafts_.empty()) return;
    if (const int error = switch_files_apart(); error != 0) fail(folder_, "replace", error);
    drafts_.clear();
  }

 private:
  bool note_subfolder(const fs::path& name) {
    return name.has_parent_path() && subfolders_.insert(folder_ / name.parent_path()).second;
  }

  [[noreturn]] static void fail(const fs::path& path, std::string_view verb, int error) {
    throw IoError(at({path.string()}, concat("cannot ", verb, " the old report: ",
                                             std::generic_category().message(error))));
  }

  // Gives errno, or 0. It allocates nothing, and so may follow a fork.
  int switch_files() const {
    for (const fs::path& path : doomed_) {
      if (::unlink(path.c_str()) != 0 && errno != ENOENT) return errno;
    }
    for (const auto& [draft, place] : drafts_) {
      if (std::rename(draft.c_str(), place.c_str()) != 0) return errno;
    }
    return 0;
  }

  // No system call renames several files. A process in a session of its own gets through them all,
  // even if this one is killed meanwhile.
  int switch_files_apart() const {
    const pid_t child = ::fork();
    if (child < 0) return switch_files();
    if (child == 0) {
      sigset_t all;
      ::sigfillset(&all);
      ::sigprocmask(SIG_BLOCK, &all, nullptr);
      ::setsid();
      ::_exit(switch_files());
    }
    int status = 0;
    while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
  }

  fs::path folder_;
  std::set<std::string> stale_;
  std::vector<fs::path> doomed_;
  std::vector<std::pair<fs::path, fs::path>> drafts_;  // each with its place
  std::set<fs::path> subfolders_;
};

}  // namespace

fs::path write_report(const Document& document, const fs::path& folder) {
  Replacement replacement(folder);
  std::string list;
  const auto add = [&](const std::string& name, const std::string& bytes) {
    replacement.add(name, bytes);
    list += list_entry(name, bytes);
  };
  for (const Section& section : document.sections) {
    for (const Table& table : section.tables) {
      add(file_of(table, ".csv"), table_csv(table));
      add(file_of(table, ".tex"), table_latex(table));
    }
    for (const Figure& figure : section.figures) {
      if (has_file(figure)) add(file_of(figure), figure_svg(figure));
    }
  }
  add(kPageFile, page_html(document));
  replacement.add(kListFile, list);
  replacement.commit();
  return folder / kPageFile;
}

void remove_report(const fs::path& folder) { Replacement(folder).commit(); }

}  // namespace chase::report
