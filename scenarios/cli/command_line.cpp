#include "scenarios/cli/command_line.h"

#include <algorithm>
#include <stdexcept>

#include <boost/program_options.hpp>

#include "scenarios/cli/output.h"

namespace chase::cli {
namespace {

namespace po = boost::program_options;

constexpr std::string_view kSyntaxQuery("\0", 1);

struct SyntaxAnswer {
  Syntax syntax;
};

bool may_repeat(const Syntax& syntax, const std::string& name) {
  const auto option = std::ranges::find(syntax.options, name, &Option::long_name);
  return option != syntax.options.end() && option->repeats();
}

po::options_description describe(const Syntax& syntax) {
  constexpr unsigned kLineLength = 100;
  po::options_description description("Options", kLineLength);
  for (const Option& option : syntax.options) {
    const std::string help =
        option.help + (option.fallback.empty() ? "" : " (default: " + option.fallback + ")");
    if (option.value.empty()) {
      description.add_options()(option.name.c_str(), help.c_str());
    } else {
      description.add_options()(option.name.c_str(),
                                po::value<std::string>()->value_name(option.value), help.c_str());
    }
  }
  description.add_options()("help,h", "show this help");
  return description;
}

std::string usage(const Syntax& syntax) {
  std::string text = "chase " + syntax.name;
  for (const std::string& operand : syntax.operands) text += " " + operand;
  for (const Option& option : syntax.options) {
    const bool is_short = option.name != option.long_name();
    const std::string flag = is_short ? concat('-', option.name.back()) : concat("--", option.name);
    if (option.required) text += concat(' ', flag, ' ', option.value);
  }
  return text + " [OPTIONS]";
}

void print_help(const Syntax& syntax, const po::options_description& description) {
  print(concat("Usage: ", usage(syntax), "\n\n", syntax.description, "\n\n", description,
               "\nExample:\n"));
  for (const std::string_view line : split(syntax.example, '\n'))
    print(concat("  ", trim(line), '\n'));
}

void check_whole(const Syntax& syntax, const CommandLine& line) {
  const auto refuse = [&](const std::string& cause) {
    throw std::invalid_argument(concat(cause, "; usage: ", usage(syntax)));
  };
  const std::size_t wanted = syntax.operands.size();
  const std::size_t given = line.operands().size();
  const bool repeats = wanted > 0 && syntax.operands.back().ends_with("...");
  if (given < wanted) refuse(syntax.operands[given] + " is missing");
  if (given > wanted && !repeats) refuse(concat("unexpected ", quote(line.operand(wanted))));
  for (const Option& option : syntax.options) {
    const std::string name = option.long_name();
    if (option.required && !line.has(name)) refuse(concat("--", name, " is missing"));
  }
}

std::vector<po::option> tokenize(const Syntax& syntax, const po::options_description& description,
                                 const std::vector<std::string>& words) {
  // A script that relied on an abbreviation would break when a new option shared it.
  constexpr int kStyle = po::command_line_style::default_style &
                         ~static_cast<int>(po::command_line_style::allow_guessing);
  try {
    return po::command_line_parser(words).options(description).style(kStyle).run().options;
  } catch (const po::unknown_option& error) {
    std::vector<std::string> names{"--help"};
    for (const Option& option : syntax.options) names.push_back("--" + option.long_name());
    const std::string typed = error.get_option_name().substr(0, error.get_option_name().find('='));
    throw std::invalid_argument(unknown_name("option", typed, names));
  } catch (const po::error& error) {
    throw std::invalid_argument(error.what());
  }
}

}  // namespace

Syntax syntax_of(const std::function<void(const std::string& word)>& command) {
  try {
    command(std::string(kSyntaxQuery));
  } catch (const SyntaxAnswer& answer) {
    return answer.syntax;
  }
  throw std::logic_error("a command did not parse its words");
}

std::optional<CommandLine> CommandLine::parse(const Syntax& syntax,
                                              const std::vector<std::string>& words) {
  if (words.size() == 1 && words.front() == kSyntaxQuery) throw SyntaxAnswer{syntax};
  const po::options_description description = describe(syntax);
  CommandLine line;
  for (const po::option& token : tokenize(syntax, description, words)) {
    const std::string value = token.value.empty() ? "" : token.value.front();
    if (token.position_key >= 0) {
      line.operands_.push_back(value);
    } else if (value.starts_with("--") || (!token.value.empty() && value.empty())) {
      reject(token.string_key, "its value is missing");
    } else if (line.has(token.string_key) && !may_repeat(syntax, token.string_key)) {
      reject(token.string_key, "it is given twice");
    } else {
      line.given_.emplace(token.string_key, value);
    }
  }
  if (line.has("help")) {
    print_help(syntax, description);
    return std::nullopt;
  }
  check_whole(syntax, line);
  for (const Option& option : syntax.options) {
    if (!option.fallback.empty()) line.fallbacks_.emplace(option.long_name(), option.fallback);
  }
  return line;
}

const std::string& CommandLine::text(const std::string& option) const {
  if (has(option)) return given_.find(option)->second;
  if (!fallbacks_.contains(option)) throw std::invalid_argument("--" + option + " is missing");
  return fallbacks_.at(option);
}

std::vector<std::string> CommandLine::all(const std::string& option) const {
  std::vector<std::string> values;
  for (const auto& [name, value] : given_) {
    if (name == option) values.push_back(value);
  }
  return values;
}

std::uint64_t CommandLine::count(const std::string& option, std::uint64_t least,
                                 std::uint64_t most) const {
  const auto value = parse_number<std::uint64_t>(text(option));
  if (value && *value >= least && *value <= most) return *value;
  const bool capped = most != std::numeric_limits<std::uint64_t>::max();
  reject(option,
         concat("expected a whole number from ", least, capped ? concat(" to ", most) : " up",
                ", but found ", quote(text(option))));
}

double CommandLine::number(const std::string& option, double least, double most) const {
  const auto value = parse_number<double>(text(option));
  if (value && *value >= least && *value <= most) return *value;
  reject(option, concat("expected a number from ", least, " to ", most, ", but found ",
                        quote(text(option))));
}

Cell CommandLine::cell(const std::string& option) const {
  const auto parts = split(text(option), ',');
  const auto x = parse_number<std::int32_t>(trim(parts.front()));
  const auto y = parse_number<std::int32_t>(trim(parts.back()));
  if (parts.size() == 2 && x && y) return {*x, *y};
  reject(option, "expected a cell as X,Y, but found " + quote(text(option)));
}

std::vector<std::string> CommandLine::list(const std::string& option) const {
  std::vector<std::string> items;
  for (const std::string_view item : split(text(option), ',')) {
    if (trim(item).empty()) reject(option, "the list has an empty item: " + quote(text(option)));
    items.emplace_back(trim(item));
  }
  return items;
}

void CommandLine::exclusive(const std::string& one, const std::string& other) const {
  if (has(one) && has(other)) reject(one, "it cannot be combined with --" + other);
}

void CommandLine::reject(const std::string& option, const std::string& cause) {
  throw std::invalid_argument(concat("--", option, ": ", cause));
}

}  // namespace chase::cli
