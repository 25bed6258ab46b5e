// The options of catalog/options.hpp whose words may name a file. It is read once the network is known.
#include "elect/catalog/options.hpp"
#include "elect/io/fault_script.hpp"
#include "elect/io/weights.hpp"
#include "elect/support/text.hpp"

namespace elect {

void WeightsOption::read(std::string_view words) {
  if (words.empty()) return;
  text_ = words;
  find_ = [source = text_](const Network& network, const std::string& encoding) {
    return load_weights(source, network, encoding);
  };
}

void FaultsOption::read(std::string_view words) {
  if (words.empty()) return;
  constexpr std::string_view prefix = "random:";
  if (const bool prefixed = words.starts_with(prefix); prefixed || parse_number(words)) {
    *this = random(parse_count(words.substr(prefixed ? prefix.size() : 0), "K in --faults"));
    return;
  }
  text_ = words;
  find_ = [script = text_](const Network& network, const std::string& encoding) {
    return read_fault_script(script, encoding, network);
  };
}

}  // namespace elect
