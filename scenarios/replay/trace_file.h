#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "cpd/harness/trace.h"

// Traces as gzipped lines of JSON; docs/formats.md has the format. Places are rounded to a
// twentieth of the smallest radius or finer, and headings to degrees.
namespace chase::replay {

inline constexpr std::uint32_t kTraceVersion = 2;

/// The most agents in a frame, and in all frames together. A browser holds little more.
inline constexpr std::uint64_t kMostAgents = 1'000'000;
inline constexpr std::uint64_t kMostPoses = 50'000'000;

/// The most frames in all takes together, and the most bytes in the line of the head or of a frame.
inline constexpr std::uint64_t kMostFrames = 5'000'000;
inline constexpr std::uint64_t kLongestLine = 64 << 20;

/// Both throw std::invalid_argument for a trace that check_trace() refuses, or that is too large.
std::string trace_bytes(const Trace& trace);
void write_trace(const std::filesystem::path& path, const Trace& trace);

/// Takes the file with or without gzip. Throws InputError if it is damaged, of a newer version or
/// too large.
Trace read_trace(const std::filesystem::path& path);

}  // namespace chase::replay
