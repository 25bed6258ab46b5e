#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include "elect/support/large_vector.hpp"

namespace elect {

/// Append-only lists that share a pool of chunks, so memory follows their total length.
template <class Item>
class ChunkLists {
  static constexpr std::size_t chunk_size = 16;

  struct Chunk {
    std::array<Item, chunk_size> items;
    Chunk* next;
  };

 public:
  struct List {
    Chunk* first = nullptr;
    Chunk* last = nullptr;
    std::size_t size = 0;
  };

  void append(List& list, const Item& item) {
    const std::size_t place = list.size++ % chunk_size;
    if (place == 0) {
      Chunk* chunk = take_chunk();
      (list.last != nullptr ? list.last->next : list.first) = chunk;
      list.last = chunk;
    }
    list.last->items[place] = item;
  }

  /// Empties the list, oldest item first. `visit` may append to any list, this one included.
  void drain(List& list, auto visit) {
    auto [chunk, last, left] = std::exchange(list, {});
    while (left != 0) {
      const std::size_t count = std::min(left, chunk_size);
      left -= count;
      if (left != 0) prefetch(chunk->next);
      for (std::size_t i = 0; i < count; ++i) visit(chunk->items[i]);
      free_.push_back(std::exchange(chunk, chunk->next));
    }
  }

 private:
  [[gnu::always_inline]] static void prefetch(const Chunk* chunk) {
    for (std::size_t offset = 0; offset < sizeof(Chunk); offset += 64) {
      __builtin_prefetch(reinterpret_cast<const std::byte*>(chunk) + offset);
    }
  }

  Chunk* take_chunk() {
    if (free_.empty()) grow();
    Chunk* chunk = free_.back();
    free_.pop_back();
    return chunk;
  }

  [[gnu::noinline]] void grow() {
    auto& slab = slabs_.emplace_back(std::size_t{16} << std::min<std::size_t>(slabs_.size(), 10));
    for (Chunk& chunk : slab) free_.push_back(&chunk);
  }

  std::vector<LargeVector<Chunk>> slabs_;
  std::vector<Chunk*> free_;
};

}  // namespace elect
