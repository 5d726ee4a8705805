#include "scenarios/sweep/sha256.h"

#include <array>

#include <fmt/format.h>
#include <openssl/sha.h>

namespace chase::sweep {

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  std::string text;
  for (const unsigned char byte : digest) text += fmt::format("{:02x}", byte);
  return text;
}

}  // namespace chase::sweep
