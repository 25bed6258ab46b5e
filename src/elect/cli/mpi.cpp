#include "elect/cli/mpi.hpp"

namespace elect::cli {
namespace {

Ranks* joined = nullptr;

}  // namespace

Ranks& join_ranks() {
  if (joined == nullptr) joined = &join_mpi();
  return *joined;
}

void leave_ranks() {
  if (joined != nullptr) joined->leave();
}

bool speaks_for_all() { return joined == nullptr || joined->rank() == 0; }

}  // namespace elect::cli
