#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "scenarios/cli/commands.h"

// Shell completion. A shell's script knows no option: at each Tab it asks the program, as
// `PROGRAM __complete WORD... TYPED`.
namespace chase::cli {

/// What may follow the part of a word that has been typed.
struct Completions {
  enum class Kind : std::uint8_t {
    words,  ///< Each ends the word.
    parts,  ///< More may follow, as in a list.
    files,
    folders
  };

  Kind kind = Kind::words;
  std::vector<options::Suggestion> items{};  ///< They need not match what has been typed.
  std::size_t kept = 0;                      ///< The length of the word's start, which they follow.
};

/// For a word of a sub-command, which follows the words `before`.
Completions complete_word(const Syntax& syntax, const Words& before, std::string_view typed);

/// Answers a script with lines: the kind, the part of `typed` that stays, and then each item that
/// fits the rest, with its help after a tab. Users save the scripts, so this must not change.
void print_completions(const Completions& completions, std::string_view typed);

}  // namespace chase::cli
