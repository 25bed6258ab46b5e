#include "elect/engine/faults/fault.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "elect/support/error.hpp"
#include "elect/support/words.hpp"

namespace elect {

const char* Fault::wanted_nodes() const {
  const std::size_t count = nodes.size();
  if (is_of_a_link()) return count == 2 ? nullptr : "the two ends of a link";
  switch (kind) {
    case Kind::partition:
      return count > 0 ? nullptr : "the nodes of one side";
    case Kind::merge:
      return count == 0 ? nullptr : "no nodes";
    case Kind::boot:
    case Kind::rotate:
    case Kind::resign:
      return count <= 1 ? nullptr : "at most one node";
    default:
      return count == 1 ? nullptr : "one node";
  }
}

Fault::Kind parse_fault_kind(std::string_view name) {
  const auto found =
      std::ranges::find_if(Fault::names, [&](std::string_view known) { return same_word(known, name); });
  if (found != Fault::names.end()) return static_cast<Fault::Kind>(found - Fault::names.begin());
  throw InputError("there is no fault '{}'; choose from {}", excerpt(name), fmt::join(Fault::names, ", "));
}

std::string describe(const Fault& fault, const Network& network) {
  std::string text(Fault::names[static_cast<std::size_t>(fault.kind)]);
  for (const NodeIndex node : fault.nodes) {
    const std::string name = node == Fault::leader ? "leader" : network.name(node);
    text += std::ranges::any_of(name, ends_script_word) || name.starts_with('#') ? " \"" + name + '"'
                                                                                 : ' ' + name;
  }
  return text;
}

}  // namespace elect
