#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace elect {

/// The processes that share a batch of trials. All of them must make the same calls in the same order.
class Ranks {
 public:
  virtual ~Ranks() = default;

  virtual unsigned rank() const = 0;
  virtual unsigned count() const = 0;

  /// Replaces each number by its sum over the ranks.
  virtual void sum(std::span<std::uint64_t> numbers) = 0;

  /// Every rank's values, in the order of the ranks. Each must give equally many.
  template <class Value>
  std::vector<Value> gather(const std::vector<Value>& own) {
    std::vector<Value> all(own.size() * count());
    gather_bytes(std::as_bytes(std::span(own)), std::as_writable_bytes(std::span(all)));
    return all;
  }

  /// Parts in good order. A process that exits without this takes the others down with it.
  virtual void leave() = 0;

 private:
  virtual void gather_bytes(std::span<const std::byte> own, std::span<std::byte> all) = 0;
};

/// Joins the other processes of an `mpirun`. MPI is loaded only now, so other runs pay nothing for it.
Ranks& join_mpi();

}  // namespace elect
