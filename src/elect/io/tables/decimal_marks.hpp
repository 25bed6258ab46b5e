#pragma once

#include <optional>
#include <string_view>

namespace elect {

/// A finite number written with a decimal point or a decimal comma, and perhaps with grouped thousands.
std::optional<double> parse_with_either_mark(std::string_view text);

/// What a column's numbers show about its decimal mark. Alone, 1.234 and 1,234 may each mean 1234.
class DecimalMarks {
 public:
  /// Programs that separate fields by commas write decimal points.
  explicit DecimalMarks(char separator) : point_is_default_(separator == ',') {}

  void observe(std::string_view text);

  /// Whether the mark in `number` may group thousands, given all that was observed.
  bool is_ambiguous(std::string_view number) const;

 private:
  bool point_is_default_;
  bool saw_point_ = false, saw_comma_ = false;
};

}  // namespace elect
