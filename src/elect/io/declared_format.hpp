#pragma once

#include "elect/io/formats.hpp"

namespace elect {

/// The reader for a text that says what it is, or null for one that may be a table. Throws an InputError for
/// a text that would pass for a table, but is none.
Reader declared_reader(const Source& source);

}  // namespace elect
