#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_set>

#include "sim/units.hpp"

namespace tryst::lua {

/// All the memory of one Lua state, which therefore needs no closing. Small blocks are recycled by
/// size, so those that one rank makes in a row lie side by side.
class Heap {
 public:
  explicit Heap(Bytes limit) : limit_(limit.count()) {}
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  /// A lua_Alloc.
  static void* reallocate(void* heap, void* block, std::size_t old_size,
                          std::size_t new_size) noexcept;

  /// Larger for a block that was allocated later. Unlike an address, it orders one rank's objects
  /// in the same way in every executor.
  static std::int64_t birth_of(const void* block) {
    return (static_cast<const Header*>(block) - 1)->birth;
  }

  /// The bytes ever allocated.
  std::int64_t turnover() const { return turnover_; }
  /// The system has refused memory that the limit allows.
  bool is_starved() const { return is_starved_; }

 private:
  union Header {
    std::int64_t birth;
    Header* next_free;
  };

  static constexpr std::size_t most_small_words = 256;
  static constexpr std::size_t chunk_words = std::size_t{1} << 15;

  static std::size_t words_for(std::size_t size) {
    return 1 + (size + sizeof(Header) - 1) / sizeof(Header);
  }

  void* allocate(std::size_t size);
  void release(void* block, std::size_t size);
  Header* take_small(std::size_t words);
  Header* take_large(std::size_t words);

  std::int64_t limit_;
  std::int64_t in_use_ = 0;
  std::int64_t turnover_ = 0;
  bool is_starved_ = false;
  std::array<Header*, most_small_words + 1> free_{};
  Header* chunk_ = nullptr;
  std::size_t chunk_left_ = 0;
  std::unordered_set<Header*> large_;
};

}  // namespace tryst::lua
