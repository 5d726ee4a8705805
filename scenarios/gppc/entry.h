#pragma once

#include <cstdint>
#include <string>
#include <vector>

// An entry for the Grid-based Path Planning Competition; see docs/reference/library.md. The
// competition fixes these names and types, so that they link with its own main program.
// NOLINTBEGIN(readability-identifier-naming)
namespace GPPC {

struct xyLoc {
  std::int16_t x;
  std::int16_t y;
};

}  // namespace GPPC

void PreprocessMap(const std::vector<bool>& bits, int width, int height,
                   const std::string& filename);

/// The result lasts until the next call.
void* PrepareForSearch(const std::vector<bool>& bits, int width, int height,
                       const std::string& filename);

/// Gives the ends and the turns of a shortest path; nothing for equal or unconnected cells.
bool GetPath(void* data, GPPC::xyLoc start, GPPC::xyLoc goal, std::vector<GPPC::xyLoc>& path);

std::string GetName();
// NOLINTEND(readability-identifier-naming)
