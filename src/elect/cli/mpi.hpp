#pragma once

#include "elect/experiment/ranks.hpp"

namespace elect::cli {

/// Joins the other processes of an `mpirun`, for the rest of the program.
Ranks& join_ranks();

void leave_ranks();

/// Whether this process prints the results and writes the files: it is rank 0, or on its own.
bool speaks_for_all();

}  // namespace elect::cli
