// What the writers of JSON share. Only they include it, because the library is slow to compile.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "elect/experiment/election.hpp"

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

/// What every result about an election starts with.
inline Json heading(const Election& election) {
  return {{"algorithm", election.algorithm},
          {"route", election.plan.route},
          {"nodes", election.network().node_count()},
          {"edges", election.network().edge_count()},
          {"seed", election.scenario->seed},
          {"message_bound", election.scenario->faults ? Json() : Json(election.plan.message_bound)}};
}

}  // namespace elect
