#include "elect/catalog/fault_form.hpp"

#include "elect/support/error.hpp"
#include "elect/support/text.hpp"

namespace elect {

void require_well_formed(const Fault& fault) {
  if (!is_fault_time(fault.time))
    throw InputError("a fault's time must be from 0 to 1e12, not {}", fault.time);
  if (const char* wanted = fault.wanted_nodes())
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
