#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace chase::fuzz {

/// Changes some bytes, and perhaps their number.
using Damage = std::function<void(std::string& bytes)>;

/// One parser, and some use of what it returns.
struct Target {
  std::string name;

  /// May refuse the bytes with an InputError. Any other exception is a finding.
  std::function<void(const std::string& bytes)> read;

  /// Inputs that `read` accepts.
  std::vector<std::string> seeds;

  /// For a format with checksums, which plain damage would never get past: damages a part of the
  /// file, chosen by `draw`, and makes the checksums fit.
  std::function<void(std::string& file, unsigned draw, const Damage& damage)> damage_within{};
};

std::vector<Target> line_targets();
std::vector<Target> binary_targets();
std::vector<Target> document_targets();

const std::vector<Target>& all_targets();

/// False if the parser refused the bytes, as it should refuse any: with an InputError.
bool accepts(const Target& target, const std::string& bytes);

/// Reports a finding unless a property of a parsed value holds.
void insist(bool holds, std::string_view property);

/// Writes a file into a folder of this process, for the parsers that take a path.
std::filesystem::path scratch_file(const std::string& name, std::string_view bytes);

/// The bytes of a file of the checkout.
std::string shipped(const std::string& path);

/// Those of each file of a folder of the checkout whose name ends so, in the order of their names.
std::vector<std::string> all_shipped(const std::string& folder, std::string_view ending);

}  // namespace chase::fuzz
