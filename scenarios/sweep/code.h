#pragma once

#include <cstdint>
#include <functional>
#include <string>

// Hashes of the code that makes a sweep's rows. Hunters and prey are named as in a suite, with or
// without parameters.
namespace chase::sweep {

enum class Side : std::uint8_t { hunter, prey };

/// Of the executable, of Chase itself, and of each loaded library that is not the system's.
std::string program_code();

/// For an interpreter, whose other modules come and go: from now on the program is Chase alone, as
/// it is at this call.
void become_a_module();

/// Gives an interpreted hunter or prey a hash of its own, which `hash` takes when a sweep starts.
void declare_code(Side side, const std::string& name, std::function<std::string()> hash);

/// The declared hash; for a prey of Chase's, that of their sources; or else `program`.
std::string code_of(Side side, const std::string& name, const std::string& program);

/// What code_of() gives for each prey of Chase's.
std::string own_prey_code();

}  // namespace chase::sweep
