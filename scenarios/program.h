#pragma once

namespace chase {

/// The whole `chase` program, for a `main` that has first added its own hunters or prey to the
/// registries. It prints, and returns the exit code. Meanwhile it handles the signals that have no
/// handler of yours.
int run_program(int argc, const char* const* argv);

}  // namespace chase
