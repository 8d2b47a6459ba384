#include "workload/lua/heap.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

namespace tryst::lua {

Heap::~Heap() {
  for (const Header* block : large_) delete[] block;
}

void* Heap::reallocate(void* heap, void* block, std::size_t old_size,
                       std::size_t new_size) noexcept {
  Heap& self = *static_cast<Heap*>(heap);
  void* moved = nullptr;
  if (new_size > 0) {
    moved = self.allocate(new_size);
    if (!moved) return nullptr;
    if (block) std::memcpy(moved, block, std::min(old_size, new_size));
  }
  if (block) self.release(block, old_size);
  return moved;
}

void* Heap::allocate(std::size_t size) {
  if (std::cmp_greater(size, limit_ - in_use_)) return nullptr;
  const std::size_t words = words_for(size);
  Header* header = words <= most_small_words ? take_small(words) : take_large(words);
  is_starved_ = header == nullptr;
  if (is_starved_) return nullptr;
  in_use_ += static_cast<std::int64_t>(size);
  turnover_ += static_cast<std::int64_t>(size);
  header->birth = turnover_;
  return header + 1;
}

void Heap::release(void* block, std::size_t size) {
  in_use_ -= static_cast<std::int64_t>(size);
  Header* header = static_cast<Header*>(block) - 1;
  if (const std::size_t words = words_for(size); words <= most_small_words) {
    header->next_free = std::exchange(free_[words], header);
  } else {
    large_.erase(header);
    delete[] header;
  }
}

Heap::Header* Heap::take_small(std::size_t words) {
  if (free_[words]) return std::exchange(free_[words], free_[words]->next_free);
  if (chunk_left_ < words) {
    Header* fresh = take_large(chunk_words);
    if (!fresh) return nullptr;
    chunk_ = fresh;
    chunk_left_ = chunk_words;
  }
  chunk_left_ -= words;
  return std::exchange(chunk_, chunk_ + words);
}

Heap::Header* Heap::take_large(std::size_t words) {
  Header* block = nullptr;
  try {
    block = new Header[words];
    large_.insert(block);
    return block;
  } catch (const std::bad_alloc&) {
    delete[] block;
    return nullptr;
  }
}

}  // namespace tryst::lua
