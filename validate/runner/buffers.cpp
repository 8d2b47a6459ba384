#include "runner/buffers.hpp"

#include <bit>

namespace tryst {

std::byte* Buffers::get(BufferName name, Bytes bytes) {
  const std::size_t pages = std::bit_ceil((bytes.count() + sizeof(Page) - 1) / sizeof(Page));
  std::vector<Page>& buffer = buffers_[{name, pages}];
  buffer.resize(pages, Page{std::byte{1}});
  return reinterpret_cast<std::byte*>(buffer.data());
}

}  // namespace tryst
