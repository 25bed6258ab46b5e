#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "elect/support/error.hpp"

namespace elect {

/// A position in a source's text. Lines are counted only when there is something to report.
using Offset = std::size_t;

/// A file's text as readers see it: UTF-8 with no control codes or byte order mark, and '\n' for every line
/// end.
class Source {
 public:
  Source(std::string name, std::string bytes, std::size_t first_line = 1);

  /// All of an Input.
  static Source from_file(const std::string& path, const std::string& encoding = "");

  const std::string& name() const { return name_; }
  std::string_view text() const { return text_; }

  /// Only for a view into text().
  Offset offset_of(std::string_view part) const { return part.data() - text_.data(); }

  std::size_t line_at(Offset offset) const;

  template <class... Args>
  [[noreturn]] void fail(Offset offset, fmt::format_string<Args...> cause, Args&&... args) const {
    throw InputError("{}, line {}: {}", name_, line_at(offset),
                     fmt::format(cause, std::forward<Args>(args)...));
  }

  template <class Visit>
  void for_each_line(Visit visit) const {
    for (std::string_view rest = text_; !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      visit(line);
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
  }

  std::string columns;  ///< As in LoadOptions.

 private:
  std::string name_;
  std::string text_;
  std::size_t first_line_;
};

}  // namespace elect
