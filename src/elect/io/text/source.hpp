#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "elect/support/error.hpp"
#include "elect/support/words.hpp"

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

  /// For formats in which lines matter. Joining files can leave a byte order mark in the middle of one.
  void refuse_inner_mark() const;

  /// The rest of the line, short enough for a message.
  std::string quote(Offset offset) const;

  template <class... Args>
  [[noreturn]] void fail(Offset offset, fmt::format_string<Args...> cause, Args&&... args) const {
    throw InputError("{}, line {}: {}", name_, line_at(offset),
                     fmt::format(cause, std::forward<Args>(args)...));
  }

  template <class Visit>
  void for_each_line(Visit visit) const {
    for (std::string_view rest = text_; !rest.empty();) visit(take_line(rest));
  }

  std::string columns, separator, lattice;  ///< As in LoadOptions.

 private:
  std::string name_;
  std::string text_;
  std::size_t first_line_;
  Offset inner_mark_ = npos;
};

}  // namespace elect
