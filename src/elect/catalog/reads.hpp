// An option that would change nothing is a mistake, and the result would seem to say something about it.
#pragma once

#include <span>
#include <string_view>

#include "elect/catalog/algorithm.hpp"
#include "elect/catalog/options.hpp"

namespace elect {

/// Throws an InputError for an option that differs from its default, and that none of the algorithms reads.
void refuse_ignored(std::span<const Algorithm* const> algorithms, const ElectionOptions& options);

/// The same for one option, given as `words`, that only algorithms which read `what` heed.
void refuse_ignored(std::span<const Algorithm* const> algorithms, bool Reads::* what, std::string_view words);

/// The options, with those that the algorithm does not read at their defaults.
ElectionOptions without_ignored(const Algorithm& algorithm, ElectionOptions options);

}  // namespace elect
