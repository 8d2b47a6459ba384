#include "validate/measurements/benchmarks/osu.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/text.hpp"
#include "workload/path_parameters.hpp"

namespace tryst {
namespace {

/// Tells whether it was there.
bool remove_phrase(std::string& text, std::string_view phrase) {
  const std::size_t at = text.find(phrase);
  if (at != std::string::npos) text.erase(at, phrase.size());
  return at != std::string::npos;
}

std::optional<Benchmark> osu_collective(std::string name) {
  if (!remove_phrase(name, " latency")) return std::nullopt;
  CallForm form = CallForm::blocking;
  if (remove_phrase(name, "non-blocking ")) form = CallForm::nonblocking;
  if (remove_phrase(name, " persistent")) form = CallForm::persistent;
  remove_phrase(name, " personalized exchange");
  std::erase(name, '-');
  std::optional<Benchmark> benchmark =
      collective_benchmark(name == "broadcast" ? "bcast" : name, form);
  if (benchmark && name.starts_with("reduce_scatter"))
    benchmark->size = Benchmark::Size::all_blocks;
  return benchmark;
}

/// `interface` is such as "MPI_Put". Its synchronisation is filled in later.
std::optional<Benchmark> osu_one_sided(std::string_view interface, std::string_view test) {
  const std::string operation = to_lower(interface.substr(interface.find('_') + 1));
  const bool is_stream = equal_ignoring_case(test, "Bandwidth");
  if (operation != "put" && operation != "get" && operation != "accumulate") return std::nullopt;
  if (!is_stream && !equal_ignoring_case(test, "Latency")) return std::nullopt;
  Benchmark benchmark = one_sided_benchmark(operation, "");
  if (is_stream) benchmark.window = default_window;
  return benchmark;
}

class OsuHeading {
 public:
  explicit OsuHeading(const TableHeading& heading) : comments_(heading.comments) {
    const Words words = heading.title;
    const auto end = std::ranges::find(words, "Test");
    // "MPI-CUDA" and "MPI_Put-ROCM" have an accelerator after the interface.
    const std::string_view interface = words[2].substr(0, words[2].find('-'));
    has_accelerator_ = interface != words[2];
    const std::string test = fmt::format("{}", fmt::join(words.begin() + 3, end, " "));
    table_.name = words[2] == "MPI" ? test : fmt::format("{} {}", words[2], test);
    is_nccl_ = interface == "NCCL" || interface == "RCCL";
    if (interface == "MPI" || is_nccl_) table_.benchmark = find_osu_benchmark(test);
    if (interface.starts_with("MPI_")) table_.benchmark = osu_one_sided(interface, test);
  }

  BenchmarkTable read() && {
    read_buffers();
    read_pairs();
    if (table_.benchmark && table_.benchmark->kind == Benchmark::Kind::one_sided) read_sync();
    read_datatype();
    return std::move(table_);
  }

 private:
  /// In the last comment that has the label.
  std::string_view value_of(std::string_view label) const {
    std::string_view value;
    for (const Words comment : comments_) {
      if (const std::string_view word = word_after(comment, label); !word.empty()) value = word;
    }
    return value;
  }

  /// Some titles name no accelerator, and others name one though both buffers are on the host.
  void read_buffers() {
    bool is_on_gpu = has_accelerator_ || is_nccl_;
    bool is_mixed = false;
    bool is_managed = false;
    for (const Words comment : comments_) {
      const auto count = [&](std::string_view word) { return std::ranges::count(comment, word); };
      if (count("Buffer") != 2 && count("Memory") != 2) continue;
      is_on_gpu = count("HOST") < 2;
      is_mixed = count("HOST") == 1;
      is_managed = count("MANAGED") > 0;
    }
    if (is_mixed)
      table_.leave_out("has one buffer on a GPU and one on the host, as no pattern does");
    if (is_managed) table_.leave_out("has its buffers in managed memory, which is not modelled");
    if (is_on_gpu && table_.benchmark)
      set_path(table_.benchmark->parameters, is_nccl_ ? DataPath::nccl : DataPath::gpu);
  }

  void read_pairs() {
    if (!table_.benchmark) return;
    Benchmark& benchmark = *table_.benchmark;
    const bool is_one_pair = benchmark.is_between_pairs() && !benchmark.has_many_pairs &&
                             benchmark.pattern != "message_rate";
    if (is_one_pair) table_.ranks = 2;
    if (const auto pairs = to_integer(value_of("pairs:")))
      table_.ranks = 2 * std::clamp<std::int64_t>(*pairs, 0, std::int64_t{1} << 40);
    const std::string_view given = value_of("size:");
    if (benchmark.kind != Benchmark::Kind::stream || given.empty()) return;
    benchmark.window = to_integer(given).value_or(0);
    if (benchmark.window < 1 || benchmark.window > 1 << 20)
      table_.leave_out(fmt::format("has the window size \"{}\"", given));
  }

  void read_sync() {
    const std::string_view sync = value_of("Synchronization:");
    if (sync == "MPI_Win_flush" || sync == "MPI_Win_lock/unlock") {
      table_.benchmark->parameters["sync"] = sync == "MPI_Win_flush" ? "flush" : "lock";
    } else if (sync.empty()) {
      table_.leave_out("does not say how it synchronises");
    } else {
      table_.leave_out(fmt::format("synchronises by {} as no pattern does", sync));
    }
  }

  void read_datatype() {
    std::string_view type = value_of("Datatype:");
    type = type.substr(0, type.find('.'));
    if (table_.benchmark && !type.empty() && !set_element_type(*table_.benchmark, type))
      table_.leave_out(fmt::format("reduces the unknown type {}", type));
  }

  const std::vector<std::vector<std::string_view>>& comments_;
  bool has_accelerator_ = false;
  bool is_nccl_ = false;
  BenchmarkTable table_;
};

}  // namespace

std::optional<Benchmark> find_osu_benchmark(std::string_view name) {
  using Kind = Benchmark::Kind;
  const std::string test = to_lower(name);
  if (test == "latency" || test == "multi latency") {
    return Benchmark{
        .pattern = "pingpong", .kind = Kind::pingpong, .has_many_pairs = test != "latency"};
  }
  Benchmark stream{.pattern = "bandwidth", .kind = Kind::stream, .window = default_window};
  if (test == "bi-directional bandwidth") {
    stream.parameters["both_ways"] = "true";
  } else if (test == "multiple bandwidth / message rate") {
    stream.pattern = "message_rate";
  } else if (test != "bandwidth") {
    return osu_collective(test);
  }
  return stream;
}

bool is_osu_title(Words line) {
  const auto end = std::ranges::find(line, "Test");
  return end != line.end() && end - line.begin() >= 3 && line[0] == "#" && line[1] == "OSU";
}

BenchmarkTable osu_table(const TableHeading& heading) { return OsuHeading(heading).read(); }

}  // namespace tryst
