#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "elect/engine/faults/fault.hpp"

namespace elect {

/// Reads a script such as "10 crash leader; 50 boot", or the file that holds one. The result is in the
/// order of time.
std::vector<Fault> read_fault_script(const std::string& script, const std::string& encoding,
                                     const Network& network);

}  // namespace elect
