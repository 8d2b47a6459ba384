#include "programs/mpi/link/cache_warmer.hpp"

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <string_view>

#include <fcntl.h>
#include <unistd.h>

namespace tryst::mpi {
namespace {

const auto system_page_bytes = static_cast<std::uintptr_t>(getpagesize());

/// Adds those that are in memory, and that no other process maps.
void add_own_pages(int page_map, std::uintptr_t from, std::uintptr_t to,
                   std::vector<std::uintptr_t>& pages) {
  constexpr std::uint64_t present_and_exclusive = 1ULL << 63 | 1ULL << 56;
  std::array<std::uint64_t, 512> entries{};
  while (from < to) {
    const std::size_t count =
        std::min<std::size_t>(entries.size(), (to - from) / system_page_bytes);
    const auto offset = static_cast<off_t>(from / system_page_bytes * sizeof entries[0]);
    if (pread(page_map, entries.data(), count * sizeof entries[0], offset) <= 0) return;
    for (std::size_t i = 0; i < count; ++i, from += system_page_bytes) {
      if ((entries[i] & present_and_exclusive) == present_and_exclusive) pages.push_back(from);
    }
  }
}

/// The pages that this process has written. It gives none if they are more than a real rank's share
/// of the caches could hold.
std::vector<std::uintptr_t> own_pages() {
  constexpr std::uintptr_t most_bytes = 8 << 20;
  // A larger mapping is a reserve that is mostly empty, and slow to look through.
  constexpr std::uintptr_t largest_mapping = 64 << 20;
  std::vector<std::uintptr_t> pages;
  std::FILE* maps = std::fopen("/proc/self/maps", "re");
  if (maps == nullptr) return pages;
  const int page_map = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  const auto fits = [&] { return pages.size() * system_page_bytes <= most_bytes; };
  std::uintptr_t from = 0;
  std::uintptr_t to = 0;
  std::array<char, 5> access{};
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel writes them
  while (fits() && std::fscanf(maps, "%" SCNxPTR "-%" SCNxPTR " %4s%*[^\n]", &from, &to,
                               access.data()) == 3) {
    if (std::string_view(access.data()) == "rw-p" && to - from <= largest_mapping) {
      add_own_pages(page_map, from, to, pages);
    }
  }
  close(page_map);
  std::fclose(maps);
  return fits() ? pages : std::vector<std::uintptr_t>();
}

}  // namespace

void CacheWarmer::begin_turn(std::uint32_t site) {
  constexpr std::uintptr_t line_bytes = 64;
  turn_.first = site;
  if (!long_turns_.contains(turn_)) return;
  if (++fetches_ == next_survey_) {
    pages_ = own_pages();
    next_survey_ *= 4;
  }
  // A prefetch is harmless where the program has since given the page back.
  for (const std::uintptr_t page : pages_) {
    for (std::uintptr_t line = page; line < page + system_page_bytes; line += line_bytes) {
      __builtin_prefetch(reinterpret_cast<const void*>(line));  // NOLINT(performance-no-int-to-ptr)
    }
  }
}

void CacheWarmer::end_turn(Nanoseconds compute) {
  constexpr Nanoseconds shortest = 10'000;
  // So that a fetch takes at most a few times as long as its turn.
  constexpr std::uintptr_t bytes_per_nanosecond = 100;
  constexpr std::size_t most_turns = 1024;
  const auto least =
      static_cast<Nanoseconds>(pages_.size() * system_page_bytes / bytes_per_nanosecond);
  if (compute < std::max(shortest, least)) {
    long_turns_.erase(turn_);
    ++turn_.second;
    return;
  }
  if (long_turns_.size() == most_turns) long_turns_.clear();
  long_turns_.insert(turn_);
  turn_.second = 0;
}

}  // namespace tryst::mpi
