#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "sim/units.hpp"
#include "workload/rank.hpp"

namespace tryst::trace::simgrid {

inline constexpr int any_source_code = -555;
inline constexpr int any_tag_code = -444;

/// The words after an action's name, read in order. It throws InputErrors with no location.
class Arguments {
 public:
  Arguments(std::span<const std::string_view> words, Rank ranks, Bytes default_type)
      : words_(words), ranks_(ranks), default_type_(default_type) {}

  bool are_left() const { return !words_.empty(); }
  void expect_end() const;
  void skip_rest() { words_ = {}; }

  std::int64_t count();
  /// One for each rank.
  std::vector<std::int64_t> counts();
  /// A count that may be -1, for none.
  std::int64_t count_or_none();
  Time flops();
  Time seconds();
  Rank peer();
  Rank source();
  Tag tag();

  /// These may be left out.
  Rank root() { return are_left() ? peer() : 0; }
  Bytes type();

 private:
  double number(std::string_view what, double least, double most, bool is_whole = true);

  std::span<const std::string_view> words_;
  Rank ranks_;
  Bytes default_type_;
};

}  // namespace tryst::trace::simgrid
