// What the writers of JSON share. Only they include it, because the library is slow to compile.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace elect {

using Json = nlohmann::ordered_json;

/// A file's path need not be UTF-8, so stray bytes are replaced.
inline std::string line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

template <class Value, class Part = std::identity>
Json or_null(const std::optional<Value>& value, Part part = {}) {
  return value ? Json(std::invoke(part, *value)) : Json();
}

}  // namespace elect
