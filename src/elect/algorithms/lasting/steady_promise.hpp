// What `steady` promises. docs/steady.md words it.
#pragma once

#include "elect/algorithms/lasting/promise.hpp"

namespace elect {

template <class Protocol>
inline constexpr Specification steady_promise =
    Property{.when = Property::When::at_the_end,
             .name = "exactly one leader in each part, known to all",
             .find_breach = find_unsettled};

}  // namespace elect
