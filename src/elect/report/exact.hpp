// Exact results for people and for programs. The network names the nodes, so it may be null if the result
// has only the law.
#pragma once

#include <string>
#include <string_view>

#include "elect/engine/exact/exact.hpp"

namespace elect {

std::string exact_text(std::string_view source, const Network* network, const ExactResult& result);
std::string exact_json(const Network* network, const ExactResult& result);

}  // namespace elect
