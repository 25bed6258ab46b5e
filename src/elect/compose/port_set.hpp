#pragma once

#include "elect/protocol/protocol.hpp"

namespace elect {

/// A set of ports in constant space, for those who need only its size and its last member.
struct PortSet {
  Port size = 0;
  Port mixed = 0;  ///< The XOR of the members.
  ELECT_FIELDS(size, mixed)

  static PortSet where(Port degree, auto is_member) {
    PortSet set;
    for (Port port = 0; port < degree; ++port) {
      if (is_member(port)) set.add(port);
    }
    return set;
  }

  static PortSet all(Port degree) {
    return where(degree, [](Port) { return true; });
  }

  void add(Port port) {
    ++size;
    mixed ^= port;
  }

  void remove(Port port) {
    --size;
    mixed ^= port;
  }

  Port only_member() const { return mixed; }
};

}  // namespace elect
