#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cpd/harness/registry.h"
#include "scenarios/cli/command_line.h"
#include "scenarios/cli/commands.h"

// Shell completion. A shell's script knows no option: at each Tab it asks the program, as
// `PROGRAM __complete WORD... TYPED`.
namespace chase::cli {

/// `chase completion`, in a program of this name.
ExitCode completion_command(const std::string& program, const Words& words);

/// For a word of a sub-command, which follows the words `before`.
Completions complete_word(const Syntax& syntax, const Words& before, std::string_view typed);

/// For the ":KEY=VALUE" settings that follow an algorithm's name; `typed` starts with that name.
Completions complete_parameter(const std::vector<Parameter>& parameters, std::string_view typed);

/// For an algorithm of a registry with its parameters, or for the last of a list of them.
template <class Product, class Context>
Completer completer_of(const Registry<Product, Context>& registry) {
  return [&registry](std::string_view typed) {
    const std::size_t start = typed.rfind(',') + 1;
    const std::string_view last = typed.substr(start);
    const std::size_t colon = last.find(':');
    Completions found{Completions::Kind::parts};
    for (const auto& entry : registry.entries()) {
      if (colon == std::string_view::npos) {
        found.items.push_back({entry.name, entry.summary});
      } else if (entry.name == last.substr(0, colon)) {
        found = complete_parameter(entry.parameters, last);
      }
    }
    found.kept += start;
    return found;
  };
}

/// Answers a script with lines: the kind, the part of `typed` that stays, and then each item that
/// fits the rest, with its help after a tab. Users save the scripts, so this must not change.
void print_completions(const Completions& completions, std::string_view typed);

}  // namespace chase::cli
