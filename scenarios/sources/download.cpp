#include <algorithm>
#include <array>
#include <exception>
#include <filesystem>
#include <memory>
#include <utility>

#include <curl/curl.h>
#include <fmt/format.h>

#include "cpd/support/error.h"
#include "cpd/support/input_file.h"
#include "cpd/support/message.h"
#include "cpd/support/text.h"
#include "scenarios/sources/map_sets.h"

namespace chase::sources {
namespace {

constexpr std::size_t kMostBytes = 128 * kMiB;
constexpr long kPatienceSeconds = 30;

struct Transfer {
  CURL* handle;
  const std::string& url;
  const Progress& progress;
  std::string bytes{};
  std::exception_ptr error{};  // which must not pass through libcurl

  void take(std::string_view more) {
    curl_off_t total = 0;
    curl_easy_getinfo(handle, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &total);
    if (std::cmp_greater(total, kMostBytes) || bytes.size() + more.size() > kMostBytes) {
      throw IoError(at({url}, "it is over " + size_text(kMostBytes)));
    }
    bytes.reserve(total > 0 ? total : kMostBytes);  // doubling would hold it twice
    bytes += more;
    if (progress && total >= static_cast<curl_off_t>(bytes.size())) progress(bytes.size(), total);
  }
};

std::size_t receive(char* data, std::size_t /*one*/, std::size_t count, void* context) {
  auto& transfer = *static_cast<Transfer*>(context);
  try {
    transfer.take({data, count});
    return count;
  } catch (...) {
    transfer.error = std::current_exception();
    return 0;
  }
}

// Users type a mirror's folder as it is named, but libcurl refuses a space, and takes '#', '?' and
// '%' for a URL's own. A '%' starts an escape unless the file is there under that very name.
std::string escaped_url(const std::string& url) {
  std::string_view special = " ";
  if (lower_case(url).starts_with("file://")) {
    const std::string path = url.substr(std::min(url.find('/', url.find('/') + 2), url.size()));
    std::error_code absent;
    special = std::filesystem::exists(path, absent) ? " #?%" : " #?";
  }
  std::string escaped;
  for (const char letter : url) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool plain = byte >= ' ' && special.find(letter) == std::string_view::npos;
    escaped += plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return escaped;
}

}  // namespace

std::string download(const std::string& url, const Progress& progress) {
  const std::unique_ptr<CURL, void (*)(CURL*)> owner(curl_easy_init(), curl_easy_cleanup);
  if (!owner) throw IoError("cannot start libcurl");
  CURL* const curl = owner.get();
  Transfer transfer{curl, url, progress};
  std::array<char, CURL_ERROR_SIZE> reason{};
  curl_easy_setopt(curl, CURLOPT_URL, escaped_url(url).c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https,file");
  curl_easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "chase");
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kPatienceSeconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, kPatienceSeconds);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, reason.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  const CURLcode result = curl_easy_perform(curl);
  if (transfer.error) std::rethrow_exception(transfer.error);
  if (result == CURLE_OK) return std::move(transfer.bytes);
  const std::string cause = reason.front() != 0 ? reason.data() : curl_easy_strerror(result);
  throw IoError(at({url}, "cannot download: " + cause));
}

}  // namespace chase::sources
