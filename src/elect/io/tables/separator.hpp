#pragma once

#include <string>

#include "elect/io/tables/rows.hpp"

namespace elect {

/// The one in the source's options or on Excel's "sep=" line, or else all that the syntax allows.
std::string possible_separators(const Source& source, Syntax syntax);

/// The only one that fits the first rows of a table of nodes. Throws an InputError if several do.
char choose_separator(const Source& source, Syntax syntax);

}  // namespace elect
