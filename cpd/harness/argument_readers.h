#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cpd/harness/parameters.h"

namespace chase {

/// An optional key of a scene that names a file which its runs read.
Parameter input_file_parameter(std::string name, std::string help);

/// The files that the arguments name for reading.
std::vector<std::filesystem::path> input_files(const Arguments& arguments);

/// Throws std::invalid_argument if a parameter would refuse its own default.
void check_default(std::string_view owner, const Parameter& parameter);

/// Reads settings such as "eps=3", and gives the other parameters their defaults. Throws
/// std::invalid_argument, with `owner` in the message.
Arguments parse_arguments(std::string_view owner, std::span<const Parameter> parameters,
                          std::span<const std::string_view> settings);

/// The same from a table, which may also hold `other_keys`. Throws what Setting::fail() throws.
Arguments read_arguments(const Setting& table, std::span<const Parameter> parameters,
                         std::vector<std::string> other_keys = {});

}  // namespace chase
