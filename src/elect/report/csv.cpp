#include "elect/report/csv.hpp"

#include "elect/support/printable.hpp"
#include "elect/support/text.hpp"

namespace elect {

std::string csv_field(std::string_view raw) {
  std::string text = printable(raw, "\t\n");
  const bool formula = trim(text).find_first_of("=+-@") == 0 && !parse_number(text);
  // Spreadsheets in many locales split at semicolons too.
  if (!formula && text.find_first_of(",;\"\t\n") == std::string_view::npos) return text;
  std::string field = formula ? "\"'" : "\"";
  for (const char character : text) field.append(character == '"' ? 2 : 1, character);
  return field + '"';
}

}  // namespace elect
