#include "elect/io/fault_script.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "elect/catalog/fault_form.hpp"
#include "elect/io/text/source.hpp"
#include "elect/support/text.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

using Words = std::vector<std::string_view>;

/// A statement ends at a semicolon or a line end.
std::vector<Words> split_statements(const Source& source) {
  std::vector<Words> statements(1);
  for (std::string_view rest = source.text(); !rest.empty();) {
    // Within a statement, #1 is a name.
    if (rest[0] == '#' && (statements.back().empty() || rest.size() == 1 || ends_script_word(rest[1]))) {
      take_while(rest, [](char c) { return c != '\n'; });
    } else if (rest[0] == '"') {
      const std::size_t close = rest.find_first_of("\"\n", 1);
      if (close == rest.npos || rest[close] != '"')
        source.fail(source.offset_of(rest), "a quote is not closed");
      statements.back().push_back(rest.substr(1, close - 1));
      rest.remove_prefix(close + 1);
    } else if (!ends_script_word(rest[0])) {
      statements.back().push_back(take_while(rest, [](char c) { return !ends_script_word(c); }));
    } else {
      if ((rest[0] == ';' || rest[0] == '\n') && !statements.back().empty()) statements.emplace_back();
      rest.remove_prefix(1);
    }
    if (statements.size() > max_faults + 1)
      throw InputError("{} has more than {}", source.name(), counted(max_faults, "fault"));
  }
  if (statements.back().empty()) statements.pop_back();
  return statements;
}

Fault parse_statement(const Words& words, std::span<const NodeIndex> found) {
  const std::optional<double> time = parse_number(words[0]);
  if (!time || !is_fault_time(*time) || words.size() < 2) {
    throw InputError("'{}' is not a time from 0 to 1e12 and a fault, as in: 10 crash leader",
                     excerpt(fmt::to_string(fmt::join(words, " "))));
  }
  Fault fault{std::abs(*time), parse_fault_kind(words[1]), {found.begin() + 2, found.end()}};
  for (std::size_t i = 2; i < words.size(); ++i) {
    if (found[i] != no_node || same_word(words[i], "leader")) continue;
    throw InputError(
        "no node is named '{}'; end each fault with a semicolon or a line end, and put a name with spaces in "
        "\"double quotes\"",
        excerpt(words[i]));
  }
  require_well_formed(fault);
  return fault;
}

}  // namespace

std::vector<Fault> read_fault_script(const std::string& script, const std::string& encoding,
                                     const Network& network) {
  std::error_code no_such_file;
  const bool is_file = script == "-" || std::filesystem::exists(script, no_such_file);
  if (!is_file && std::ranges::none_of(script, ends_script_word))
    throw InputError(
        "--faults: there is no file '{}'; give one, a script such as '10 crash leader', or random:K", script);
  const Source source = is_file ? Source::from_file(script, encoding) : Source("--faults", script);
  const std::vector<Words> statements = split_statements(source);
  if (statements.empty()) throw InputError("{} lists no fault; write one as: 10 crash leader", source.name());

  Words all_words;  // One look-up for all, as each goes through every node.
  for (const Words& words : statements) all_words.insert(all_words.end(), words.begin(), words.end());
  const std::vector<NodeIndex> found = network.find(all_words);

  std::vector<Fault> faults;
  std::span<const NodeIndex> rest = found;
  for (const Words& words : statements) {
    try {
      faults.push_back(parse_statement(words, rest.first(words.size())));
    } catch (const InputError& error) {
      source.fail(source.offset_of(words[0]), "{}", error.what());
    }
    rest = rest.subspan(words.size());
  }
  std::ranges::stable_sort(faults, {}, &Fault::time);
  return faults;
}

}  // namespace elect
