#include "validate/calibration/unknowns.hpp"

#include <algorithm>

namespace tryst {
namespace {

Unknown unknown_time(std::string_view key, Time guess) {
  return {key, false, std::max(guess, 1_ns).seconds()};
}

Unknown unknown_rate(std::string_view key, Rate guess) {
  return {key, true, 1 / std::min(guess.bytes_per_second(), 1e13)};
}

Unknowns within_node(const Survey& survey) {
  const Time message = survey.empty_message;
  // Of a line's 64 B, the header takes about half.
  const Assignment cache_line{
      .key = "shared_memory.inline_limit", .value = "32B", .is_assumed = true};
  const auto double_copy = [&](const char* fragment_size) {
    return Mechanism{{"shared_memory.copy", "double_copy"},
                     {"shared_memory.fragment_size", fragment_size},
                     cache_line};
  };
  return {"shared_memory.eager_limit",
          {unknown_time("shared_memory.latency", message / 2),
           unknown_time("shared_memory.send_overhead", message / 4),
           unknown_time("shared_memory.recv_overhead", message / 3),
           unknown_time("shared_memory.send_tail", message / 4),
           unknown_time("shared_memory.fetch_cost", message / 4),
           unknown_rate("shared_memory.copy_bandwidth", survey.rate),
           unknown_time("shared_memory.single_copy_setup", message),
           unknown_rate("shared_memory.single_copy_bandwidth", survey.rate)},
          {{{"shared_memory.copy", "single_copy"}, cache_line},
           double_copy("32KiB"),
           double_copy("128KiB"),
           double_copy("1MiB")}};
}

Unknowns between_nodes(const Survey& survey) {
  const Time message = survey.empty_message;
  Unknowns unknowns{"mpi.eager_limit",
                    {unknown_time("network.latency", message / 2),
                     unknown_rate("network.injection_bandwidth", survey.rate),
                     // Above the overheads, or they would hide it from the start.
                     unknown_time("nic.gap", message / 2),
                     unknown_time("mpi.send_overhead", message / 8),
                     unknown_time("mpi.recv_overhead", message / 8),
                     {.key = "mpi.socket_buffer", .guess = 32768, .is_size = true}}};
  for (const char* protocol : {"get", "put"}) {
    for (const char* channel : {"separate", "shared"}) {
      unknowns.mechanisms.push_back(
          {{"mpi.long_protocol", protocol}, {"mpi.control_channel", channel}});
    }
  }
  return unknowns;
}

}  // namespace

Assignment Unknown::with(double value) const {
  if (is_size) return {key, to_exact_string(Bytes::rounded(value))};
  return {key,
          is_rate ? to_exact_string(Rate(1 / value)) : to_exact_string(Time::from_seconds(value))};
}

Assignment Unknown::with_rounded(double value) const {
  if (is_size) return with(value);
  return {key, is_rate ? to_string(Rate(1 / value)) : to_string(Time::from_seconds(value))};
}

Interval Unknown::around(double value, double margin) const {
  const bool is_bounded = margin < 1000 * std::max(value, guess);
  const std::string least = with_rounded(std::max(0.0, value - margin)).value;
  const std::string most = is_bounded ? with_rounded(value + margin).value
                           : is_rate  ? "0 B/s"
                                      : "unlimited";
  return is_rate ? Interval{key, most, least} : Interval{key, least, most};
}

std::vector<Unknown> cache_unknowns() {
  return {unknown_time("mpi.reduce_setup", 50_ns),
          {.key = "mpi.cache_size", .guess = 1'000'000, .is_size = true},
          unknown_rate("mpi.cache_miss_bandwidth", Rate(20e9))};
}

Unknowns unknowns_for(const Survey& survey, bool with_host) {
  Unknowns unknowns = survey.is_within_node ? within_node(survey) : between_nodes(survey);
  if (with_host) {
    unknowns.values.insert(
        unknowns.values.end(),
        {unknown_time("mpi.request_check_cost", 5_ns), unknown_time("mpi.match_cost", 5_ns),
         unknown_rate("mpi.copy_bandwidth", Rate(20e9)),
         unknown_rate("mpi.pack_bandwidth", Rate(2e9)),
         unknown_rate("mpi.reduce_bandwidth", Rate(10e9))});
  }
  return unknowns;
}

}  // namespace tryst
