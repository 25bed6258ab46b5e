#pragma once

#include "elect/graph/shape.hpp"

namespace elect {

/// The most links on a shortest path. The network must be connected.
NodeIndex find_diameter(const Network& network, const Shape& shape);

}  // namespace elect
