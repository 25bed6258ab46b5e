#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace elect {

/// The user's input cannot be used. The message names the cause and the way out.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace elect
