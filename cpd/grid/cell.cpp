#include "cpd/grid/cell.h"

#include <ostream>
#include <string>

namespace chase {

// The stream's locale might part thousands with a comma.
std::ostream& operator<<(std::ostream& out, Cell cell) {
  return out << std::to_string(cell.x).append(",").append(std::to_string(cell.y));
}

}  // namespace chase
