#include "elect/io/writers.hpp"

#include <algorithm>

namespace elect {

std::string_view Export::label(NodeIndex node) const {
  return network.data().labels.empty() ? std::string_view() : network.data().labels[node];
}

void Export::refuse(std::string_view what) const {
  throw InputError("cannot write {}: the format cannot hold {}. Write a .json file instead", file.path(),
                   what);
}

std::string escaped(std::string_view text, std::initializer_list<std::pair<char, std::string_view>> escapes) {
  std::string result;
  for (const char c : text) {
    const auto* escape = std::ranges::find(escapes, c, &std::pair<char, std::string_view>::first);
    result += escape == escapes.end() ? std::string_view(&c, 1) : escape->second;
  }
  return result;
}

}  // namespace elect
