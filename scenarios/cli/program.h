#pragma once

#include <functional>
#include <string>

#include "scenarios/cli/commands.h"

namespace chase::cli {

using CommandFunction = std::function<ExitCode(const Words&)>;

/// The whole `chase` program, given the words after its name. Returns the exit code.
int run_program(const Words& words, const std::string& name = "chase");

/// The same for the arguments of `main`.
int run_main(int argc, const char* const* argv);

/// Runs a command, and turns what it throws, and signals, into a message and an exit code.
int run_guarded(const CommandFunction& command, const Words& words);

}  // namespace chase::cli
