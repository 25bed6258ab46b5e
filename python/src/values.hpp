// Text and arrays, to Python and back.
#pragma once

#include <fmt/core.h>
#include <nanobind/nanobind.h>

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace elect::python {

namespace nb = nanobind;

/// Takes over the result of a call to Python's C interface, where null means an exception.
inline nb::object checked(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

/// A file's path need not be UTF-8, so stray bytes are replaced.
inline nb::object to_str(std::string_view text) {
  return checked(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

/// The bytes that a shell would pass for `str(value)`.
inline std::string to_argument(nb::handle value) {
  PyObject* encoded = nullptr;
  if (PyUnicode_FSConverter(nb::str(value).ptr(), static_cast<void*>(&encoded)) == 0)
    throw nb::python_error();
  return nb::steal<nb::bytes>(encoded).c_str();
}

/// A NumPy array of the numbers, or of one field of each row.
template <class Row, class Field = std::identity>
nb::object to_array(const std::vector<Row>& rows, Field field = {}) {
  using Number = std::remove_cvref_t<std::invoke_result_t<Field, const Row&>>;
  static_assert(std::is_floating_point_v<Number> || std::is_unsigned_v<Number>);
  nb::bytearray buffer;
  buffer.resize(rows.size() * sizeof(Number));
  auto* next = static_cast<Number*>(buffer.data());
  for (const Row& row : rows) *next++ = std::invoke(field, row);
  const std::string type = fmt::format("{}{}", std::is_unsigned_v<Number> ? 'u' : 'f', sizeof(Number));
  return nb::module_::import_("numpy").attr("frombuffer")(buffer, type.c_str());
}

template <class Value>
nb::bytes to_bytes(const std::vector<Value>& values) {
  return nb::bytes(values.data(), values.size() * sizeof(Value));
}

/// From `to_bytes` or `ndarray.tobytes`.
template <class Value>
std::span<const Value> from_buffer(const nb::bytes& bytes) {
  return {static_cast<const Value*>(bytes.data()), bytes.size() / sizeof(Value)};
}

inline void warn(std::span<const std::string> notes) {
  for (const std::string& note : notes) nb::module_::import_("elect._notes").attr("warn")(to_str(note));
}

}  // namespace elect::python
