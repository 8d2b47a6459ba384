#pragma once

#include <cstddef>

namespace tryst {

inline constexpr std::size_t cache_line = 64;

/// Asks for the first `Size` bytes at `address` to be cached. The address need not be valid.
template <std::size_t Size, std::size_t Alignment = 1>
[[gnu::always_inline]] inline void prefetch_bytes(const void* address) {
  const auto* bytes = static_cast<const char*>(address);
#pragma GCC unroll 16
  for (std::size_t offset = 0; offset < Size; offset += cache_line)
    __builtin_prefetch(bytes + offset);
  if ((Size - 1) % cache_line >= Alignment) __builtin_prefetch(bytes + Size - 1);
  // Without an effect of its own, GCC may drop a function that only prefetches.
  asm volatile("");
}

template <class T>
[[gnu::always_inline]] inline void prefetch(const T& object) {
  prefetch_bytes<sizeof(T), alignof(T)>(&object);
}

}  // namespace tryst
