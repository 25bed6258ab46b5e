#include "elect/experiment/ranks.hpp"

#include <dlfcn.h>

#include "elect/support/error.hpp"

namespace elect {

Ranks& join_mpi() {
  // Global, because Open MPI's own plug-ins look up its symbols.
  void* module = dlopen("libelect_mpi.so", RTLD_NOW | RTLD_GLOBAL);
  if (module == nullptr) {
    throw InputError("--mpi needs a build with MPI: run ./dev mpi, or install the package elect-mpi ({})",
                     dlerror());
  }
  return *reinterpret_cast<Ranks* (*)()>(dlsym(module, "elect_join_mpi"))();
}

}  // namespace elect
