#pragma once

#include <string_view>
#include <vector>

#include "elect/graph/network.hpp"

namespace elect {

struct Point {
  double x, y;  ///< y grows downwards.
};

struct Layout {
  std::string_view kind;
  std::vector<Point> points;  ///< By node, at any scale.
};

/// Places the nodes as the network should look: by grid points, by the attributes x and y, as a
/// circle or a tree, and failing all those with Graphviz.
Layout lay_out(const Network& network);

}  // namespace elect
