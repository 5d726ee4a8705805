#pragma once

#include <filesystem>

#include "cpd/support/input_file.h"
#include "cpd/support/shared_array.h"

namespace chase {

/// A file's bytes, mapped read-only, so that they are read on demand and shared between processes.
/// What cannot be mapped, such as a pipe, is read whole. Throws as read_file() does.
SharedArray<char> map_file(const std::filesystem::path& path);

/// The same for an input of which only the head has been seen. Throws past the format's size.
SharedArray<char> map_input(Input input, const FileFormat& format);

}  // namespace chase
