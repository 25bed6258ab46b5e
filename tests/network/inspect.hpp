#pragma once

#include <string>
#include <string_view>

#include "elect/graph/network.hpp"
#include "elect/io/formats.hpp"
#include "elect/support/error.hpp"

namespace elect {

inline constexpr const char* path_abc = "a:b|b:a,c|c:b";

/// Each node with its neighbours in port order: "a:b|b:a,c|c:b".
inline std::string ports_of(const Network& network) {
  std::string text;
  for (NodeIndex node = 0; node < network.node_count(); ++node) {
    text += fmt::format("{}{}:", node == 0 ? "" : "|", network.name(node));
    for (Port port = 0; port < network.degree(node); ++port) {
      text += fmt::format("{}{}", port == 0 ? "" : ",", network.name(network.links(node)[port].neighbour));
    }
  }
  return text;
}

/// Whether every link leads to another node, whose back port returns to the same port.
inline bool ports_pair_up(const Network& network) {
  for (NodeIndex node = 0; node < network.node_count(); ++node) {
    for (Port port = 0; port < network.degree(node); ++port) {
      const Link out = network.links(node)[port];
      if (out.neighbour == node || out.back >= network.degree(out.neighbour)) return false;
      const Link back = network.links(out.neighbour)[out.back];
      if (back.neighbour != node || back.back != port) return false;
    }
  }
  return true;
}

/// Reads the text as if it were a file of that name.
inline LoadedNetwork read_text(const std::string& name, std::string_view text) {
  return read_network(Source(name, std::string(text)), choose_reader(name, ""));
}

template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace elect
