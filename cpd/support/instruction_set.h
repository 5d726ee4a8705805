#pragma once

#include <string>
#include <string_view>
#include <vector>

// The vector instructions of the builder, the lookups and the router. Every set gives the same
// answers and the same files.
namespace chase {

/// Those that both this processor and this build have, widest first: "avx512", "avx2", and always
/// "portable", which needs nothing beyond the compiler's target. On Arm64 that includes NEON.
std::vector<std::string> instruction_sets();

/// The one in use: the last that was chosen, or else the one that the environment variable
/// CHASE_INSTRUCTION_SET names, or else the widest. If the variable names one that is lacking, this
/// throws std::invalid_argument, and so does making a database or a router.
std::string_view instruction_set();

/// Chooses for the whole process. A database or a router keeps the set that it was made or opened
/// with. Throws std::invalid_argument unless the name is one of instruction_sets().
void use_instruction_set(std::string_view name);

}  // namespace chase
