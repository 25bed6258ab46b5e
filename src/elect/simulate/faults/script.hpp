#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "elect/simulate/faults/fault.hpp"

namespace elect {

inline constexpr std::size_t max_faults = 100'000;

/// Reads a script such as "10 crash leader; 50 boot", or the file that holds one. The result is in the
/// order of time.
std::vector<Fault> read_fault_script(const std::string& script, const std::string& encoding,
                                     const Network& network);

Fault::Kind parse_fault_kind(std::string_view name);

}  // namespace elect
