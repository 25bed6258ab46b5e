#include "elect/cli/config_file.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <sstream>

#include "elect/io/text/source.hpp"
#include "elect/support/error.hpp"
#include "elect/support/words.hpp"

namespace elect::cli {
namespace {

/// With each list on one line and no comments, which CLI11 would misread, and without what it cannot read at
/// all.
std::string plain_toml(const Source& source) {
  std::string text;
  Offset open_list = npos;
  source.for_each_line([&](std::string_view line) {
    char quote = 0;
    for (const char character : line) {
      if (character == '#' && quote != 0)
        source.fail(source.offset_of(line), "a value cannot hold '#'; give it on the command line");
      if (character == '#') break;
      if (character == '\\' && quote == '"')
        source.fail(source.offset_of(line), "escapes are not read; use 'single quotes'");
      if (quote == 0 ? character == '"' || character == '\'' : character == quote)
        quote = quote == 0 ? character : '\0';
      if (quote == 0 && character == '[') open_list = source.offset_of(line);
      if (quote == 0 && character == ']') open_list = npos;
      text += character;
    }
    if (quote != 0) source.fail(source.offset_of(line), "a quote is not closed");
    text += open_list != npos ? ' ' : '\n';
  });
  if (open_list != npos) source.fail(open_list, "a list is not closed");
  return text;
}

}  // namespace

GivenOptions read_config_file(const std::string& path, const Options& known) {
  std::istringstream text(plain_toml(Source::from_file(path)));
  GivenOptions given;
  for (const CLI::ConfigItem& item : CLI::ConfigTOML().from_config(text)) {
    std::string key = "--" + item.fullname();
    std::ranges::replace(key, '_', '-');
    const auto option = std::ranges::find_if(known, [&](const Option& one) {
      return std::ranges::any_of(split(one.names, ','), [&](std::string_view name) {
        return name == key || (one.repeatable && std::string(name) + 's' == key);
      });
    });
    if (option == known.end())
      throw InputError("{}: there is no option '{}'; keys are those of `node --help`, outside any section",
                       path, excerpt(item.fullname()));
    auto& words = given[std::string(option->long_name())];
    words.insert(words.end(), item.inputs.begin(), item.inputs.end());
    if (words.size() != 1 && !option->repeatable)
      throw InputError("{}: {} takes one value; put text in quotes", path, item.name);
    if (!option->value_name.empty()) continue;
    if (words[0] != "true" && words[0] != "false")
      throw InputError("{}: {} must be true or false", path, item.name);
    if (words[0] == "false") given.erase(std::string(option->long_name()));
  }
  return given;
}

}  // namespace elect::cli
