#pragma once

#include <cstdint>
#include <filesystem>

#include "cpd/harness/setting.h"

namespace chase::experiments {

/// Runs a scene of agents, and writes where each one is at each step, in PedPy's columns. A name
/// that ends in ".csv" gets a table, and any other PedPy's own text. Throws what Setting::fail()
/// throws, and IoError.
void write_trajectories(const std::filesystem::path& path, const Setting& scene, std::uint64_t seed,
                        unsigned threads);

}  // namespace chase::experiments
