#pragma once

#include <type_traits>

#include "elect/compose/announcement.hpp"
#include "elect/compose/rounds.hpp"

namespace elect {

template <class Protocol>
using Paced = std::conditional_t<Protocol::assumes.synchronous, InRounds<Protocol>, Protocol>;

/// A protocol with the rounds and the announcement that it asks the toolkit for. This is what runtimes run.
template <class Protocol>
using Whole = std::conditional_t<Protocol::assumes.announce, Announced<Paced<Protocol>>, Paced<Protocol>>;

}  // namespace elect
