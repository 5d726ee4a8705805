#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cpd/grid/cell.h"
#include "cpd/support/text.h"

namespace chase::cli {

/// What may follow the part of a word that has been typed.
struct Completions {
  enum class Kind : std::uint8_t {
    words,  ///< Each ends the word.
    parts,  ///< More may follow, as in a list.
    files,
    folders
  };
  struct Item {
    std::string text;
    std::string help{};
  };

  Kind kind = Kind::words;
  std::vector<Item> items{};  ///< They need not match what has been typed.
  std::size_t kept = 0;       ///< The length of the word's start, which they follow.
};
using Completer = std::function<Completions(std::string_view typed)>;

/// The name of a value or an operand also tells a shell how to complete it: "one|two" is a choice,
/// DIR a folder, and FILE a file, as is any other operand.
struct Option {
  std::string name;   ///< "output", or "output,o" with a short form.
  std::string value;  ///< How the help shows the value ("FILE"); empty for a switch.
                      ///< With "..." at its end, the option may be given many times;
                      ///< with ",...", its value is a list.
  std::string help;
  std::string fallback{};  ///< The default, if there is one.
  Completer complete{};
  bool required = false;

  std::string long_name() const { return name.substr(0, name.find(',')); }
  bool repeats() const { return value.ends_with("...") && !value.ends_with(",..."); }
};

/// What a sub-command takes, and its help.
struct Syntax {
  std::string name;
  std::vector<std::string>
      operands;  ///< The names of the words that it needs, such as "MAP"; "MAP..." repeats.
  std::string description;
  std::string example;  ///< Commands, a line each, that work in a checkout.
  std::vector<Option> options;
  Completer complete_operand{};
};

/// The syntax that `command` gives to CommandLine::parse(), found by starting it with a word that
/// no user can type. So the help, the parser and the completions cannot differ.
Syntax syntax_of(const std::function<void(const std::string& word)>& command);

/// A sub-command's words, parsed. Everything here throws std::invalid_argument for a usage error.
class CommandLine {
 public:
  /// Gives nothing if the words asked for help, which it has then printed.
  static std::optional<CommandLine> parse(const Syntax& syntax,
                                          const std::vector<std::string>& words);

  const std::vector<std::string>& operands() const { return operands_; }
  const std::string& operand(std::size_t index) const { return operands_.at(index); }

  /// Whether the user gave the option, and not just its default.
  bool has(const std::string& option) const { return given_.contains(option); }

  /// The option's value, or its default. With neither, it is reported as missing.
  const std::string& text(const std::string& option) const;

  /// Every value of an option that repeats, in order.
  std::vector<std::string> all(const std::string& option) const;

  std::string text_or_empty(const std::string& option) const {
    return has(option) ? text(option) : "";
  }

  std::uint64_t count(const std::string& option, std::uint64_t least = 0,
                      std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) const;

  double number(const std::string& option, double least, double most) const;

  /// "X,Y".
  Cell cell(const std::string& option) const;

  /// The items between commas, none of them empty.
  std::vector<std::string> list(const std::string& option) const;

  template <class Value>
  Value choice(const std::string& option,
               const std::vector<std::pair<std::string, Value>>& choices) const {
    std::vector<std::string> names;
    for (const auto& [name, value] : choices) {
      if (name == text(option)) return value;
      names.push_back(name);
    }
    reject(option, unknown_name("value", text(option), names));
  }

  /// Refuses the line if it has both options.
  void exclusive(const std::string& one, const std::string& other) const;

  [[noreturn]] static void reject(const std::string& option, const std::string& cause);

 private:
  std::vector<std::string> operands_;
  std::multimap<std::string, std::string> given_;
  std::map<std::string, std::string> fallbacks_;
};

}  // namespace chase::cli
