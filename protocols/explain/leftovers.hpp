#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "protocols/state/nodes.hpp"

namespace tryst {

/// At the end of a job: a warning for each line whose messages were never received, or whose
/// receives got none, or whose requests were never waited for.
class Leftovers {
 public:
  /// Takes in one shard.
  void add(const Nodes& nodes);
  std::vector<std::string> warnings(const SourceMap& source) const;

 private:
  /// The least is shown.
  struct Example {
    Rank rank = 0;
    Rank peer = 0;
    Tag tag = 0;
    Bytes bytes;

    friend auto operator<=>(const Example&, const Example&) = default;
  };

  struct Count {
    std::int64_t count = 0;
    Example example;
  };

  using ByLine = std::map<std::uint32_t, Count>;

  static void count(ByLine& lines, std::uint32_t line, const Example& example);
  static void write(const ByLine& lines, const SourceMap& source, std::string_view noun,
                    std::string_view fate, std::string (*describe)(const Example&),
                    std::vector<std::string>& warnings);

  ByLine messages_;
  ByLine receives_;
  ByLine forgotten_;
};

}  // namespace tryst
