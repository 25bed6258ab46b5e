#include "keywords.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "values.hpp"

namespace elect::python {
namespace {

bool is_called(const cli::Option& option, std::string_view keyword) {
  if (keyword.size() == 1) return option.names[2] == ',' && option.names[1] == keyword[0];
  return option.long_name().size() == keyword.size() + 2 && keyword_of(option) == keyword;
}

const cli::Option& option_called(const cli::Options& options, std::string_view keyword) {
  const auto found = std::ranges::find_if(options, [&](const auto& one) { return is_called(one, keyword); });
  if (found != options.end()) return *found;
  std::vector<std::string> known;
  for (const cli::Option& option : options) known.push_back(keyword_of(option));
  std::erase(known, "");
  throw nb::type_error(
      fmt::format("there is no option '{}' here; choose from {}", keyword, fmt::join(known, ", ")).c_str());
}

std::string option_text(nb::handle value) {
  if (nb::isinstance<nb::str>(value) || PyLong_Check(value.ptr())) return to_argument(value);
  if (nb::hasattr(value, "__fspath__")) return to_argument(checked(PyOS_FSPath(value.ptr())));
  if (!nb::isinstance<nb::iterable>(value)) return to_argument(value);
  std::vector<std::string> items;
  for (const nb::handle item : value) items.push_back(to_argument(item));
  return fmt::to_string(fmt::join(items, ","));
}

/// Anything else, such as True, would become a file of that name.
void require_path(std::string_view keyword, nb::handle value) {
  if (nb::isinstance<nb::str>(value) || nb::hasattr(value, "__fspath__")) return;
  throw nb::value_error(
      fmt::format("{} must be the path of a file to write, not {}", keyword, nb::repr(value).c_str())
          .c_str());
}

bool flag_value(std::string_view keyword, nb::handle value) {
  if (value.equal(nb::bool_(true))) return true;
  if (value.equal(nb::bool_(false))) return false;
  throw nb::value_error(
      fmt::format("{} must be True or False, not {}", keyword, nb::repr(value).c_str()).c_str());
}

}  // namespace

std::string keyword_of(const cli::Option& option) {
  const std::string_view name = option.long_name();
  if (!name.starts_with("--") || name == "--json" || name == "--mpi") return "";
  std::string keyword(name.substr(2));
  std::ranges::replace(keyword, '-', '_');
  return keyword;
}

std::vector<cli::GivenOption> command_line(const cli::Options& options, const std::string& source,
                                           const nb::dict& keywords) {
  std::vector<cli::GivenOption> given{{&options.front(), source}};
  for (const auto [key, value] : keywords) {
    const std::string_view keyword = nb::borrow<nb::str>(key).c_str();
    const cli::Option& option = option_called(options, keyword);
    const bool is_flag = option.value_name.empty();
    if (value.is_none() || (is_flag && !flag_value(keyword, value))) continue;
    if (option.is_output()) require_path(keyword, value);
    given.push_back({&option, is_flag ? "" : option_text(value)});
  }
  return given;
}

}  // namespace elect::python
