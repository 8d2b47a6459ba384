#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "sim/units.hpp"
#include "validate/measurements/benchmarks.hpp"

namespace tryst {

using Words = std::span<const std::string_view>;

/// What the header of a table of OSU or IMB says about its rows. Errors have no location.
class BenchmarkColumns {
 public:
  static bool is_header(Words line);

  /// Throws InputError if there is no column to give a size or a time.
  BenchmarkColumns(Words header, const Benchmark& benchmark);

  /// Throws InputError unless the row has a cell for each column.
  void check(Words row) const;
  /// 0 for a barrier.
  std::int64_t size_in(Words row) const;
  /// For one call, or for one message of one of the `pairs`.
  Time time_in(Words row, std::int64_t pairs) const;

  bool is_mean_of_ranks() const { return quantity_ == Figure::mean_microseconds; }

 private:
  enum class Figure : std::uint8_t {
    microseconds,
    mean_microseconds,
    messages_per_second,
    megabytes_per_second
  };

  std::size_t count_ = 0;
  std::optional<std::size_t> size_;
  std::size_t figure_ = 0;
  Figure quantity_ = Figure::microseconds;
};

}  // namespace tryst
