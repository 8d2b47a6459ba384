#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "runner/plan.hpp"

namespace tryst {

/// A test of OSU or IMB, and the built-in pattern that does the same.
struct Benchmark {
  enum class Kind : std::uint8_t { pingpong, one_way_stream, two_way_stream, exchange, collective };

  /// As in the title of its table. Empty if the suite has no such test.
  std::string_view osu_name;
  std::string_view imb_name;
  std::string_view pattern;
  Kind kind = Kind::collective;

  bool is_stream() const { return kind == Kind::one_way_stream || kind == Kind::two_way_stream; }
  bool has_size() const { return pattern != "barrier"; }
};

std::optional<Benchmark> find_osu_benchmark(std::string_view name);
std::optional<Benchmark> find_imb_benchmark(std::string_view name);

/// Both suites' default.
inline constexpr std::int64_t default_window = 64;

struct BenchmarkCase {
  Case item;
  /// Of one rank or one pair. The benchmark's time is the case's divided by this.
  std::int64_t messages = 1;
};

/// `size` is as the benchmark prints it.
BenchmarkCase case_of(const Benchmark& benchmark, std::int64_t size, Rank ranks,
                      std::int64_t window_size = default_window);

}  // namespace tryst
