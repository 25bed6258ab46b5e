#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <memory>

#include "elect/cli/arguments.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/graph/generators.hpp"
#include "elect/io/formats.hpp"
#include "elect/support/error.hpp"
#include "elect/support/text.hpp"

namespace elect::cli {
namespace {

/// What an option's value may be.
struct Offer {
  std::string words;  ///< Between spaces. None needs quoting.
  bool files = false;
};

/// The names in "a:N, b:N,M" or "a (.x .y), b (.z)", each with the suffix.
std::string names_in(std::string_view list, std::string_view suffix) {
  std::string names;
  for (std::size_t comma = 0; comma != list.npos; list.remove_prefix(comma == list.npos ? 0 : comma + 2)) {
    names += fmt::format("{}{} ", list.substr(0, list.find_first_of(": ")), suffix);
    comma = list.find(", ");
  }
  return names;
}

Offer offer_for(const Option& option, const Catalog& catalog) {
  if (option.names == "-a,--algorithm") {
    Offer offer;
    for (const Algorithm& algorithm : catalog) {
      // Shells evaluate these words again.
      if (shell_word(algorithm.name) == algorithm.name) offer.words += algorithm.name + ' ';
    }
    return offer;
  }
  if (option.names == "--format") return {names_in(format_list(), "")};
  if (option.names == "network")
    return {names_in(generator_list(), option.value_name == "NET" ? ":" : ""), true};
  if (option.value_name == "SHELL") return {"bash zsh fish"};
  constexpr std::string_view paths[] = {"FROM", "PATH", "PROGRAM", "SCRIPT", "TRACE"};
  return {"", option.is_output() || std::ranges::count(paths, option.value_name) > 0};
}

std::string one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return text;
}

struct Completer {
  const std::vector<Command>& commands;
  const Catalog& catalog;
  std::string program;

  std::string function_name() const {
    std::string name = '_' + program;
    std::ranges::replace_if(name, [](unsigned char character) { return std::isalnum(character) == 0; }, '_');
    return name;
  }

  std::string bash_cases(const Command& command) const {
    std::string cases;
    std::string names = "--help";
    Offer argument;
    const auto settings = [](const Offer& offer) {
      return fmt::format("words='{}' files={}", trim(offer.words), offer.files);
    };
    for (const Option& option : command.options) {
      if (option.is_argument()) {
        argument = offer_for(option, catalog);
        continue;
      }
      for (const std::string_view name : split(option.names, ',')) {
        names += fmt::format(" {}", name);
        if (option.value_name.empty()) continue;
        cases +=
            fmt::format("    '{} {} '*) {} ;;\n", command.name, name, settings(offer_for(option, catalog)));
      }
    }
    return cases + fmt::format("    '{0} '*' -'*) words='{1}' ;;\n    '{0} '*) {2} ;;\n", command.name, names,
                               settings(argument));
  }

