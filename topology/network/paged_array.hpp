#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace tryst {

/// State for every link or NIC of a machine, which takes memory only where a job goes.
template <class T>
class PagedArray {
 public:
  explicit PagedArray(std::size_t size) : pages_(size / page_size + 1) {}

  T& operator[](std::size_t index) {
    std::unique_ptr<Page>& page = pages_[index / page_size];
    if (!page) [[unlikely]] {
      page = std::make_unique<Page>();
    }
    return (*page)[index % page_size];
  }

  /// Calls `visit(index, value)` for every element that has been used, and for some others.
  void for_each(auto visit) const {
    for (std::size_t page = 0; page < pages_.size(); ++page) {
      if (!pages_[page]) continue;
      for (std::size_t i = 0; i < page_size; ++i) visit(page * page_size + i, (*pages_[page])[i]);
    }
  }

 private:
  static constexpr std::size_t page_size = 512;
  using Page = std::array<T, page_size>;

  std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace tryst
