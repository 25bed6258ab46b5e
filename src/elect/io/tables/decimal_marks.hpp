#pragma once

#include <optional>
#include <string_view>

namespace elect {

/// A finite number written with a decimal point or a decimal comma, and perhaps with grouped thousands.
std::optional<double> parse_with_either_mark(std::string_view text);

/// What a column's numbers show about its decimal mark. Alone, 1.234 and 1,234 may each mean 1234.
class DecimalMarks {
 public:
  explicit DecimalMarks(bool point_is_default) : point_is_default_(point_is_default) {}

  void observe(std::string_view text);

  /// Whether the mark in `number` may group thousands, given all that was observed.
  bool is_ambiguous(std::string_view number) const;

 private:
  bool point_is_default_;
  bool saw_point_ = false, saw_comma_ = false;
};

}  // namespace elect