  std::string bash() const {
    std::string cases;
    std::string names;
    for (const Command& command : commands) {
      names += command.name + ' ';
      cases += bash_cases(command);
    }
    return fmt::format(R"sh({0}() {{
  local current=$2 previous=$3 words='' files=false
  COMPREPLY=()
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  [[ $previous == : || ${{COMP_WORDS[COMP_CWORD]}} == : ]] && return
  ((COMP_CWORD == 1)) && words='{2}--help --version'
  ((COMP_CWORD > 1)) && case "${{COMP_WORDS[1]}} $previous $current" in
{3}  esac
  $files && mapfile -t COMPREPLY < <(compgen -f -- "$current")
  if ((${{#COMPREPLY[@]}})); then
    compopt -o filenames
  else
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    [[ ${{COMPREPLY[0]-}} != *: ]] || compopt -o nospace
  fi
}}
complete -F {0} -- {1}
)sh",
                       function_name(), shell_word(program), names, cases);
  }

  static std::string zsh_action(const Offer& offer) {
    if (offer.words.empty()) return offer.files ? "_files" : " ";
    if (!offer.files) return fmt::format("({})", trim(offer.words));
    return fmt::format(R"({{_files; compadd -S "" {}}})", trim(offer.words));
  }

  std::string zsh_specifications(const Option& option) const {
    std::string help;
    for (const char character : one_line(option.help)) {
      if (character == '[' || character == ']' || character == ':') help += '\\';
      help += character;
    }
    const std::string action = zsh_action(offer_for(option, catalog));
    if (option.is_argument()) return " \\\n      " + shell_word(fmt::format(":{}:{}", option.names, action));
    std::string lines;
    for (const std::string_view name : split(option.names, ',')) {
      std::string specification = fmt::format("{}{}", option.repeatable ? "*" : "", name);
      specification += option.value_name.empty()
                           ? fmt::format("[{}]", help)
                           : fmt::format("{}[{}]:value:{}", name.starts_with("--") ? "=" : "", help, action);
      lines += " \\\n      " + shell_word(specification);
    }
    return lines;
  }

  std::string zsh() const {
    std::string summaries;
    std::string cases;
    for (const Command& command : commands) {
      summaries += fmt::format("    {}\n", shell_word(command.name + ':' + command.summary));
      cases += fmt::format("    {}) _arguments --help", command.name);
      for (const Option& option : command.options) cases += zsh_specifications(option);
      cases += " ;;\n";
    }
    return fmt::format(R"sh(#compdef {1}
{0}() {{
  local -a summaries=(
{2}  )
  if ((CURRENT == 2)); then
    _describe command summaries || compadd -- --help --version
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{3}  esac
}}
# Loaded from fpath, this file is the function's first call.
if [[ $funcstack[1] == {0} ]]; then {0} "$@"; else compdef {0} {1}; fi
)sh",
                       function_name(), shell_word(program), summaries, cases);
  }

  std::string fish_arguments(const Option& option) const {
    std::string line;
    if (!option.is_argument()) {
      for (const std::string_view name : split(option.names, ','))
        line += fmt::format(" -{} {}", name[1] == '-' ? 'l' : 's', name.substr(name.find_first_not_of('-')));
      line += " -d " + shell_word(one_line(option.help));
      if (!option.value_name.empty()) line += " -r";
    }
    const Offer offer = offer_for(option, catalog);
    if (!offer.words.empty()) line += fmt::format(" -a '{}'", trim(offer.words));
    return line + (offer.files ? " -F" : " -f");
  }

  std::string fish() const {
    const std::string complete = "complete -c " + shell_word(program);
    std::string script = complete + " -l help\n" + complete + " -n __fish_use_subcommand -l version\n";
    for (const Command& command : commands) {
      script += fmt::format("{} -n __fish_use_subcommand -f -a {} -d {}\n", complete, command.name,
                            shell_word(command.summary));
      for (const Option& option : command.options) {
        script += fmt::format("{} -n '__fish_seen_subcommand_from {}'{}\n", complete, command.name,
                              fish_arguments(option));
      }
    }
    return script;
  }

  std::string script_for(const std::string& shell) const {
    if (shell == "bash") return bash();
    if (shell == "zsh") return zsh();
    if (shell == "fish") return fish();
    throw InputError("the shell must be bash, zsh or fish, not '{}'", shell);
  }
};

}  // namespace

Command completion_command(const std::vector<Command>& commands) {
  const auto shell = std::make_shared<std::string>();
  return {"completion",
          "Print the script that completes these commands in a shell",
          {text_option("shell", "SHELL", "bash, zsh or fish", *shell)},
          [&commands, shell](const Program& program) {
            const std::string name = std::filesystem::path(program.name).filename();
            emit(Completer{commands, program.catalog, one_line(name)}.script_for(*shell));
            return Exit::done;
          }};
}

}  // namespace elect::cli
