#include "scenarios/cli/completion.h"

#include <algorithm>
#include <array>
#include <set>

#include "completion_scripts.h"
#include "scenarios/cli/output.h"

namespace chase::cli {
namespace {

const Option* option_spelt(const Syntax& syntax, std::string_view flag) {
  for (const Option& option : syntax.options) {
    const bool is_short =
        flag.size() == 2 && flag[0] == '-' && option.name.ends_with(concat(',', flag[1]));
    if (is_short || flag == concat("--", option.long_name())) return &option;
  }
  return nullptr;
}

// What the words of a line, which may be unfinished or wrong, have said so far.
struct LineSoFar {
  LineSoFar(const Syntax& syntax, const Words& words) {
    for (const std::string_view word : words) {
      if (std::exchange(awaits_value, nullptr) != nullptr) continue;
      if (options_ended || !word.starts_with('-') || word == "-") {
        ++operands;
      } else if (word == "--") {
        options_ended = true;
      } else if (const Option* option = option_spelt(syntax, word.substr(0, word.find('=')))) {
        given.insert(option);
        if (!option->value.empty() && word.find('=') == std::string_view::npos)
          awaits_value = option;
      }
    }
  }

  std::size_t operands = 0;
  std::set<const Option*> given;
  const Option* awaits_value = nullptr;
  bool options_ended = false;
};

Completions complete_by_name(std::string_view name, Completions::Kind otherwise) {
  if (name.starts_with("FILE")) return {Completions::Kind::files};
  if (name.starts_with("DIR")) return {Completions::Kind::folders};
  if (name.find('|') == std::string_view::npos) return {otherwise};
  Completions choices;
  for (const std::string_view choice : split(name, '|')) {
    if (choice == lower_case(choice)) choices.items.push_back({std::string(choice)});  // not "N"
  }
  return choices;
}

Completions complete_value(const Option& option, std::string_view typed) {
  if (option.complete) return option.complete(typed);
  return complete_by_name(option.value, Completions::Kind::words);
}

Completions complete_flag(const Syntax& syntax, const LineSoFar& line, std::string_view typed) {
  if (const std::size_t sign = typed.find('='); sign != std::string_view::npos) {
    const Option* const option = option_spelt(syntax, typed.substr(0, sign));
    Completions value =
        option != nullptr ? complete_value(*option, typed.substr(sign + 1)) : Completions{};
    value.kept += sign + 1;
    return value;
  }
  Completions flags;
  for (const Option& option : syntax.options) {
    if (line.given.contains(&option) && !option.repeats()) continue;
    flags.items.push_back({concat("--", option.long_name()), option.help});
  }
  flags.items.push_back({"--help", "show this help"});
  return flags;
}

// The name goes into a script, where it must be one plain word.
void check_program_name(const std::string& name) {
  const auto is_plain = [](char letter) {
    return std::string_view("abcdefghijklmnopqrstuvwxyz0123456789._+-").find(letter) !=
           std::string_view::npos;
  };
  if (name.empty() || name.front() == '-' || !std::ranges::all_of(lower_case(name), is_plain)) {
    CommandLine::reject("name",
                        concat("expected letters, digits and ._+-, but found ", quote(name)));
  }
}

}  // namespace

ExitCode completion_command(const std::string& program, const Words& words) {
  const auto line =
      CommandLine::parse({"completion",
                          {"bash|zsh|fish"},
                          "Prints a script that completes commands, options, hunters, prey and "
                          "files. To load it, put\n"
                          "one of these lines in the shell's start-up file:\n\n"
                          "  source <(chase completion bash)    # ~/.bashrc\n"
                          "  source <(chase completion zsh)     # ~/.zshrc, after compinit\n"
                          "  chase completion fish | source     # ~/.config/fish/config.fish",
                          "chase completion bash > chase.bash",
                          {{"name", "NAME", "the command to complete", program}}},
                         words);
  if (!line) return ExitCode::done;
  const Words shells{"bash", "zsh", "fish"};
  constexpr std::array kScripts{kCompletionBash, kCompletionZsh, kCompletionFish};
  const auto shell = std::ranges::find(shells, line->operand(0));
  if (shell == shells.end())
    throw std::invalid_argument(unknown_name("shell", line->operand(0), shells));
  const std::string& name = line->text("name");
  check_program_name(name);
  constexpr std::string_view kGap = "PROGRAM";
  std::string script(kScripts.at(shell - shells.begin()));
  for (std::size_t at = 0; (at = script.find(kGap, at)) != std::string::npos; at += name.size()) {
    script.replace(at, kGap.size(), name);
  }
  print(script);
  return ExitCode::done;
}

Completions complete_word(const Syntax& syntax, const Words& before, std::string_view typed) {
  const LineSoFar line(syntax, before);
  if (line.awaits_value != nullptr) return complete_value(*line.awaits_value, typed);
  const Words& operands = syntax.operands;
  const bool takes_operand =
      line.operands < operands.size() || (!operands.empty() && operands.back().ends_with("..."));
  if (!line.options_ended && (typed.starts_with('-') || !takes_operand)) {
    return complete_flag(syntax, line, typed);
  }
  if (!takes_operand) return {};
  if (syntax.complete_operand) return syntax.complete_operand(typed);
  return complete_by_name(operands[std::min(line.operands, operands.size() - 1)],
                          Completions::Kind::files);
}

Completions complete_parameter(const std::vector<Parameter>& parameters, std::string_view typed) {
  const std::size_t start = typed.rfind(':') + 1;
  Completions found{.kind = Completions::Kind::parts, .kept = start};
  for (const Parameter& parameter : parameters) {
    const std::string key = parameter.name + "=";
    if (typed.substr(start).starts_with(key)) {
      if (parameter.is_path) return {.kind = Completions::Kind::files, .kept = start + key.size()};
      found = {.kind = Completions::Kind::parts, .kept = start + key.size()};
      for (const std::string& choice : parameter.choices) found.items.push_back({choice});
      return found;
    }
    if (typed.find(concat(':', key)) == std::string_view::npos)
      found.items.push_back({key, parameter.help});
  }
  return found;
}

void print_completions(const Completions& completions, std::string_view typed) {
  constexpr std::array kKinds{"words", "parts", "files", "folders"};
  if (typed.find('\n') != std::string_view::npos) return;
  print(concat(kKinds.at(static_cast<std::size_t>(completions.kind)), '\n',
               typed.substr(0, completions.kept), '\n'));
  for (const auto& [text, help] : completions.items) {
    if (!text.starts_with(typed.substr(completions.kept))) continue;
    print(concat(text, '\t', help.substr(0, help.find('\n')), '\n'));
  }
}

}  // namespace chase::cli
