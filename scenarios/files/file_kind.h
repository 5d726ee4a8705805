#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>

#include "cpd/support/input_file.h"

// A reader that is given another reader's file would word a fault in it, which invites the user to
// break a sound file. So a command first asks what its file is.
namespace chase::experiments {

enum class FileKind : std::uint8_t { map, scenario, graph, database, scene, suite, trace, rows };
using FileKinds = std::initializer_list<FileKind>;

/// A map, a scenario, a graph or a database: by the file's content, or failing that by its name, so
/// that the right reader words the error.
FileKind likely_kind(const Input& input);

/// Throws InputError, with the command that takes it, for a file that is evidently of another kind.
void expect_kind(const Input& input, FileKinds kinds);

/// Passes over all but a regular file, since a pipe can be read only once.
void expect_kind(const std::filesystem::path& path, FileKind kind);

}  // namespace chase::experiments
