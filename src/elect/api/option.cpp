#include "elect/api/option.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "elect/catalog/fault_form.hpp"
#include "elect/support/error.hpp"

namespace elect::api {

std::uint64_t checked_count(const Option& option, std::uint64_t count) {
  if (count < option.form.least)
    throw InputError("{} must be at least {}, not {}", option.name(), option.form.least, count);
  if (count > option.form.most)
    throw InputError("{} must be at most {}, not {}", option.name(), with_commas(option.form.most), count);
  return count;
}

std::uint64_t read_count(const Option& option, std::string_view words) {
  return checked_count(option, (option.form.bytes ? parse_bytes : parse_count)(words, option.name()));
}

double read_number(const Option& option, std::string_view words) {
  if (const auto number = parse_number(words)) return *number;
  throw InputError("{} must be a number, not '{}'", option.name(), words);
}

unsigned read_choice(const Option& option, std::string_view words) {
  const auto choices = split(option.form.choices, ',');
  if (const auto found = std::ranges::find(choices, words); found != choices.end())
    return found - choices.begin();
  throw InputError("{} must be {} or {}, not '{}'", option.name(),
                   fmt::join(choices.begin(), choices.end() - 1, ", "), choices.back(), words);
}

void require_words(const Option& option, std::string_view words) {
  if (words.empty()) throw InputError("{} is empty; give it a value", option.name());
}

std::vector<std::string_view> read_items(const Option& option, std::string_view words) {
  require_words(option, words);
  std::vector<std::string_view> items;
  for (const std::string_view piece : split(words, ',')) {
    if (piece.empty())
      throw InputError("{} {} has an empty item; remove the spare comma", option.name(), words);
    // The comma in the delay uniform:A,B does not end it.
    if (!items.empty() && items.back().starts_with("uniform:") && items.back().find(',') == words.npos) {
      items.back() = std::string_view(items.back().begin(), piece.end());
    } else {
      items.push_back(piece);
    }
  }
  return items;
}

void read_words(const Option& /*option*/, std::string_view words, std::vector<Fault::Kind>& kinds) {
  for (const Fault::Kind kind : parse_fault_kinds(words)) kinds.push_back(kind);
}

std::string number_words(double number) { return fmt::to_string(number); }

}  // namespace elect::api
