#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace elect {

/// Text in aligned columns.
class Table {
 public:
  /// One letter for each column: 'l' or 'r'.
  explicit Table(std::string_view alignment) : alignment_(alignment) {}

  void add(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }
  std::string text() const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

/// Five significant digits, and thousands with commas.
std::string rounded(double value);

}  // namespace elect
