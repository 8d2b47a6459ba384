#pragma once

#include <vector>

namespace tryst {

template <class T>
[[gnu::noinline]] T& grow_and_append(std::vector<T>& list) {
  return list.emplace_back();
}

/// As `emplace_back()`, for a hot path: GCC would inline the rare growth, and then nothing else.
template <class T>
T& append(std::vector<T>& list) {
  return list.size() != list.capacity() ? list.emplace_back() : grow_and_append(list);
}

}  // namespace tryst
