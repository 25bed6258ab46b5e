#include "elect/engine/any_protocol.hpp"

namespace elect {

ShownFields AnyProtocol::show_state(const Memory& state) const {
  Values values;
  read_state(state, values);
  return show(description_.state, values);
}

ShownFields AnyProtocol::show_message(const Memory& message) const {
  Values values;
  const std::size_t kind = read_message(message, values);
  return show(description_.kinds[kind].fields, values);
}

}  // namespace elect
