#include "mapping/traffic.hpp"

#include <algorithm>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {

void TrafficCounter::add(std::int32_t source, std::int32_t destination, Bytes bytes) {
  constexpr std::int64_t most_pairs = std::int64_t{1} << 26;
  matrix_.ranks = std::max({matrix_.ranks, source + 1, destination + 1});
  if (bytes == Bytes()) return;
  std::size_t& position = positions_[pair_key(source, destination)];
  if (position == 0) {
    if (std::ssize(matrix_.entries) == most_pairs) {
      throw InputError("a traffic matrix holds at most " + counted(most_pairs, "pair"));
    }
    matrix_.entries.push_back({source, destination});
    position = matrix_.entries.size();
  }
  matrix_.entries[position - 1].bytes += bytes;
}

TrafficMatrix TrafficCounter::finish(std::int32_t ranks) && {
  matrix_.ranks = std::max(matrix_.ranks, ranks);
  std::ranges::sort(matrix_.entries, {}, [](const TrafficMatrix::Entry& entry) {
    return pair_key(entry.source, entry.destination);
  });
  return std::move(matrix_);
}

}  // namespace tryst
