#include "elect/io/tables/decimal_marks.hpp"

#include <algorithm>
#include <string>

#include "elect/support/text.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

bool has(std::string_view text, char mark) { return text.find(mark) != std::string_view::npos; }

bool may_group_thousands(std::string_view number) {
  if (number.starts_with('+')) number.remove_prefix(1);
  const std::string_view whole = take_while(number, is_digit);
  return !whole.empty() && whole.size() <= 3 && whole.front() != '0' && number.size() == 4 &&
         has(".,", number.front()) && std::ranges::all_of(number.substr(1), is_digit);
}

/// The text without `separator`, if that stands only between groups of three digits.
std::optional<std::string> ungrouped(std::string_view text, std::string_view separator) {
  std::string digits(take_while(text, is_digit));
  if (digits.empty() || digits.size() > 3 || digits.front() == '0' || !text.starts_with(separator))
    return std::nullopt;
  while (text.starts_with(separator)) {
    text.remove_prefix(separator.size());
    const std::string_view group = take_while(text, is_digit);
    if (group.size() != 3) return std::nullopt;
    digits += group;
  }
  // In 1.234e5 the point groups nothing.
  if (!text.empty() && !has(".,", text.front())) return std::nullopt;
  return digits.append(text);
}

/// Leaves 1,234 as it is, but not 1,234.5, 1.234.567 or 1 234, which can be read in only one way.
std::string without_grouping(std::string_view text) {
  if (!may_group_thousands(text)) {
    for (const std::string_view separator : {",", ".", " ", "'", "\u00A0", "\u202F"}) {
      if (auto digits = ungrouped(text, separator)) return *std::move(digits);
    }
  }
  return std::string(text);
}

}  // namespace

std::optional<double> parse_with_either_mark(std::string_view text) {
  if (const auto plain = parse_number(text)) return plain;
  std::string number = without_grouping(text);
  std::ranges::replace(number, ',', '.');
  return parse_number(number);
}

void DecimalMarks::observe(std::string_view text) {
  if (may_group_thousands(text) || !parse_with_either_mark(text)) return;
  const std::string number = without_grouping(text);
  saw_point_ |= has(number, '.');
  saw_comma_ |= has(number, ',');
  // A mark that groups thousands shows that the other is the decimal mark.
  saw_point_ |= has(text, ',') && !has(number, ',');
  saw_comma_ |= has(text, '.') && !has(number, '.');
}

bool DecimalMarks::is_ambiguous(std::string_view number) const {
  if (!may_group_thousands(number)) return false;
  if (has(number, ',')) return saw_point_ || !saw_comma_;
  return saw_comma_ || !(saw_point_ || point_is_default_);
}

}  // namespace elect
