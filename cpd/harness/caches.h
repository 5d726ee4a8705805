#pragma once

#include <cstddef>

namespace chase {

/// Pushes what earlier chases on a map of so many cells left out of the processor's caches, by
/// writing a buffer. That is twice the size of the last cache, unless the map is so small that its
/// data would be back there within the first chases.
void evict_caches(std::size_t cell_count);

}  // namespace chase
