// A run with faults.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "elect/engine/election.hpp"

namespace elect {

std::string recovery_text(std::string_view source, const Election& election, std::uint64_t trial,
                          const RunResult& result);
std::string recovery_json(const Election& election, std::uint64_t trial, const RunResult& result);

/// "0, 4", "none" or "12 nodes".
std::string leaders_text(std::span<const NodeIndex> leaders, const Network& network);

/// "crash 3; down 0 1"
std::string describe(std::span<const Fault> faults, const Network& network);

}  // namespace elect
