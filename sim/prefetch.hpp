#pragma once

#include <cstddef>

namespace tryst {

/// Asks for the first `Size` bytes at `address` to be cached. The address need not be valid.
template <std::size_t Size>
[[gnu::always_inline]] inline void prefetch_bytes(const void* address) {
  constexpr std::size_t cache_line = 64;
  const auto* bytes = static_cast<const char*>(address);
  for (std::size_t offset = 0; offset < Size; offset += cache_line)
    __builtin_prefetch(bytes + offset);
  __builtin_prefetch(bytes + Size - 1);
  // Without an effect of its own, GCC may drop a function that only prefetches.
  asm volatile("");
}

template <class T>
[[gnu::always_inline]] inline void prefetch(const T& object) {
  prefetch_bytes<sizeof(T)>(&object);
}

}  // namespace tryst
