// A module of its own, which `join_mpi` loads.
#include <mpi.h>

#include "elect/experiment/ranks.hpp"

namespace elect {
namespace {

class MpiRanks final : public Ranks {
 public:
  MpiRanks() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
  }

  unsigned rank() const override { return rank_; }
  unsigned count() const override { return count_; }

  void sum(std::span<std::uint64_t> numbers) override {
    MPI_Allreduce(MPI_IN_PLACE, numbers.data(), static_cast<int>(numbers.size()), MPI_UINT64_T, MPI_SUM,
                  MPI_COMM_WORLD);
  }

  void leave() override { MPI_Finalize(); }

 private:
  void gather_bytes(std::span<const std::byte> own, std::span<std::byte> all) override {
    const int size = static_cast<int>(own.size());
    MPI_Allgather(own.data(), size, MPI_BYTE, all.data(), size, MPI_BYTE, MPI_COMM_WORLD);
  }

  int rank_ = 0;
  int count_ = 1;
};

}  // namespace
}  // namespace elect

extern "C" [[gnu::visibility("default")]] elect::Ranks* elect_join_mpi() {
  static elect::MpiRanks ranks;
  return &ranks;
}
