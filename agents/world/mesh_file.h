#pragma once

#include "agents/world/world_plan.h"
#include "cpd/harness/setting.h"
#include "cpd/support/input_file.h"

namespace chase::agents {

inline constexpr std::size_t kMostTriangles = 1'000'000;

/// Reads a [[world.mesh]] and its Wavefront OBJ file. Throws InputError, with the line and the
/// cause, if the file is broken.
Mesh read_mesh(const Setting& table);

/// The same with `input` in place of the table's file.
Mesh parse_mesh(Input input, const Setting& table = {});

}  // namespace chase::agents
