#include "elect/engine/faults/fault.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "elect/support/error.hpp"
#include "elect/support/words.hpp"

namespace elect {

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
    text += std::ranges::any_of(name, ends_script_word) || name.starts_with('#') ? " \"" + name + '"' : ' ' + name;
  }
  return text;
}

}  // namespace elect
