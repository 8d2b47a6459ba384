#include "traces/simgrid/arguments.hpp"

#include <array>
#include <cmath>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst::trace::simgrid {
namespace {

/// By SimGrid 3.32's number for each type: double, int, char, short, long, float, byte, and so on.
constexpr auto type_sizes =
    std::to_array<int>({8, 4,  1, 2,  8,  4, 1,  8,  1, 1,  2,  4,  8,  8,  16, 4, 1,  1,  2, 4,
                        8, 1,  2, 4,  8,  8, 16, 32, 8, 8,  8,  16, 16, 8,  8,  8, 16, 16, 4, 4,
                        8, 16, 8, 16, 16, 4, 2,  4,  8, 16, 32, 1,  8,  16, 32, 0, 0,  1,  8, 8});

constexpr double largest_count = 1e12;

}  // namespace

double Arguments::number(std::string_view what, double least, double most, bool is_whole) {
  if (words_.empty()) throw InputError(fmt::format("expected {}, but the line ends", what));
  const double value = to_real(words_.front()).value_or(NAN);
  if (std::isnan(value) || value < least || value > most ||
      (is_whole && value != std::floor(value))) {
    throw InputError(
        fmt::format("expected {}, but found \"{}\"", what, words_.front().substr(0, 40)));
  }
  words_ = words_.subspan(1);
  return value;
}

void Arguments::expect_end() const {
  if (!are_left()) return;
  throw InputError(fmt::format("\"{}\" is one argument too many for a trace of {}",
                               words_.front().substr(0, 40), counted(ranks_, "rank")));
}

std::int64_t Arguments::count() { return std::llround(number("a count", 0, largest_count)); }

std::vector<std::int64_t> Arguments::counts() {
  std::vector<std::int64_t> all;
  while (std::ssize(all) < ranks_) all.push_back(count());
  return all;
}

std::int64_t Arguments::count_or_none() {
  return std::llround(number("a count", -1, largest_count));
}

Time Arguments::flops() {
  return Time::rounded(1000 * number("a number of flops", 0, 1e18, false));
}

Time Arguments::seconds() { return Time::from_seconds(number("seconds", 0, 1e18, false)); }

Rank Arguments::peer() {
  const double rank = number("a rank", 0, INT32_MAX);
  if (rank < ranks_) return static_cast<Rank>(rank);
  throw InputError(
      fmt::format("rank {} is out of range: the trace has {}", rank, counted(ranks_, "rank")));
}

/// SimGrid writes -333 where its replay wants -555.
Rank Arguments::source() {
  if (!are_left() || (words_.front() != "-333" && words_.front() != "-555")) return peer();
  words_ = words_.subspan(1);
  return any_source;
}

Tag Arguments::tag() {
  if (!are_left() || words_.front() != "-444")
    return static_cast<Tag>(number("a tag", 0, INT32_MAX));
  words_ = words_.subspan(1);
  return any_tag;
}

/// A derived type is -1, and its count is of bytes.
Bytes Arguments::type() {
  if (!are_left()) return default_type_;
  const double type = number("a datatype's number", -1, type_sizes.size() - 1);
  return Bytes(type < 0 ? 1 : type_sizes[static_cast<std::size_t>(type)]);
}

}  // namespace tryst::trace::simgrid
