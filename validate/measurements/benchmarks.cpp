#include "validate/measurements/benchmarks.hpp"

#include <algorithm>
#include <array>

#include "sim/text.hpp"

namespace tryst {
namespace {

constexpr auto known_benchmarks = std::to_array<Benchmark>({
    {"Latency", "PingPong", "pingpong", Benchmark::Kind::pingpong},
    {"Bandwidth", "", "bandwidth", Benchmark::Kind::one_way_stream},
    {"Bi-Directional Bandwidth", "", "bandwidth", Benchmark::Kind::two_way_stream},
    {"Multiple Bandwidth / Message Rate", "", "message_rate", Benchmark::Kind::one_way_stream},
    {"", "PingPing", "ring", Benchmark::Kind::exchange},
    {"", "Sendrecv", "ring", Benchmark::Kind::exchange},
    {"Allgather Latency", "Allgather", "allgather"},
    {"Allgatherv Latency", "Allgatherv", "allgatherv"},
    {"Allreduce Latency", "Allreduce", "allreduce"},
    {"All-to-All Personalized Exchange Latency", "Alltoall", "alltoall"},
    {"All-to-Allv Personalized Exchange Latency", "Alltoallv", "alltoallv"},
    {"Barrier Latency", "Barrier", "barrier"},
    {"Broadcast Latency", "Bcast", "bcast"},
    {"Gather Latency", "Gather", "gather"},
    {"Gatherv Latency", "Gatherv", "gatherv"},
    {"Reduce Latency", "Reduce", "reduce"},
    {"Reduce_scatter Latency", "Reduce_scatter", "reduce_scatter"},
    {"Scatter Latency", "Scatter", "scatter"},
    {"Scatterv Latency", "Scatterv", "scatterv"},
});

std::optional<Benchmark> find_benchmark(std::string_view name,
                                        std::string_view Benchmark::* field) {
  for (const Benchmark& benchmark : known_benchmarks) {
    if (!name.empty() && equal_ignoring_case(benchmark.*field, name)) return benchmark;
  }
  return std::nullopt;
}

/// A benchmark loops for long. These many iterations leave the start and the end about 1%.
std::int64_t steady_iterations(Benchmark::Kind kind) {
  switch (kind) {
    case Benchmark::Kind::pingpong:
    case Benchmark::Kind::exchange:
      return 16;
    case Benchmark::Kind::two_way_stream:
      return 4;
    case Benchmark::Kind::one_way_stream:
      return 2;
    case Benchmark::Kind::collective:
      break;
  }
  return 1;  // A barrier separates the calls.
}

}  // namespace

std::optional<Benchmark> find_osu_benchmark(std::string_view name) {
  return find_benchmark(name, &Benchmark::osu_name);
}

std::optional<Benchmark> find_imb_benchmark(std::string_view name) {
  return find_benchmark(name, &Benchmark::imb_name);
}

BenchmarkCase case_of(const Benchmark& benchmark, std::int64_t size, Rank ranks,
                      std::int64_t window_size) {
  // Both suites give the whole vector, and the pattern takes one rank's block.
  if (benchmark.pattern == "reduce_scatter") size = (size + ranks - 1) / ranks;
  PatternParameters parameters;
  if (benchmark.has_size()) parameters["size"] = std::to_string(size);
  if (benchmark.kind == Benchmark::Kind::two_way_stream) parameters["both_ways"] = "true";
  if (window_size != default_window) parameters["window"] = std::to_string(window_size);
  std::string name = case_name(std::string(benchmark.pattern), parameters);

  std::int64_t messages = steady_iterations(benchmark.kind);
  parameters["iterations"] = std::to_string(messages);
  if (benchmark.kind == Benchmark::Kind::pingpong) messages *= 2;
  if (benchmark.kind == Benchmark::Kind::two_way_stream) messages *= 2;
  if (benchmark.is_stream()) messages *= window_size;
  return {{std::move(name), find_builtin_pattern(benchmark.pattern)->source(), parameters},
          messages};
}

}  // namespace tryst
