#pragma once

#include "scenarios/cli/commands.h"

namespace chase::cli {

/// Gives a command the words after its name, and runs it, or prints its help if they ask for that.
ExitCode run_with_words(const std::string& name, Command& command, const Words& words);

}  // namespace chase::cli
