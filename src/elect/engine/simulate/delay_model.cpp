#include "elect/engine/simulate/delay.hpp"
#include "elect/support/error.hpp"
#include "elect/support/text.hpp"

namespace elect {
namespace {

double checked_time(double time, const auto& law) {
  if (time == 0 || (time >= 1e-12 && time <= 1e12)) return time;
  throw InputError("--delay {}: a time must be 0, or between 1e-12 and 1e12", law);
}

}  // namespace

DelayModel DelayModel::constant(double time) { return {Kind::uniform, checked_time(time, time), 0}; }

DelayModel DelayModel::parse(std::string_view text) {
  const auto colon = text.find(':');
  const bool plain = colon == std::string_view::npos;
  const std::string_view name = plain ? "const" : text.substr(0, colon);
  const auto unknown = [&] {
    return InputError("--delay must be exp:MEAN, const:T or uniform:A,B, not '{}'", text);
  };

  std::vector<double> times;
  for (const auto piece : split(plain ? text : text.substr(colon + 1), ',')) {
    const auto time = parse_number(piece);
    if (!time) throw unknown();
    times.push_back(checked_time(*time, text));
  }
  if (name == "exp" && times.size() == 1) return {Kind::exponential, 0, times[0]};
  if (name == "const" && times.size() == 1) return constant(times[0]);
  if (name != "uniform" || times.size() != 2) throw unknown();
  if (times[0] > times[1]) throw InputError("--delay {}: give the shorter time first", text);
  return {Kind::uniform, times[0], times[1] - times[0]};
}

}  // namespace elect
