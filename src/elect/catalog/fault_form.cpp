#include "elect/catalog/fault_form.hpp"

#include "elect/support/error.hpp"
#include "elect/support/text.hpp"

namespace elect {
namespace {

/// Says what the kind takes, if the fault has another number of nodes.
const char* wanted_nodes(const Fault& fault) {
  using Kind = Fault::Kind;
  const std::size_t count = fault.nodes.size();
  if (fault.is_of_a_link()) return count == 2 ? nullptr : "the two ends of a link";
  switch (fault.kind) {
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

}  // namespace

void require_well_formed(const Fault& fault) {
  if (!is_fault_time(fault.time))
    throw InputError("a fault's time must be from 0 to 1e12, not {}", fault.time);
  if (const char* wanted = wanted_nodes(fault))
    throw InputError("{} takes {}", Fault::names[static_cast<std::size_t>(fault.kind)], wanted);
}

std::vector<Fault::Kind> parse_fault_kinds(std::string_view text) {
  std::vector<Fault::Kind> kinds;
  for (const std::string_view name : split(text, ',')) {
    if (name != "all" && name != "links") kinds.push_back(parse_fault_kind(name));
    for (const Fault::Kind kind : Fault::all_kinds()) {
      if (name == "all" || (name == "links" && Fault{.kind = kind}.is_of_a_link())) kinds.push_back(kind);
    }
  }
  return kinds;
}

}  // namespace elect
