#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <vector>

namespace elect {

/// Aligns to cache lines, and asks for huge pages once an array is large: random access to a
/// million nodes otherwise spends much of its time on address translation and page faults.
template <class Value>
struct LargeAllocator {
  using value_type = Value;

  LargeAllocator() = default;
  template <class Other>
  LargeAllocator(const LargeAllocator<Other>& /*other*/) {}

  Value* allocate(std::size_t count) {
    const std::size_t bytes = count * sizeof(Value);
    void* memory = ::operator new(bytes, alignment(count));
    if (bytes >= huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
    return static_cast<Value*>(memory);
  }

  void deallocate(Value* memory, std::size_t count) { ::operator delete(memory, alignment(count)); }

  bool operator==(const LargeAllocator&) const = default;

 private:
  static constexpr std::size_t huge_page = std::size_t{2} << 20;

  static std::align_val_t alignment(std::size_t count) {
    return std::align_val_t{count * sizeof(Value) >= huge_page ? huge_page : 64};
  }
};

template <class Value>
using LargeVector = std::vector<Value, LargeAllocator<Value>>;

}  // namespace elect
